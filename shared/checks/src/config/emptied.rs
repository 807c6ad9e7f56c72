//! A config that has gone since the baseline. Hermes runs on without it, with no model and every
//! default tool.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::config::is_emptied;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::Need;
use lean_task::BaselinePart;
use lean_text::t;

const RULE: &str = "config/emptied";
pub const CHECK: Check =
    Check::new("config", &[RULE], judge).needs(&[Need::Config, Need::Baseline]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if is_emptied(input.snapshot)? {
        let finding = Finding::new(RULE, Severity::Error, "config.yaml", t!("config-emptied"))
            .advice(t!("config-emptied-advice"))
            .keep(input.offer_baseline(BaselinePart::Prompt))
            .cause(Cause::Config);
        verdict.add(finding);
    }
    Ok(())
}
