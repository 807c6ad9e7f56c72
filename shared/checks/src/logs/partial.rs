//! A log that was too large to be read whole.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::{MOST_READ, Need};
use lean_text::{disk_size, t};

const RULE: &str = "logs/partial";
pub const CHECK: Check = Check::new("logs", &[RULE], judge).needs(&[Need::Logs]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    for path in &input.snapshot.logs.get()?.digest.partial {
        let file = input.snapshot.home.relative(path);
        let message = t!("log-partial", file = &file, bytes = disk_size(MOST_READ));
        verdict.add(Finding::new(RULE, Severity::Note, file, message));
    }
    Ok(())
}
