//! Damage in a list of toolsets, and its repair where only one meaning is possible.

use crate::Input;
use lean_config::{Document, Edit, Entry, Node};
use lean_report::Severity;
use lean_snapshot::Resolver;
use lean_snapshot::spelling::near_miss;
use lean_snapshot::toolsets::{LISTS, NO_MCP, plain_name};
use lean_text::t;
use serde_json::Value;

/// A platform's list, or `agent.disabled_toolsets`.
pub struct List<'a> {
    input: Input<'a>,
    resolver: Resolver<'a>,
    section: &'static str,
    entry: &'a Entry,
}

pub struct Damage {
    pub kind: DamageKind,
    pub severity: Severity,
    pub line: usize,
    pub message: String,
    /// [`List::mending`] removes it.
    pub is_mendable: bool,
}

pub enum DamageKind {
    NotAList {
        /// This release reads the string as the list that was meant.
        is_parsed: bool,
    },
    Empty,
    BadEntry,
    UnknownName {
        name: String,
        advice: String,
    },
}

impl<'a> List<'a> {
    pub fn all(input: Input<'a>, resolver: Resolver<'a>) -> Vec<Self> {
        let mut lists = Vec::new();
        for entry in resolver.settings.at(&[LISTS]).entries() {
            lists.push(Self {
                input,
                resolver,
                section: LISTS,
                entry,
            });
        }
        if let Some(entry) = resolver.settings.at(&["agent"]).entry("disabled_toolsets") {
            lists.push(Self {
                input,
                resolver,
                section: "agent",
                entry,
            });
        }
        lists
    }

    /// The same list, as another release reads it.
    pub fn under(&self, input: Input<'a>) -> anyhow::Result<Self> {
        Ok(Self {
            input,
            resolver: input.resolver_for(self.resolver.settings)?,
            ..*self
        })
    }

    /// The platform, or `disabled_toolsets`.
    pub fn name(&self) -> String {
        self.entry.name().into_owned()
    }

    pub fn key(&self) -> String {
        format!("{}.{}", self.section, self.name())
    }

    pub fn is_of_a_platform(&self) -> bool {
        self.section == LISTS
    }

    /// Not one of its names means anything.
    pub fn is_all_unknown(&self) -> bool {
        let items = self.entry.value.list().unwrap_or_default();
        !items.iter().any(|item| self.is_known(&item.python_str()))
    }

    fn is_known(&self, name: &str) -> bool {
        let Resolver {
            catalog, settings, ..
        } = self.resolver;
        let is_server =
            settings.server(name).is_some() || settings.server(plain_name(name)).is_some();
        if catalog.knows(name) || is_server || name == NO_MCP || self.resolver.is_alias(name) {
            return true;
        }
        let Some(measured) = self.input.snapshot.measured() else {
            return false;
        };
        measured
            .facts
            .owners
            .values()
            .any(|toolset| toolset == name)
    }

    fn is_retired(&self, name: &str) -> bool {
        self.input.dialect().is_retired(name) && !self.is_known(name)
    }

    /// It is a string, which this release reads as the list that was meant.
    fn is_parsed_string(&self) -> bool {
        let node = &self.entry.value;
        if node.str().is_none() {
            return false;
        }
        if self.is_of_a_platform() {
            return self.resolver.list(&self.name()).is_some();
        }
        self.resolver.rules.parses_disabled_strings
            && self.meant(node) == Some(self.resolver.disabled())
    }

    /// The names that a string or a nested list was meant to be, if all of them are known.
    fn meant(&self, node: &Node) -> Option<Vec<String>> {
        let text = node.python_str();
        if text.trim().is_empty() {
            return None;
        }
        let names = names_in(&text);
        let are_known = names
            .iter()
            .all(|name| self.is_known(name) || self.is_retired(name));
        are_known.then_some(names)
    }

    /// It is not one name.
    fn is_bad_entry(&self, item: &Node) -> bool {
        match item.text() {
            Some(name) if !item.is_null() => {
                name.contains(char::is_whitespace) && !self.is_known(&name)
            }
            _ => true,
        }
    }

    pub fn damage(&self) -> Vec<Damage> {
        let node = &self.entry.value;
        let key = self.key();
        let line = self.entry.key.line;
        match node.list() {
            Some([]) if self.is_of_a_platform() => vec![Damage {
                kind: DamageKind::Empty,
                severity: Severity::Note,
                line,
                message: t!("empty-list", key, line),
                is_mendable: false,
            }],
            Some(items) => items
                .iter()
                .filter_map(|item| self.damage_of_entry(item))
                .collect(),
            None if node.is_null() => Vec::new(),
            None => {
                let is_parsed = self.is_parsed_string();
                vec![Damage {
                    kind: DamageKind::NotAList { is_parsed },
                    severity: if is_parsed {
                        Severity::Note
                    } else {
                        Severity::Error
                    },
                    line,
                    message: t!("not-a-list", key, line),
                    is_mendable: self.meant(node).is_some(),
                }]
            }
        }
    }

    fn damage_of_entry(&self, item: &Node) -> Option<Damage> {
        let key = self.key();
        let line = item.line;
        if self.is_bad_entry(item) {
            return Some(Damage {
                kind: DamageKind::BadEntry,
                severity: Severity::Warning,
                line,
                message: t!("bad-entry", key, line),
                is_mendable: item.is_null() || self.meant(item).is_some(),
            });
        }
        let name = item.python_str();
        if self.is_known(&name) {
            return None;
        }
        let is_retired = self.is_retired(&name);
        let meant = self.meant_by_unknown(&name);
        // With no agent to ask, any other name may be a plugin's. One that only disables something
        // does no harm.
        let is_certain = is_retired
            || meant.is_some()
            || self.input.is_dialect_asked() && self.is_of_a_platform();
        let advice = if is_retired {
            t!("retired")
        } else if let Some(meant) = meant {
            t!("did-you-mean", meant)
        } else {
            t!("remove-entry")
        };
        Some(Damage {
            severity: Severity::warning_if(is_certain),
            line,
            message: t!("unknown-toolset", name = &name, key, line),
            is_mendable: is_retired,
            kind: DamageKind::UnknownName { name, advice },
        })
    }

    /// A name that is nearly it, or the toolset of the tool that it names.
    fn meant_by_unknown(&self, name: &str) -> Option<String> {
        if name == "hermes" {
            return Some("hermes-cli".to_owned());
        }
        let catalog = self.resolver.catalog;
        let servers = self.resolver.settings.enabled_servers();
        let known = catalog
            .toolsets
            .keys()
            .chain(&servers)
            .map(String::as_str)
            .chain([NO_MCP]);
        near_miss(name, known)
            .or(catalog.owner(name))
            .map(str::to_owned)
    }

    /// The edit that removes all mendable damage.
    pub fn mending(&self) -> Option<Edit> {
        // It does no harm on this release, and so counts as an edit that depends on the release.
        if self.is_parsed_string() && !self.input.is_dialect_certain() {
            return None;
        }
        let node = &self.entry.value;
        let mut values: Vec<Value> = match node.list() {
            Some(items) => items
                .iter()
                .flat_map(|item| self.mended_entry(item))
                .collect(),
            None => self.meant(node)?.into_iter().map(Value::from).collect(),
        };
        values.retain(|value| !value.as_str().is_some_and(|name| self.is_retired(name)));
        Some(Edit::new(&[self.section, &self.name()], values))
    }

    fn mended_entry(&self, item: &Node) -> Vec<Value> {
        if item.is_null() {
            return Vec::new();
        }
        if self.is_bad_entry(item)
            && let Some(names) = self.meant(item)
        {
            return names.into_iter().map(Value::from).collect();
        }
        vec![item.to_json()]
    }
}

/// A YAML list, or else words with commas, spaces or dashes between them.
fn names_in(text: &str) -> Vec<String> {
    if let Ok(document) = Document::parse(text)
        && let Some(names) = document.root.names()
    {
        return names;
    }
    let words = text.split([',', '，', ' ', '\n', '\t']);
    words
        .filter(|word| !["", "-"].contains(word))
        .map(str::to_owned)
        .collect()
}

/// Why a platform's list cannot be trusted to say what its owner wants, if so.
pub fn first_damage(input: Input, resolver: Resolver, platform: &str) -> Option<String> {
    for twice in &resolver.settings.document.duplicates {
        if twice.path[0] == LISTS && twice.path.get(1).is_none_or(|name| name == platform) {
            return Some(t!(
                "duplicate-key",
                key = twice.path.join("."),
                first = twice.ignored_line,
                second = twice.line
            ));
        }
    }
    let entry = resolver.settings.at(&[LISTS]).entry(platform)?;
    let list = List {
        input,
        resolver,
        section: LISTS,
        entry,
    };
    for damage in list.damage() {
        // A retired name stands for nothing, so it hides no intent.
        if let DamageKind::UnknownName { name, .. } = &damage.kind
            && list.is_retired(name)
        {
            continue;
        }
        if damage.severity != Severity::Note {
            return Some(damage.message);
        }
    }
    None
}
