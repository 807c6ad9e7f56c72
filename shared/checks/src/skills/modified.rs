//! Bundled skills that updates skip, because their owner edited them or by accident.

use super::place;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::skills::{Content, Skill};
use lean_report::{Finding, Report, Severity};
use lean_text::t;
use std::collections::HashMap;

const MODIFIED: &str = "skills/modified";
const FROZEN: &str = "skills/frozen";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[MODIFIED, FROZEN],
    run,
};

/// Whether it is as Hermes shipped it, caches aside.
pub(crate) fn is_unedited(snapshot: &Snapshot, skill: &Skill) -> Result<bool> {
    let Some(recorded) = snapshot.skill_records()?.bundled_hash(skill) else {
        return Ok(false);
    };
    let content = Content::of(&skill.dir)?;
    let own = content.bundled_hash(false)?;
    if recorded.is_empty() || own == recorded || content.bundled_hash(true)? == recorded {
        return Ok(true);
    }
    let shipped = snapshot
        .bundled_skills()
        .and_then(|bundled| bundled.named(&skill.name).next());
    Ok(shipped
        .map(|shipped| Content::of(&shipped.dir)?.bundled_hash(false))
        .transpose()?
        == Some(own))
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if !snapshot.wants_notes(CHECK.rules) {
        return Ok(());
    }
    let (library, records) = (snapshot.skills()?, snapshot.skill_records()?);
    let shipped = snapshot.bundled_skills().into_iter().flat_map(|bundled| {
        bundled
            .skills
            .iter()
            .map(|skill| (&skill.name, bundled.relative(skill)))
    });
    let shipped_at: HashMap<_, _> = shipped.collect();
    for skill in &library.skills {
        let Some(recorded) = records.bundled_hash(skill) else {
            continue;
        };
        let (name, path) = (&skill.name, place(snapshot, skill));
        let judge = || -> Result<Option<Finding>> {
            let note = |rule, message| {
                Some(
                    Finding::new(rule, Severity::Note, name, message)
                        .at(&skill.dir.join("SKILL.md"), 1),
                )
            };
            let content = Content::of(&skill.dir)?;
            let is_as_recorded = recorded.is_empty() || content.bundled_hash(true)? == recorded;
            if !is_as_recorded && !is_unedited(snapshot, skill)? {
                return Ok(note(MODIFIED, t!("skill-modified", name, path = &path)));
            }
            // A second copy beside the maintained one is a duplicate, not a stranded skill.
            Ok(
                match shipped_at
                    .get(name)
                    .filter(|shipped| !library.roots[0].join(shipped).exists())
                {
                    Some(shipped) => note(
                        FROZEN,
                        t!(
                            "skill-stranded",
                            name,
                            path = &path,
                            now = lean_text::path(shipped)
                        ),
                    ),
                    None if is_as_recorded => None,
                    None if content.bundled_hash(false)? == recorded => {
                        note(FROZEN, t!("skill-cache-only", name, path = &path))
                    }
                    None => note(FROZEN, t!("skill-stale-manifest", name)),
                },
            )
        };
        match judge() {
            Ok(note) => report.findings.extend(note),
            Err(error) => report.gap("skills", format!("{error:#}")),
        }
    }
    Ok(())
}
