//! A skill whose slash command is taken. It still loads.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::viewer;
use lean_report::{Finding, Severity};
use lean_snapshot::Need;
use lean_text::t;
use std::collections::HashMap;

const RULE: &str = "skills/command-collision";
pub const CHECK: Check =
    Check::new("skills", &[RULE], judge).needs(&[Need::Skills, Need::Measurement]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if !input.wants_notes(&[RULE]) {
        return Ok(());
    }
    let viewer = viewer(input.snapshot, None)?;
    let mut owners = HashMap::new();
    for command in &input.dialect().commands {
        owners.insert(command.clone(), "Hermes");
    }
    for skill in &input.snapshot.skills.get()?.skills {
        let name = &skill.name;
        let command = command_of(name);
        if command.is_empty() || viewer.hides(skill).is_some() {
            continue;
        }
        let owner = *owners.entry(command.clone()).or_insert(name);
        if owner != name {
            let note = Finding::new(
                RULE,
                Severity::Note,
                name,
                t!("skill-command-taken", name, command, owner),
            );
            verdict.add(note.at(&skill.file(), 1));
        }
    }
    Ok(())
}

/// ASCII words in lower case, with one dash between them.
fn command_of(name: &str) -> String {
    let mut dashed = name.to_lowercase().replace([' ', '_'], "-");
    dashed.retain(|c| c.is_ascii_alphanumeric() || c == '-');
    let words: Vec<_> = dashed.split('-').filter(|word| !word.is_empty()).collect();
    words.join("-")
}
