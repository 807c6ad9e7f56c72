//! The text that shows a conversation its skills.

use super::library::Library;
use super::precedence::is_shadowed;
use super::skill::Skill;
use super::viewer::Viewer;
use crate::dialect::SkillRules;
use std::collections::{BTreeMap, HashSet};

/// The listed skills, by category and name.
pub struct Index<'a> {
    library: &'a Library,
    pub categories: BTreeMap<&'a str, BTreeMap<String, &'a Skill>>,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Library, viewer: &Viewer, rules: SkillRules) -> Self {
        let shared = if rules.index_names_paths {
            library.shared_names()
        } else {
            BTreeMap::new()
        };
        let mut index = Self {
            library,
            categories: BTreeMap::new(),
        };
        let mut seen = HashSet::new();
        for skill in &library.skills {
            if viewer.hides(skill).is_some() {
                continue;
            }
            if let Some(namesakes) = shared.get(skill.name.as_str()) {
                if let Some(name) = listed_name(library, skill, namesakes, rules) {
                    index.list(name, skill);
                }
            } else if seen.insert(&skill.name) || skill.is_own() {
                index.list(skill.name.clone(), skill);
            }
        }
        index
    }

    fn list(&mut self, name: String, skill: &'a Skill) {
        self.categories
            .entry(&skill.category)
            .or_default()
            .entry(name)
            .or_insert(skill);
    }

    pub fn skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.categories.values().flat_map(BTreeMap::values).copied()
    }

    /// One category's lines.
    pub fn category_text(&self, category: &str) -> String {
        let mut text = match self.library.categories.get(category) {
            Some(about) => format!("  {category}: {about}\n"),
            None => format!("  {category}:\n"),
        };
        for (name, skill) in &self.categories[category] {
            text += &skill.index_line_as(name);
        }
        text
    }

    /// Byte for byte what Hermes sends.
    pub fn text(&self) -> String {
        let lines: String = self
            .categories
            .keys()
            .map(|category| self.category_text(category))
            .collect();
        if lines.is_empty() {
            lines
        } else {
            format!("<available_skills>\n{lines}</available_skills>")
        }
    }
}

/// The name under which a release that lists by path shows one of several namesakes, if at all.
fn listed_name(
    library: &Library,
    skill: &Skill,
    namesakes: &[&Skill],
    rules: SkillRules,
) -> Option<String> {
    if is_shadowed(skill, namesakes) {
        return None;
    }
    if let Some(winner) = library.winner(namesakes, rules) {
        return (winner.dir == skill.dir).then_some(skill.name.clone());
    }
    let path = library.relative(skill);
    let spelled = lean_text::path(path);
    let mut rivals = Vec::new();
    for other in &library.skills {
        if other.answers_to(&spelled)
            || other.dir_name == skill.dir_name && library.relative(other) == path
        {
            rivals.push(other);
        }
    }
    let winner = library.winner(&rivals, rules)?;
    (winner.dir == skill.dir).then_some(spelled)
}
