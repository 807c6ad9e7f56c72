//! What was read of skills beyond their SKILL.md.

use crate::{Digests, Skill};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// What relies on tools without calling them itself.
#[derive(Clone, Debug, Default)]
pub struct Reliance {
    /// Those that were used, or that a job names.
    pub used_skills: Vec<Skill>,
    pub kanban_tasks: u64,
}

/// The folder of a skill that shares its name with another.
#[derive(Clone, Debug, Default)]
pub struct SkillCopy {
    pub digests: Digests,
    /// Its real path, if it lies below its root and no link leads there or out of it.
    pub plain_dir: Option<PathBuf>,
    /// Hermes ships a skill at this very path, so updates reach it.
    pub is_maintained: bool,
}

impl SkillCopy {
    /// Those that only one of the two has are among them.
    pub fn differing_files<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a PathBuf> {
        let all = self.digests.keys().chain(other.digests.keys());
        all.filter(|file| self.digests.get(*file) != other.digests.get(*file))
            .collect()
    }
}

/// A skill that Hermes has copied into the home.
#[derive(Clone, Debug)]
pub struct BundledCopy {
    pub edits: Edits,
    /// Where Hermes ships it now, if the home has nothing at that path.
    pub moved_to: Option<PathBuf>,
}

/// How a bundled skill compares with the hash that Hermes recorded of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edits {
    None,
    /// It differs only by what Python has cached in it.
    CachesOnly,
    /// It differs from the record, and is what Hermes ships now.
    StaleRecord,
    ByOwner,
}

#[derive(Clone, Debug)]
pub struct ProfileCopy {
    pub profile: String,
    pub digests: Digests,
}

/// A skill that comes with the candidate.
#[derive(Clone, Debug)]
pub struct ShippedSkill {
    /// With the folder that it would have in the home.
    pub skill: Skill,
    pub hash: String,
    /// That of the live install's skill of this name.
    pub live_hash: Option<String>,
}
