//! A chat platform that has toolsets which cli lacks.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::platforms;
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};

const RULE: &str = "toolsets/drift";
pub const CHECK: Check = Check { family: "toolsets", rules: &[RULE], run };

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let resolver = snapshot.resolver()?;
    for platform in snapshot.platforms()?.iter().filter(|platform| platforms::is_chat(platform)) {
        let surplus = &resolver.toolsets(platform) - &resolver.toolsets("cli");
        if !surplus.is_empty() {
            let message = t!("drift-more", platform, source = "cli", names = list(surplus));
            report.add(Finding::new(RULE, Severity::Warning, platform, message));
        }
    }
    Ok(())
}
