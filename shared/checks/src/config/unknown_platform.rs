//! A list under a platform that does not exist limits nothing.

use super::meant_platform;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::platforms;
use lean_report::{Finding, Report, Severity};
use lean_text::t;

const RULE: &str = "config/unknown-platform";
pub const CHECK: Check = Check {
    family: "config",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let resolver = snapshot.resolver()?;
    for section in [&["platform_toolsets"][..], &["skills", "platform_disabled"]] {
        for entry in resolver.settings.at(section).entries() {
            let name = entry.name();
            let is_known = platforms::is_known(&name)
                || !platforms::is_chat(&name)
                || resolver.catalog.bundles.contains_key(&*name);
            if is_known || snapshot.platforms()?.contains(&*name) {
                continue;
            }
            // Anything but a near miss may be a plugin's platform.
            let meant = meant_platform(&name);
            let is_certain = meant.is_some()
                || snapshot.is_dialect_asked() && !snapshot.home.join("plugins").exists();
            let message = t!(
                "unknown-platform",
                name = &*name,
                section = section.join("."),
                line = entry.key.line
            );
            let advice =
                meant.map_or_else(|| t!("remove-entry"), |meant| t!("did-you-mean", meant));
            let finding = Finding::new(RULE, Severity::warning_if(is_certain), name, message);
            report.add(
                finding
                    .advice(advice)
                    .at(&snapshot.home.config_path(), entry.key.line),
            );
        }
    }
    Ok(())
}
