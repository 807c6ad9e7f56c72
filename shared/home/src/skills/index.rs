//! The text that shows a conversation its skills.

use super::library::Library;
use super::precedence::nearest_folder;
use super::skill::Skill;
use super::viewer::Viewer;
use crate::dialect::SkillRules;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

/// The listed skills, by category and name.
pub struct Index<'a> {
    library: &'a Library,
    pub categories: BTreeMap<&'a str, BTreeMap<String, &'a Skill>>,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Library, viewer: &Viewer, rules: SkillRules) -> Self {
        let by_path = if rules.index_names_paths {
            namesake_listings(library, rules)
        } else {
            HashMap::new()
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
            if let Some(listing) = by_path.get(&(skill.root, skill.dir.as_path())) {
                if listing.is_shown {
                    index.list(listing.name.clone(), skill);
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

/// How a release that lists by path shows a skill that shares its name.
struct Listing {
    name: String,
    is_shown: bool,
}

/// By root and folder, since one root may lie within another.
fn namesake_listings(library: &Library, rules: SkillRules) -> HashMap<(usize, &Path), Listing> {
    let mut listings = HashMap::new();
    let shared = library.shared_names();
    if shared.is_empty() {
        return listings;
    }
    let answering = skills_by_spelling(library);
    for (name, namesakes) in shared {
        let nearest = nearest_folder(&namesakes);
        let winner = library.winner(&namesakes, rules);
        for skill in namesakes {
            // One whose folder alone has this name is listed under its own.
            if skill.name != name {
                continue;
            }
            let (listed_as, loaded) = match winner {
                Some(winner) => (name.to_owned(), Some(winner)),
                None => {
                    let path = lean_text::path(library.relative(skill));
                    let loaded = library.winner(&answering[&path], rules);
                    (path, loaded)
                }
            };
            let is_shown =
                skill.folder == nearest && loaded.is_some_and(|loaded| loaded.dir == skill.dir);
            listings.insert(
                (skill.root, skill.dir.as_path()),
                Listing {
                    name: listed_as,
                    is_shown,
                },
            );
        }
    }
    listings
}

/// Each skill under its name, that of its folder, and its path.
fn skills_by_spelling(library: &Library) -> HashMap<String, Vec<&Skill>> {
    let mut skills = HashMap::<_, Vec<_>>::new();
    for skill in &library.skills {
        let path = lean_text::path(library.relative(skill));
        for spelling in BTreeSet::from([skill.name.clone(), skill.dir_name.clone(), path]) {
            skills.entry(spelling).or_default().push(skill);
        }
    }
    skills
}
