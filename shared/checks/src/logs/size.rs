//! A log past the size limit.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::files;
use lean_report::{Finding, Report, Severity};
use lean_text::{disk_size, t};

const RULE: &str = "logs/size";
pub const CHECK: Check = Check { family: "logs", rules: &[RULE], run };

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    for path in files::children(&snapshot.home.join("logs"))? {
        let bytes = path.metadata()?.len();
        if bytes > snapshot.policy.logs.max_size.0 {
            let file = files::name(&path);
            report.add(Finding::new(
                RULE,
                Severity::Warning,
                &file,
                t!("log-size", file = &file, bytes = disk_size(bytes)),
            ));
        }
    }
    Ok(())
}
