//! Which of several skills with one name Hermes loads.

use super::library::Library;
use super::scan::Folder;
use super::skill::Skill;
use crate::dialect::{SkillRules, all_skill_rules};
use std::collections::{BTreeMap, HashSet};

impl Library {
    /// Each name that several skills answer to. A link to a skill is no second skill.
    pub fn namesakes(&self) -> BTreeMap<&str, Vec<&Skill>> {
        let mut by_name = BTreeMap::new();
        for (name, skills) in self.shared_names() {
            let mut real_files = HashSet::new();
            let mut distinct = Vec::new();
            for skill in skills {
                let is_new = match &skill.identity {
                    Some(identity) => real_files.insert(&identity.real_file),
                    None => true,
                };
                if is_new {
                    distinct.push(skill);
                }
            }
            if distinct.len() > 1 {
                by_name.insert(name, distinct);
            }
        }
        by_name
    }

    /// The copy that `skill_view` gives for the bare name, unless it refuses to choose.
    pub fn winner<'a>(&self, namesakes: &[&'a Skill], rules: SkillRules) -> Option<&'a Skill> {
        let mut contenders = namesakes.to_vec();
        if rules.nearer_folder_wins {
            let nearest = nearest_folder(namesakes);
            contenders.retain(|skill| skill.folder == nearest);
        }
        contenders.sort_by_key(|skill| self.depth(skill));
        let (first, others) = contenders.split_first()?;
        let Some(second) = others.first() else {
            return Some(first);
        };
        let is_shallowest_twin = self.depth(first) < self.depth(second)
            && others.iter().all(|other| are_twins(first, other));
        if rules.shallower_twin_loads && is_shallowest_twin {
            Some(first)
        } else {
            None
        }
    }

    /// Whether some releases would load a skill that others refuse.
    pub fn depends_on_release(&self) -> bool {
        let namesakes = self.namesakes();
        if namesakes.is_empty() {
            return false;
        }
        for rules in all_skill_rules() {
            if namesakes
                .values()
                .any(|skills| self.winner(skills, rules).is_some())
            {
                return true;
            }
        }
        false
    }

    fn depth(&self, skill: &Skill) -> usize {
        self.relative(skill).components().count()
    }

    /// Several skills answer to the name or path, and none of them loads.
    pub fn is_ambiguous(&self, name: &str, rules: SkillRules) -> bool {
        let named: Vec<&Skill> = self.named(name).collect();
        named.len() > 1 && self.winner(&named, rules).is_none()
    }
}

/// A skill in any other kind of folder is shadowed.
pub(super) fn nearest_folder(namesakes: &[&Skill]) -> Folder {
    namesakes
        .iter()
        .map(|skill| skill.folder)
        .min()
        .unwrap_or_default()
}

/// Hermes compares SKILL.md alone.
fn are_twins(one: &Skill, other: &Skill) -> bool {
    match (&one.identity, &other.identity) {
        (Some(own), Some(theirs)) => one.root == other.root && own.digest == theirs.digest,
        _ => false,
    }
}
