//! Which skills a conversation is shown, and the text that shows them.

use super::{Library, Skill};
use crate::dialect::SkillRules;
use crate::{Names, Settings};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// One platform's view of the skills.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    pub platform: String,
    /// The tools and toolsets that are present after gates. Without them no condition hides anything.
    pub present: Option<(Names, Names)>,
    pub disabled: Names,
    pub has_kanban: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hidden {
    OtherSystem,
    OtherEnvironment,
    Disabled,
    /// A tool or toolset that it requires is absent.
    Lacks(String),
    /// It stands in for a tool or toolset that is present.
    Superseded(String),
}

impl Viewer {
    pub fn new(settings: &Settings, platform: &str, present: Option<(Names, Names)>) -> Self {
        // The CLI and the scheduler do not tell the index their platform.
        let own = (!["cli", "cron"].contains(&platform))
            .then(|| settings.at(&["skills", "platform_disabled", platform]));
        let lists = [settings.at(&["skills", "disabled"])]
            .into_iter()
            .chain(own);
        let disabled = lists
            .flat_map(lean_config::Node::one_or_many)
            .map(|name| name.trim().to_owned())
            .collect();
        Self {
            platform: platform.to_owned(),
            present,
            disabled,
            has_kanban: settings.opens_kanban(),
        }
    }

    fn is_active(&self, environment: &str) -> bool {
        let exists = |paths: [&str; 2]| paths.iter().any(|path| Path::new(path).exists());
        match environment {
            "" => false,
            "kanban" => self.has_kanban,
            "docker" => exists(["/.dockerenv", "/run/.containerenv"]),
            "s6" => exists(["/run/s6", "/package/admin/s6-overlay"]),
            _ => true,
        }
    }

    pub fn hides(&self, skill: &Skill) -> Option<Hidden> {
        let conditions = &skill.conditions;
        let system = if cfg!(target_os = "macos") {
            "darwin"
        } else {
            std::env::consts::OS
        };
        let is_this_system =
            |name: &String| system.starts_with(if name == "macos" { "darwin" } else { name });
        let excludes = |names: &[String], fits: &dyn Fn(&String) -> bool| {
            !names.is_empty() && !names.iter().any(fits)
        };
        if excludes(&conditions.platforms, &is_this_system) {
            return Some(Hidden::OtherSystem);
        }
        if excludes(&conditions.environments, &|name| self.is_active(name))
            || excludes(&conditions.session_platforms, &|name| {
                self.platform.is_empty() || *name == self.platform
            })
        {
            return Some(Hidden::OtherEnvironment);
        }
        if self.disabled.contains(&skill.name) || self.disabled.contains(&skill.dir_name) {
            return Some(Hidden::Disabled);
        }
        let (tools, toolsets) = self.present.as_ref()?;
        let find = |names: &[String], among: &Names, is_there| {
            names
                .iter()
                .find(|name| among.contains(*name) == is_there)
                .cloned()
        };
        let lacking = find(&conditions.requires_toolsets, toolsets, false)
            .or_else(|| find(&conditions.requires_tools, tools, false));
        let present = find(&conditions.fallback_for_toolsets, toolsets, true)
            .or_else(|| find(&conditions.fallback_for_tools, tools, true));
        lacking
            .map(Hidden::Lacks)
            .or(present.map(Hidden::Superseded))
    }
}

/// The listed skills, by category and name.
pub struct Index<'a> {
    library: &'a Library,
    pub categories: BTreeMap<&'a str, BTreeMap<String, &'a Skill>>,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Library, viewer: &Viewer, rules: SkillRules) -> Self {
        let mut categories = BTreeMap::<_, BTreeMap<_, _>>::new();
        let mut names = HashSet::new();
        let shared = if rules.index_names_paths {
            library.shared_names()
        } else {
            BTreeMap::new()
        };
        for skill in library
            .skills
            .iter()
            .filter(|skill| viewer.hides(skill).is_none())
        {
            let listed_as = match shared.get(skill.name.as_str()) {
                Some(namesakes) => library.listed_name(skill, namesakes, rules),
                None => (names.insert(&skill.name) || skill.root == 0).then(|| skill.name.clone()),
            };
            if let Some(name) = listed_as {
                categories
                    .entry(skill.category.as_str())
                    .or_default()
                    .entry(name)
                    .or_insert(skill);
            }
        }
        Self {
            library,
            categories,
        }
    }

    pub fn skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.categories
            .values()
            .flat_map(|skills| skills.values().copied())
    }

    /// One category's lines.
    pub fn category_text(&self, category: &str) -> String {
        let about = self
            .library
            .categories
            .get(category)
            .map(|text| format!(" {text}"))
            .unwrap_or_default();
        let lines = self.categories[category]
            .iter()
            .map(|(name, skill)| skill.index_line_as(name));
        [format!("  {category}:{about}\n")]
            .into_iter()
            .chain(lines)
            .collect()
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
