//! The known messages: which are broken and which are by design.

use crate::Level;
use crate::pattern::Pattern;
use lean_text::Language;
use serde::{Deserialize, Serialize};

/// The first entry that matches wins.
const BUILT_IN: [&str; 8] = [
    include_str!("common.yaml"),
    include_str!("storage.yaml"),
    include_str!("platforms.yaml"),
    include_str!("gateway.yaml"),
    include_str!("plugins.yaml"),
    include_str!("providers.yaml"),
    include_str!("prompt.yaml"),
    include_str!("scheduler.yaml"),
];

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Broken,
    ByDesign,
    #[default]
    Unknown,
}

/// One text, or one for each language. `{subject}` stands for what the pattern took.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a text, or `en` and `zh` texts")]
pub enum Words {
    Any(String),
    Each { en: String, zh: String },
}

/// What in the home tells whether the problem still exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    McpServer,
    SkillCopies,
    Config,
    ToolsetList,
    JobSkill,
    Platform,
    Database,
    Disk,
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Text that the message contains. `{}` stands for anything, `{subject}` for what it is about,
    /// `{detail}` for the part to quote, and `{each}` for a name of which all are listed.
    pub pattern: String,
    /// Further patterns of the same cause.
    #[serde(default)]
    pub also: Vec<String>,
    pub class: Class,
    pub reason: Words,
    pub remedy: Option<Words>,
    /// The finding's subject, where the pattern takes none.
    pub name: Option<String>,
    /// It speaks from this many records on.
    #[serde(default)]
    pub at_least: u64,
    /// Messages which show that the problem is over.
    #[serde(default)]
    pub ended_by: Vec<String>,
    /// It is logged at a start, and holds until the gateway starts without it.
    #[serde(default)]
    pub lasts: bool,
    /// The key of config.yaml that switches the feature off, such as `stt.enabled`.
    pub switch: Option<String>,
    pub concerns: Option<Concern>,
}

impl Words {
    pub fn about(&self, subject: &str) -> String {
        let text = match self {
            Self::Any(text) => text,
            Self::Each { en, zh } => match Language::current() {
                Language::En => en,
                Language::Zh => zh,
            },
        };
        text.replace("{subject}", subject)
    }
}

impl Entry {
    pub fn switch_path(&self, subject: &str) -> Option<Vec<String>> {
        let keys = self.switch.as_ref()?.split('.');
        Some(keys.map(|key| key.replace("{subject}", subject)).collect())
    }

    /// A pattern of holes alone would match every message.
    pub fn is_sound(&self) -> bool {
        let mut patterns = self.symptoms().chain(&self.ended_by);
        patterns.all(|pattern| Pattern::new(pattern).has_text())
    }

    /// The patterns that show the problem, as against those that show its end.
    fn symptoms(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.pattern).chain(&self.also)
    }
}

/// One pattern of an entry.
pub(crate) struct Matcher {
    pub pattern: Pattern,
    pub meaning: Meaning,
}

/// What a match tells. Entries are given by their place in the catalogue.
pub(crate) enum Meaning {
    Symptom {
        entry: usize,
    },
    /// Only the first matcher that fits is asked, so it stands for all entries that have the same
    /// endings.
    Ending {
        entries: Vec<usize>,
    },
}

pub struct Catalogue {
    pub entries: Vec<Entry>,
    /// So many of the first entries are the user's.
    pub(crate) own_count: usize,
    pub(crate) matchers: Vec<Matcher>,
    /// Messages that differ only in their numbers share a verdict, except under these matchers.
    with_digits: Vec<usize>,
    /// So many of the first matchers are the user's.
    own_matchers: usize,
}

impl Catalogue {
    /// The user's own entries come first, and so win.
    pub fn with(own: &[Entry]) -> Self {
        let mut entries = own.to_vec();
        for file in BUILT_IN {
            entries.extend(lean_config::built_in::<Vec<Entry>>(file));
        }

        let mut matchers = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            for symptom in entry.symptoms() {
                matchers.push(Matcher {
                    pattern: Pattern::new(symptom),
                    meaning: Meaning::Symptom { entry: index },
                });
            }
            for ending in &entry.ended_by {
                matchers.push(Matcher {
                    pattern: Pattern::new(ending),
                    meaning: Meaning::Ending {
                        entries: with_endings(&entries, &entry.ended_by),
                    },
                });
            }
        }

        let own_matchers = own
            .iter()
            .map(|entry| entry.symptoms().count() + entry.ended_by.len())
            .sum();
        let mut with_digits = Vec::new();
        for (index, Matcher { pattern, .. }) in matchers.iter().enumerate() {
            // Each is tried on every record. No built-in one depends on a digit within a word.
            if pattern.has_number() || index < own_matchers && pattern.has_digit() {
                with_digits.push(index);
            }
        }
        Self {
            entries,
            own_count: own.len(),
            matchers,
            with_digits,
            own_matchers,
        }
    }

    /// The place of the first matcher that fits.
    pub(crate) fn first_match(&self, message: &[u8]) -> Option<usize> {
        self.matchers
            .iter()
            .position(|matcher| matcher.pattern.matches(message))
    }

    pub(crate) fn first_match_with_digits(&self, level: Level, message: &[u8]) -> Option<usize> {
        // No built-in one tells anything of an INFO record, and most records are such.
        let is_tried = |place: &usize| level != Level::Info || *place < self.own_matchers;
        let mut places = self.with_digits.iter().copied().take_while(is_tried);
        places.find(|place| self.matchers[*place].pattern.matches(message))
    }
}

fn with_endings(entries: &[Entry], endings: &[String]) -> Vec<usize> {
    let mut places = Vec::new();
    for (place, entry) in entries.iter().enumerate() {
        if entry.ended_by == endings {
            places.push(place);
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_in_both_languages_and_no_pattern_is_shadowed() {
        let catalogue = Catalogue::with(&[]);
        for (index, entry) in catalogue.entries.iter().enumerate() {
            assert!(matches!(entry.reason, Words::Each { .. }));
            assert!(matches!(entry.remedy, None | Some(Words::Each { .. })));
            assert_eq!(
                entry.class == Class::Broken,
                entry.remedy.is_some(),
                "{}",
                entry.pattern
            );
            for pattern in entry.symptoms() {
                let found = catalogue.first_match(pattern.as_bytes()).unwrap();
                let Meaning::Symptom { entry } = catalogue.matchers[found].meaning else {
                    panic!("an ending shadows {pattern}");
                };
                assert_eq!(entry, index, "{pattern}");
            }
        }
    }
}
