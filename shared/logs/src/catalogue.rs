//! The known messages: which are broken and which are by design. The entries are in `catalogue.yaml`.

use crate::pattern::{Found, Pattern};

use lean_text::Language;
use serde::{Deserialize, Serialize};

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
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Text that the message contains. `{}` stands for anything, `{subject}` for what it is about, and `{detail}`
    /// for the part to quote.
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
    /// The key of config.yaml that switches the feature off, such as `stt.enabled`.
    pub switch: Option<String>,
    pub concerns: Option<Concern>,
}

impl Words {
    pub fn about(&self, subject: &str) -> String {
        let text = match self {
            Self::Each { zh, .. } if Language::current() == Language::Zh => zh,
            Self::Any(text) | Self::Each { en: text, .. } => text,
        };
        text.replace("{subject}", subject)
    }
}

impl Entry {
    pub fn switch_path(&self, subject: &str) -> Option<Vec<String>> {
        Some(
            self.switch
                .as_ref()?
                .split('.')
                .map(|key| key.replace("{subject}", subject))
                .collect(),
        )
    }

    /// A pattern of holes alone would match every message.
    pub fn is_sound(&self) -> bool {
        self.patterns()
            .all(|(pattern, _)| pattern.has(|byte| !byte.is_ascii_whitespace()))
    }

    fn patterns(&self) -> impl Iterator<Item = (Pattern, bool)> {
        let own = [&self.pattern]
            .into_iter()
            .chain(&self.also)
            .map(|text| (Pattern::new(text), false));
        own.chain(self.ended_by.iter().map(|text| (Pattern::new(text), true)))
    }
}

pub(crate) struct Matcher {
    pub pattern: Pattern,
    pub entry: usize,
    pub is_ending: bool,
    /// For an ending, the entries that have it.
    pub ends: Vec<usize>,
}

pub struct Catalogue {
    pub entries: Vec<Entry>,
    pub(crate) matchers: Vec<Matcher>,

    /// Messages that differ only in their numbers share a verdict, except under these patterns.
    with_digits: Vec<usize>,
}

impl Catalogue {
    /// The user's own entries come first, and so win.
    pub fn with(own: &[Entry]) -> Self {
        let built_in: Vec<Entry> = lean_config::built_in(include_str!("catalogue.yaml"));
        let entries = [own, &built_in].concat();
        let of_entry = |(entry, known): (usize, &Entry)| {
            let sharing = |is_ending| {
                (0..entries.len())
                    .filter(|other| is_ending && entries[*other].ended_by == known.ended_by)
                    .collect()
            };
            known
                .patterns()
                .map(|(pattern, is_ending)| Matcher {
                    pattern,
                    entry,
                    is_ending,
                    ends: sharing(is_ending),
                })
                .collect::<Vec<_>>()
        };
        let matchers: Vec<_> = entries.iter().enumerate().flat_map(of_entry).collect();
        let with_digits = (0..matchers.len())
            .filter(|index| matchers[*index].pattern.has(u8::is_ascii_digit))
            .collect();
        Self {
            entries,
            matchers,
            with_digits,
        }
    }

    fn find<'a>(&self, matcher: usize, message: &'a [u8]) -> Option<Found<'a>> {
        self.matchers[matcher].pattern.find(message)
    }

    pub(crate) fn first_match(&self, message: &[u8]) -> Option<usize> {
        (0..self.matchers.len()).find(|matcher| self.find(*matcher, message).is_some())
    }

    pub(crate) fn first_match_with_digits(&self, message: &[u8]) -> Option<usize> {
        self.with_digits
            .iter()
            .copied()
            .find(|matcher| self.find(*matcher, message).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_in_both_languages_and_no_pattern_is_shadowed() {
        let catalogue = Catalogue::with(&[]);
        for (index, entry) in catalogue.entries.iter().enumerate() {
            assert!(
                [&entry.reason]
                    .into_iter()
                    .chain(&entry.remedy)
                    .all(|words| matches!(words, Words::Each { .. }))
            );
            assert_eq!(
                entry.class == Class::Broken,
                entry.remedy.is_some(),
                "{}",
                entry.pattern
            );
            for pattern in [&entry.pattern].into_iter().chain(&entry.also) {
                let found = catalogue.first_match(pattern.as_bytes()).unwrap();
                assert_eq!(catalogue.matchers[found].entry, index, "{pattern}");
            }
        }
    }
}
