//! Which skills of one name are the same, and which of them to keep.

use anyhow::Result;
use lean_snapshot::{Skill, SkillCopy, Snapshot};
use std::path::Path;

pub const DUPLICATE_RULE: &str = "skills/duplicate";

/// Copies whose files are all the same, caches aside.
pub struct Version<'a> {
    /// The folder of the first.
    pub files: &'a SkillCopy,
    pub copies: Vec<&'a Skill>,
}

pub struct Choice<'a> {
    pub kept: &'a Skill,
    pub movable: Vec<&'a Skill>,
}

fn copy_of<'a>(snapshot: &'a Snapshot, skill: &Skill) -> Result<&'a SkillCopy> {
    Ok(snapshot.skill_copies.get()?[&skill.dir].get()?)
}

pub fn versions<'a>(snapshot: &'a Snapshot, namesakes: &[&'a Skill]) -> Result<Vec<Version<'a>>> {
    let mut versions: Vec<Version> = Vec::new();
    for skill in namesakes {
        let files = copy_of(snapshot, skill)?;
        match versions
            .iter_mut()
            .find(|version| version.files.digests == files.digests)
        {
            Some(version) => version.copies.push(skill),
            None => versions.push(Version {
                files,
                copies: vec![skill],
            }),
        }
    }
    Ok(versions)
}

/// Keeps a copy that is not ours to move, else the one that updates maintain, else the oldest.
pub fn choose<'a>(snapshot: &Snapshot, copies: &[&'a Skill]) -> Result<Choice<'a>> {
    struct Ranked<'a> {
        skill: &'a Skill,
        is_movable: bool,
        is_maintained: bool,
    }
    let mut ranked = Vec::new();
    for skill in copies {
        let is_maintained = copy_of(snapshot, skill)?.is_maintained;
        ranked.push(Ranked {
            skill,
            is_movable: is_movable(snapshot, skill)?,
            is_maintained,
        });
    }
    ranked.sort_by_key(|copy| (copy.is_movable, !copy.is_maintained, copy.skill.modified));
    let kept = ranked.remove(0).skill;
    ranked.retain(|copy| copy.is_movable);
    Ok(Choice {
        kept,
        movable: ranked.iter().map(|copy| copy.skill).collect(),
    })
}

/// Whether this copy is the home's own to move, with nothing that leads to it or through it.
fn is_movable(snapshot: &Snapshot, skill: &Skill) -> Result<bool> {
    let Some(real_dir) = &copy_of(snapshot, skill)?.plain_dir else {
        return Ok(false);
    };
    if !snapshot.is_of_a_home() || !skill.is_own() {
        return Ok(false);
    }
    let library = snapshot.skills.get()?;
    let mut other_ways_in = library.roots[1..].iter().chain(&library.linked);
    if other_ways_in.any(|dir| overlap(dir, real_dir)) {
        return Ok(false);
    }
    if snapshot
        .skill_records
        .get()?
        .hub
        .iter()
        .any(|dir| overlap(dir, &skill.dir))
    {
        return Ok(false);
    }
    let mut named_by_jobs = snapshot.jobs.get()?.iter().flat_map(|job| &job.skills);
    Ok(!named_by_jobs.any(|name| spells_path(name, library.relative(skill))))
}

fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

fn spells_path(name: &str, path: &Path) -> bool {
    name.contains(['/', ':']) && Path::new(&name.replace(':', "/")) == path
}
