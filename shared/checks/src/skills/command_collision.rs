//! A skill whose slash command is taken. It still loads.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::skills::Viewer;
use lean_report::{Finding, Report, Severity};
use lean_text::t;
use std::collections::HashMap;

const RULE: &str = "skills/command-collision";
pub const CHECK: Check = Check { family: "skills", rules: &[RULE], run };

/// The commands of Hermes 0.19, for when the installed one has not been asked.
const COMMANDS: &str = "agents approve background bg blueprint bp branch browser btw bundles busy clear codex-runtime \
    commands compact compose compress config copy cron curator debug deny exit fast footer fork gateway generate-pet \
    goal handoff hatch help history image indicator insights journey kanban learn learning memory memory-graph moa \
    model new paste personality pet platform platforms plugins profile prompt q queue quit reasoning redraw reload \
    reload-mcp reload-skills reset restart resume retry rollback save sb sessions set-home sethome skills skin snap \
    snapshot start status statusbar steer stop subgoal subscription suggest suggestions tasks timestamps title tools \
    toolsets topic topup ts undo update upgrade usage v verbose version voice whoami yolo";

fn slug(name: &str) -> String {
    let kept =
        name.to_lowercase().replace([' ', '_'], "-").replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "");
    kept.split('-').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if !snapshot.wants_notes(&[RULE]) {
        return Ok(());
    }
    let live = snapshot.measured().and_then(|found| found.facts.commands.clone());
    let commands = live.unwrap_or_else(|| COMMANDS.split(' ').map(str::to_owned).collect());
    let (viewer, mut claimed) = (Viewer::new(snapshot.settings()?, "", None), HashMap::new());
    for skill in snapshot.skills()?.skills.iter().filter(|skill| viewer.hides(skill).is_none()) {
        let (name, command) = (&skill.name, slug(&skill.name));
        let owner = if commands.contains(&command) {
            "Hermes"
        } else {
            *claimed.entry(command.clone()).or_insert(name.as_str())
        };
        if owner != name && !command.is_empty() {
            let note = Finding::new(RULE, Severity::Note, name, t!("skill-command-taken", name, command, owner));
            report.add(note.at(&skill.dir.join("SKILL.md"), 1));
        }
    }
    Ok(())
}
