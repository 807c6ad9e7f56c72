//! A list under a platform that does not exist limits nothing.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::spelling::meant_platform;
use lean_snapshot::toolsets::LISTS;
use lean_snapshot::{Need, platforms};
use lean_text::t;

const RULE: &str = "config/unknown-platform";
pub const CHECK: Check = Check::new("config", &[RULE], judge).needs(&[Need::Measurement]);

const SECTIONS: [&[&str]; 2] = [&[LISTS], &["skills", "platform_disabled"]];

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let resolver = input.resolver()?;
    let knows_all_platforms = input.is_dialect_asked() && !snapshot.config_file.get()?.has_plugins;
    for section in SECTIONS {
        for entry in resolver.settings.at(section).entries() {
            let name = entry.name().into_owned();
            let is_known = platforms::is_known(&name)
                || !platforms::is_chat(&name)
                || resolver.catalog.bundles.contains_key(&name);
            if is_known || snapshot.platforms.get()?.contains(&name) {
                continue;
            }
            let line = entry.key.line;
            let message = t!(
                "unknown-platform",
                name = &name,
                section = section.join("."),
                line
            );
            let finding = match meant_platform(&name) {
                Some(meant) => Finding::new(RULE, Severity::Warning, name, message)
                    .advice(t!("did-you-mean", meant)),
                // Anything but a near miss may be a plugin's platform.
                None => Finding::new(
                    RULE,
                    Severity::warning_if(knows_all_platforms),
                    name,
                    message,
                )
                .advice(t!("remove-entry")),
            };
            verdict.add(finding.at(&snapshot.home.config_path(), line));
        }
    }
    Ok(())
}
