//! The top-level `toolsets` key looks like a limit, and does nothing but open kanban.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::Need;
use lean_snapshot::toolsets::KANBAN;
use lean_text::{series, t};

const RULE: &str = "config/no-effect";
pub const CHECK: Check = Check::new("config", &[RULE], judge)
    .needs(&[Need::Measurement])
    .under_each_dialect();

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let resolver = input.resolver()?;
    let node = resolver.settings.at(&["toolsets"]);
    let mut names = node.one_or_many();
    let has_bundle = names.iter().any(|name| name.starts_with("hermes-"));
    names.retain(|name| name != KANBAN && !resolver.catalog.is_group(name));
    if names.is_empty() {
        return Ok(());
    }
    // Beside a cli list it is a harmless leftover; without one, its owner believes in a limit that
    // is not there.
    let severity = Severity::warning_if(resolver.list("cli").is_none() && !has_bundle);
    let finding = Finding::new(
        RULE,
        severity,
        "toolsets",
        t!("top-level-toolsets", line = node.line),
    )
    .advice(t!("top-level-advice", names = series(names)))
    .at(&input.snapshot.home.config_path(), node.line);
    verdict.add(finding);
    Ok(())
}
