//! What a home has that its owner would miss.

use crate::{Names, Time};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Names and sizes alone, since it is stored in the baseline.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Inventory {
    pub taken: Time,
    /// By id, the name of each job whose schedule has no end.
    pub jobs: BTreeMap<String, String>,
    /// By the names of their folders.
    pub skills: Names,
    /// Skills that went without being reported.
    pub deleted_skills: Names,
    /// The owner has told Hermes to bring no skills, which can remove those that it brought.
    pub refuses_bundled_skills: bool,
    pub config: ConfigParts,
    /// The names that `.env` sets.
    pub variables: Names,
    pub plugins: Names,
    /// The bytes of SOUL.md and of the memory files, by their paths below the home.
    pub texts: BTreeMap<String, u64>,
    /// The kinds of which a loss has been reported. It stands until all of it is back.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub reported: BTreeSet<LossKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LossKind {
    Jobs,
    Skills,
    Sections,
    Servers,
    Variables,
}

impl Inventory {
    pub const SOUL: &str = "SOUL.md";
    pub const TEXTS: [&str; 3] = [Self::SOUL, "memories/MEMORY.md", "memories/USER.md"];

    /// A line that is no assignment may have a secret where the name belongs.
    pub fn variables_of(file: &BTreeMap<String, String>) -> Names {
        let is_plain = |c: char| c.is_ascii_uppercase() || c == '_';
        let mut names = Names::new();
        for (name, value) in file {
            if name.chars().all(is_plain) && !value.is_empty() {
                names.insert(name.clone());
            }
        }
        names
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct ConfigParts {
    pub version: Option<u64>,
    pub sections: Names,
    #[serde(skip)]
    pub are_sections_unread: bool,
    /// Those that are on.
    pub servers: Names,
    /// Those too that are off.
    #[serde(skip)]
    pub all_servers: Names,
}

impl ConfigParts {
    pub fn of(settings: &crate::Settings) -> Self {
        let sections = settings.section_names();
        Self {
            version: settings.config_version(),
            are_sections_unread: sections.is_none(),
            sections: sections.unwrap_or_default(),
            servers: settings.enabled_servers(),
            all_servers: settings
                .servers()
                .map(|server| server.name.to_string())
                .collect(),
        }
    }
}

/// The inventory as the scheduled runs have followed it. What was reported lost stays in it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FollowedInventory {
    /// `None` where the baseline has no inventory.
    pub baseline_taken: Option<Time>,
    pub inventory: Inventory,
}

/// Today's inventory, and what tells a loss from the owner's doing.
#[derive(Clone, Debug, Default)]
pub struct Belongings {
    pub inventory: Inventory,
    /// The links in `plugins/` that lead nowhere.
    pub dangling_plugins: Names,
}

/// A file from which something lost may be had back.
#[derive(Clone, Debug)]
pub struct Spare {
    pub path: PathBuf,
    pub content: SpareContent,
}

#[derive(Clone, Debug)]
pub enum SpareContent {
    /// Their ids.
    Jobs(Names),
    Config(ConfigParts),
    Variables(Names),
    /// One of [`Inventory::TEXTS`], by its file's name.
    Text {
        name: String,
        bytes: u64,
    },
    /// The curator's. It is not opened.
    SkillsArchive,
    /// Nor is this.
    HomeArchive,
}
