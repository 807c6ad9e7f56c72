//! Bundled skills that updates skip, because their owner edited them or by accident.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::place;
use lean_report::{Finding, Severity};
use lean_snapshot::{BundledCopy, Edits, Need, Skill, Snapshot};
use lean_text::t;

const MODIFIED: &str = "skills/modified";
const FROZEN: &str = "skills/frozen";
const RULES: &[&str] = &[MODIFIED, FROZEN];
pub const CHECK: Check = Check::new("skills", RULES, judge).more_needs(more_needs);

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if input.wants_notes(RULES) {
        Ok(vec![Need::BundledCopies])
    } else {
        Ok(Vec::new())
    }
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if !input.wants_notes(RULES) {
        return Ok(());
    }
    let snapshot = input.snapshot;
    let copies = snapshot.bundled_copies.get()?;
    for skill in &snapshot.skills.get()?.skills {
        let Some(copy) = copies.get(&skill.dir) else {
            continue;
        };
        match copy.get() {
            Ok(copy) => {
                if let Some(note) = note(snapshot, skill, copy) {
                    verdict.add(note);
                }
            }
            Err(cause) => verdict.gap("skills", cause.to_string()),
        }
    }
    Ok(())
}

fn note(snapshot: &Snapshot, skill: &Skill, copy: &BundledCopy) -> Option<Finding> {
    let name = &skill.name;
    let path = place(snapshot, skill);
    let (rule, message) = match (copy.edits, &copy.moved_to) {
        (Edits::ByOwner, _) => (MODIFIED, t!("skill-modified", name, path)),
        (_, Some(moved_to)) => (
            FROZEN,
            t!(
                "skill-stranded",
                name,
                path,
                now = lean_text::path(moved_to)
            ),
        ),
        (Edits::CachesOnly, None) => (FROZEN, t!("skill-cache-only", name, path)),
        (Edits::StaleRecord, None) => (FROZEN, t!("skill-stale-manifest", name)),
        (Edits::None, None) => return None,
    };
    Some(Finding::new(rule, Severity::Note, name, message).at(&skill.file(), 1))
}
