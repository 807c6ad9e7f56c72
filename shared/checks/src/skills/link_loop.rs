//! A link to a folder above itself. Hermes follows it until the system refuses, and lists each
//! skill below that folder some 40 times.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::{LinkLoop, Need};
use lean_text::{path as shown, t};

const RULE: &str = "skills/link-loop";
pub const CHECK: Check = Check::new("skills", &[RULE], judge).needs(&[Need::Skills]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let library = snapshot.skills.get()?;
    for LinkLoop { link, folder } in &library.loops {
        let skills = library.skills.iter();
        let count = skills.filter(|skill| skill.dir.starts_with(folder)).count();
        if count > 0 {
            let name = snapshot.home.relative(link);
            // Unlike `rm`, it refuses a folder.
            let command = input.shell.other_command(["unlink", &shown(link)]);
            verdict.add(
                Finding::new(
                    RULE,
                    Severity::Warning,
                    &name,
                    t!("link-loop", name = &name, count),
                )
                .advice(t!("link-loop-advice", command)),
            );
        }
    }
    Ok(())
}
