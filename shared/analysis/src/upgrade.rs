//! What another install of Hermes would do on this home.

use crate::Input;
use crate::skills::viewer_with_tools;
use anyhow::{Context, Result, bail};
use lean_snapshot::{Edits, Index, Library, Measurement, SKILLS_INDEX, Skill, Snapshot};
use lean_text::t;

pub struct Installs<'a> {
    pub live: &'a Measurement,
    pub candidate: &'a Measurement,
}

/// Fails unless both agents could be asked.
pub fn installs(snapshot: &Snapshot) -> Result<Installs<'_>> {
    let live = snapshot
        .measurement
        .get()?
        .as_ref()
        .with_context(|| t!("agent-none"))?;
    if let Some(cause) = &live.fallback_cause {
        bail!("{cause}");
    }
    Ok(Installs {
        live,
        candidate: snapshot.candidate.get()?,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillChange {
    Added,
    Updated,
    /// Its owner has edited it.
    Skipped,
}

/// What the candidate's first start would do to the bundled skills, beyond what the live install's
/// does.
pub fn skill_changes(snapshot: &Snapshot) -> Result<Vec<(&Skill, SkillChange)>> {
    let mut changes = Vec::new();
    for shipped in snapshot.shipped_skills.get()? {
        let library = snapshot.skills.get()?;
        let skill = &shipped.skill;
        let is_external = library.named(&skill.name).any(|other| !other.is_own());
        if is_external || shipped.live_hash.as_ref() == Some(&shipped.hash) {
            continue;
        }
        let recorded = snapshot.skill_records.get()?.bundled.get(&skill.name);
        let installed = library
            .skills
            .iter()
            .find(|installed| installed.dir == skill.dir);
        let change = match (recorded, installed) {
            (None, None) => SkillChange::Added,
            (Some(recorded), Some(installed)) if *recorded != shipped.hash => {
                if is_unedited(snapshot, installed)? {
                    SkillChange::Updated
                } else {
                    SkillChange::Skipped
                }
            }
            _ => continue,
        };
        changes.push((skill, change));
    }
    Ok(changes)
}

/// The home's skills after the candidate's first start.
fn synced_library(snapshot: &Snapshot) -> Result<Library> {
    let mut library = snapshot.skills.get()?.clone();
    for (skill, change) in skill_changes(snapshot)? {
        if change != SkillChange::Skipped {
            library
                .skills
                .retain(|installed| installed.dir != skill.dir);
            library.skills.push(skill.clone());
        }
    }
    Ok(library)
}

/// The candidate's measurement, with the skills that its first start would copy into the home.
pub fn predicted(input: Input) -> Result<Measurement> {
    let snapshot = input.snapshot;
    let mut predicted = installs(snapshot)?.candidate.clone();
    if predicted
        .figures
        .platforms
        .values()
        .all(|cost| cost.skills_index == 0)
    {
        return Ok(predicted);
    }
    let synced = synced_library(snapshot)?;
    let rules = predicted
        .facts
        .dialect
        .skills
        .unwrap_or(input.dialect().skills);
    for (platform, cost) in &mut predicted.figures.platforms {
        if cost.skills_index == 0 {
            continue;
        }
        let viewer = viewer_with_tools(input, platform)?;
        let before = Index::new(snapshot.skills.get()?, &viewer, rules)
            .text()
            .len();
        let after = Index::new(&synced, &viewer, rules).text().len();
        let section = cost.sections.entry(SKILLS_INDEX.to_owned()).or_default();
        for bytes in [
            section,
            &mut cost.skills_index,
            &mut cost.system_prompt,
            &mut cost.total,
        ] {
            *bytes = (*bytes + after as u64).saturating_sub(before as u64);
        }
    }
    Ok(predicted)
}

/// Whether it is as Hermes shipped it, caches aside.
fn is_unedited(snapshot: &Snapshot, skill: &Skill) -> Result<bool> {
    match snapshot.bundled_copies.get()?.get(&skill.dir) {
        Some(copy) => Ok(copy.get()?.edits != Edits::ByOwner),
        None => Ok(false),
    }
}
