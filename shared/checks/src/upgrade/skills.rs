//! What the candidate's first start would do to the bundled skills, beyond what the live install's does.

use super::{both, listed};
use crate::skills::modified::is_unedited;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::files;
use lean_home::skills::{Content, Folder, Index, Library, Scan, Skill};
use lean_report::Report;
use lean_text::t;

const ADDED: &str = "upgrade/skill-added";
const RETURNS: &str = "upgrade/skill-returns";
const SKIPPED: &str = "upgrade/skill-skipped";
pub const CHECK: Check = Check {
    family: "upgrade",
    rules: &[ADDED, RETURNS, SKIPPED],
    run,
};

#[derive(PartialEq)]
enum Fate {
    Added,
    Updated,
    /// Its owner has edited it.
    Skipped,
}

fn fates(snapshot: &Snapshot) -> Result<Vec<(Skill, Fate)>> {
    let (dir, live) = (
        both(snapshot)?.1.facts.bundled_skills.as_ref(),
        snapshot.bundled_skills(),
    );
    let is_other = |dir: &&std::path::PathBuf| {
        live.is_none_or(|live| live.roots[0] != **dir)
            && !snapshot.home.join(".no-bundled-skills").exists()
    };
    let Some(bundled) = dir
        .filter(is_other)
        .map(|dir| Library::read(&[Scan::of(dir)]))
    else {
        return Ok(Vec::new());
    };
    let (library, records, suppressed) = (
        snapshot.skills()?,
        snapshot.skill_records()?,
        files::text(&snapshot.home.join("skills/.curator_suppressed"))?,
    );
    let hash = |skill: &Skill| Content::of(&skill.dir)?.bundled_hash(false);
    let mut fates = Vec::new();
    for skill in bundled
        .skills
        .iter()
        .filter(|skill| !suppressed.lines().any(|line| line.trim() == skill.name))
    {
        let (own, place) = (hash(skill)?, library.roots[0].join(bundled.relative(skill)));
        let is_as_live = live
            .and_then(|live| live.named(&skill.name).next())
            .map(hash)
            .transpose()?
            .as_ref()
            == Some(&own);
        let installed = library
            .skills
            .iter()
            .find(|installed| installed.dir == place);
        let fate = match (records.bundled.get(&skill.name), installed) {
            _ if is_as_live || library.named(&skill.name).any(|other| other.root > 0) => continue,
            (None, None) => Fate::Added,
            (Some(recorded), Some(installed)) if *recorded != own => {
                if is_unedited(snapshot, installed)? {
                    Fate::Updated
                } else {
                    Fate::Skipped
                }
            }
            _ => continue,
        };
        fates.push((
            Skill {
                dir: place,
                folder: Folder::Own,
                ..skill.clone()
            },
            fate,
        ));
    }
    Ok(fates)
}

/// The home's skills after the candidate's first start.
pub(super) fn synced(snapshot: &Snapshot) -> Result<Library> {
    let library = snapshot.skills()?;
    let copied: Vec<_> = fates(snapshot)?
        .into_iter()
        .filter(|(_, fate)| *fate != Fate::Skipped)
        .map(|(skill, _)| skill)
        .collect();
    let kept = library
        .skills
        .iter()
        .filter(|skill| copied.iter().all(|copy| copy.dir != skill.dir));
    Ok(Library {
        skills: kept.chain(&copied).cloned().collect(),
        roots: library.roots.clone(),
        categories: library.categories.clone(),
        ..Library::default()
    })
}

pub(super) fn index_gain(snapshot: &Snapshot, synced: &Library, platform: &str) -> Result<i64> {
    let (library, viewer) = (
        snapshot.skills()?,
        crate::skills::viewer(snapshot, platform)?,
    );
    let rules = both(snapshot)?
        .1
        .facts
        .dialect
        .skills
        .unwrap_or(snapshot.dialect().skills);
    let bytes = |library| Index::new(library, &viewer, rules).text().len() as i64;
    Ok(bytes(synced) - bytes(library))
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let records = snapshot.skill_records()?;
    for (skill, fate) in fates(snapshot)? {
        let (rule, headline) = match fate {
            Fate::Added
                if records.archived.contains(&skill.dir_name) || records.of(&skill).is_some() =>
            {
                (RETURNS, t!("upgrade-skills-return"))
            }
            Fate::Added => (ADDED, t!("upgrade-skills-added")),
            Fate::Skipped => (SKIPPED, t!("upgrade-skills-skipped")),
            Fate::Updated => continue,
        };
        report.add(listed(rule, &skill.name, headline, skill.name.clone()));
    }
    Ok(())
}
