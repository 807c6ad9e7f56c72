//! Memory filling up is no growth, but a full one drops what the agent tries to remember.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::memory;
use lean_prompt::Source;
use lean_report::{Finding, Report, Severity, Table};
use lean_text::{exact, percent, t};

const RULE: &str = "prompt/memory-full";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if snapshot
        .measured()
        .is_some_and(|measurement| measurement.figures.source == Source::Request)
    {
        return Ok(());
    }
    let files = memory::read(&snapshot.home, snapshot.settings()?)?;
    let mut table = Table::new(t!("memory-title"), []);
    for file in files.iter().filter(|file| file.characters > 0) {
        let (characters, cap) = (exact(file.characters), exact(file.cap));
        table.row(
            [
                file.name.to_owned(),
                format!("{characters} / {cap}"),
                percent(file.characters, file.cap),
            ],
            0,
        );
        if file.characters * 100 >= file.cap * 85 {
            let refused = memory::refused_writes(
                &snapshot.home,
                snapshot.now - snapshot.policy.logs.window.span(),
            )?;
            let message = t!("memory-full", file = file.name, characters, cap);
            let finding = Finding::new(RULE, Severity::warning_if(refused > 0), file.name, message)
                .details((refused > 0).then(|| t!("memory-refused", count = refused)));
            report.add(finding.advice(t!("memory-advice", setting = file.cap_setting)));
        }
    }
    report
        .tables
        .extend((!table.rows.is_empty()).then_some(table));
    report.attach("memory", files);
    Ok(())
}
