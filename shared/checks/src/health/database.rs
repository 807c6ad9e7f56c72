//! A state.db that is damaged, so that conversations are not saved.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::Need;
use lean_text::t;

const RULE: &str = "files/corrupt";
pub const CHECK: Check = Check::new("files", &[RULE], judge).needs(&[Need::Integrity]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if let Some(damage) = input.snapshot.database_damage.get()? {
        let command = input.hermes_command(&["sessions", "repair"]);
        verdict.add(
            Finding::new(RULE, Severity::Error, "state.db", t!("database-corrupt"))
                .detail(input.mask_foreign(damage))
                .advice(t!("database-repair", command))
                .advice(t!("database-restore"))
                .cause(Cause::Database),
        );
    }
    Ok(())
}
