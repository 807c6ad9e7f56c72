//! How one release of Hermes behaves. All that differs between releases is a field of [`Dialect`].

mod catalog;
mod releases;
mod rules;

pub use catalog::{Catalog, current_name};
pub use releases::all_skill_rules;
pub(crate) use releases::newest;
pub use rules::{Kanban, Levers, ListRules, SkillRules, YamlRules};

use crate::Names;
use serde::{Deserialize, Serialize};

/// Toolsets that Hermes has dropped with no successor. One that became a plugin is not among them.
const RETIRED: [&str; 4] = ["messaging", "moa", "rl", "bfl"];

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dialect {
    #[serde(skip)]
    pub origin: Origin,
    pub catalog: Catalog,
    /// The slash commands that a skill cannot have.
    pub commands: Names,
    pub lists: ListRules,
    pub skills: SkillRules,
    pub yaml: YamlRules,
    /// Known only of a Hermes that was asked.
    #[serde(skip)]
    pub levers: Option<Levers>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The installed agent said so.
    #[default]
    Asked,
    /// That of a release which fits `_config_version`.
    Inferred { release: &'static str },
    /// Nothing tells the release, so this is one of all that are known.
    Unknown { release: &'static str },
}

/// What an agent said of itself. A part that could not be read is `None`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Answers {
    /// The `_config_version` that the release itself writes. The home's may be older.
    pub config_version: Option<u64>,
    pub catalog: Option<Catalog>,
    pub commands: Option<Names>,
    pub lists: Option<ListRules>,
    pub skills: Option<SkillRules>,
    pub yaml: Option<YamlRules>,
    pub levers: Option<Levers>,
}

impl Dialect {
    /// Every dialect that the home's Hermes may have, the likeliest first. There is at least one.
    pub fn candidates(answers: &Answers, config_version: Option<u64>) -> Vec<Self> {
        if let Some(asked) = answers.complete() {
            return vec![asked];
        }
        let mut candidates = releases::fitting(answers.config_version.or(config_version));
        for candidate in &mut candidates {
            answers.correct(candidate);
        }
        candidates
    }

    pub fn newest() -> Self {
        releases::newest().clone()
    }

    pub fn is_retired(&self, toolset: &str) -> bool {
        RETIRED.contains(&toolset) && !self.catalog.knows(toolset)
    }
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Asked => "asked",
            Self::Inferred { .. } => "inferred",
            Self::Unknown { .. } => "unknown",
        }
    }

    /// The release whose stored tables stand in for the installed one's.
    pub fn release(self) -> Option<&'static str> {
        match self {
            Self::Asked => None,
            Self::Inferred { release } | Self::Unknown { release } => Some(release),
        }
    }
}

impl Answers {
    fn complete(&self) -> Option<Dialect> {
        Some(Dialect {
            origin: Origin::Asked,
            catalog: self.catalog.clone()?,
            commands: self.commands.clone()?,
            lists: self.lists?,
            skills: self.skills?,
            yaml: self.yaml?,
            levers: self.levers.clone(),
        })
    }

    /// What was answered goes before what is inferred.
    fn correct(&self, dialect: &mut Dialect) {
        if let Some(catalog) = &self.catalog {
            dialect.catalog = catalog.clone();
        }
        if let Some(commands) = &self.commands {
            dialect.commands = commands.clone();
        }
        dialect.lists = self.lists.unwrap_or(dialect.lists);
        dialect.skills = self.skills.unwrap_or(dialect.skills);
        dialect.yaml = self.yaml.unwrap_or(dialect.yaml);
        dialect.levers = self.levers.clone();
    }
}

impl From<Dialect> for Answers {
    fn from(dialect: Dialect) -> Self {
        Self {
            config_version: None,
            catalog: Some(dialect.catalog),
            commands: Some(dialect.commands),
            lists: Some(dialect.lists),
            skills: Some(dialect.skills),
            yaml: Some(dialect.yaml),
            levers: dialect.levers,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_answer_is_the_only_candidate() {
        let candidates = Dialect::candidates(&Dialect::default().into(), Some(23));
        assert_eq!(candidates.len(), 1);
        assert_eq!(candidates[0].origin, Origin::Asked);
    }

    #[test]
    fn a_missing_part_is_inferred_from_the_releases_own_config_version() {
        let commands = Names::from(["own".to_owned()]);
        let answers = Answers {
            config_version: Some(50),
            commands: Some(commands.clone()),
            ..Answers::default()
        };
        let candidates = Dialect::candidates(&answers, Some(23));
        assert_eq!(candidates[0].origin, Origin::Inferred { release: "0.22.2" });
        assert_eq!(candidates[0].lists.kanban, Kanban::Listed);
        assert_eq!(candidates[0].commands, commands);
    }
}
