//! Which of several skills with one name Hermes loads.

use super::{Library, Skill};
use crate::dialect::SkillRules;
use crate::files;
use std::collections::{BTreeMap, BTreeSet, HashSet};

impl Library {
    /// Each name that several paths answer to, by `name` or by folder.
    pub(super) fn shared_names(&self) -> BTreeMap<&str, Vec<&Skill>> {
        let mut by_name: BTreeMap<&str, Vec<&Skill>> = self
            .skills
            .iter()
            .map(|skill| (skill.name.as_str(), Vec::new()))
            .collect();
        for skill in &self.skills {
            for name in BTreeSet::from([&skill.name, &skill.dir_name]) {
                by_name.entry(name).and_modify(|skills| skills.push(skill));
            }
        }
        by_name.retain(|_, skills| skills.len() > 1);
        by_name
    }

    /// Each name that several skills answer to. A link to a skill is no second skill.
    pub fn namesakes(&self) -> BTreeMap<&str, Vec<&Skill>> {
        let mut by_name = self.shared_names();
        by_name.retain(|_, skills| {
            let mut seen = HashSet::new();
            skills.retain(|skill| seen.insert(skill.dir.join("SKILL.md").canonicalize().ok()));
            skills.len() > 1
        });
        by_name
    }

    /// The copy that `skill_view` gives for the bare name, unless it refuses to choose.
    pub fn winner<'a>(&self, namesakes: &[&'a Skill], rules: SkillRules) -> Option<&'a Skill> {
        let mut contenders = namesakes.to_vec();
        if rules.nearer_folder_wins {
            contenders.retain(|skill| !self.is_shadowed(skill, namesakes));
        }
        let depth = |skill: &Skill| self.relative(skill).components().count();
        contenders.sort_by_key(|skill| depth(skill));
        match contenders[..] {
            [only] => Some(only),
            [first, second, ..] if rules.shallower_twin_loads && depth(first) < depth(second) => {
                contenders[1..]
                    .iter()
                    .all(|other| are_twins(first, other))
                    .then_some(first)
            }
            _ => None,
        }
    }

    /// Several skills answer to the name or path, and none of them loads.
    pub fn is_ambiguous(&self, name: &str, rules: SkillRules) -> bool {
        let named: Vec<&Skill> = self.named(name).collect();
        named.len() > 1 && self.winner(&named, rules).is_none()
    }

    /// The name under which a release that lists by path shows one of several namesakes, if at all.
    pub(super) fn listed_name(
        &self,
        skill: &Skill,
        namesakes: &[&Skill],
        rules: SkillRules,
    ) -> Option<String> {
        if self.is_shadowed(skill, namesakes) {
            return None;
        }
        if let Some(winner) = self.winner(namesakes, rules) {
            return (winner.dir == skill.dir).then(|| skill.name.clone());
        }
        let path = self.relative(skill);
        let answers = |other: &&Skill| {
            self.relative(other) == path || path.to_str().is_some_and(|path| other.answers_to(path))
        };
        let rivals: Vec<&Skill> = self.skills.iter().filter(answers).collect();
        self.winner(&rivals, rules)
            .filter(|winner| winner.dir == skill.dir)
            .map(|_| lean_text::path(path))
    }

    fn is_shadowed(&self, skill: &Skill, namesakes: &[&Skill]) -> bool {
        namesakes.iter().any(|other| other.folder < skill.folder)
    }
}

/// Hermes compares SKILL.md alone, and takes files that it cannot read to differ.
fn are_twins(one: &Skill, other: &Skill) -> bool {
    let bytes = |skill: &Skill| {
        files::read(&skill.dir.join("SKILL.md"), files::TEXT_LIMIT)
            .ok()
            .flatten()
    };
    one.root == other.root && bytes(one).is_some_and(|own| Some(own) == bytes(other))
}
