//! A skill whose slash command is taken. It still loads.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::skills::Viewer;
use lean_report::{Finding, Report, Severity};
use lean_text::t;
use std::collections::HashMap;

const RULE: &str = "skills/command-collision";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[RULE],
    run,
};

fn slug(name: &str) -> String {
    let kept = name
        .to_lowercase()
        .replace([' ', '_'], "-")
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "");
    kept.split('-')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if !snapshot.wants_notes(&[RULE]) {
        return Ok(());
    }
    let commands = &snapshot.dialect().commands;
    let (viewer, mut claimed) = (Viewer::new(snapshot.settings()?, "", None), HashMap::new());
    for skill in snapshot
        .skills()?
        .skills
        .iter()
        .filter(|skill| viewer.hides(skill).is_none())
    {
        let (name, command) = (&skill.name, slug(&skill.name));
        let owner = if commands.contains(&command) {
            "Hermes"
        } else {
            *claimed.entry(command.clone()).or_insert(name.as_str())
        };
        if owner != name && !command.is_empty() {
            let note = Finding::new(
                RULE,
                Severity::Note,
                name,
                t!("skill-command-taken", name, command, owner),
            );
            report.add(note.at(&skill.dir.join("SKILL.md"), 1));
        }
    }
    Ok(())
}
