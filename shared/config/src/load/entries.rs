//! Collects a map's entries by PyYAML's rules for repeated and merged keys.

use crate::{Entry, Node, Style, Value};
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Entries {
    own: Vec<Entry>,
    place_by_name: HashMap<String, usize>,
    /// What `<<` has brought, those that take precedence first.
    merged: Vec<Entry>,
}

impl Entries {
    /// A repeated key keeps its first place and its last value. Gives the entry that it replaces.
    pub fn insert(&mut self, entry: Entry) -> Option<Entry> {
        if let Some(&place) = self.place_by_name.get(entry.name().as_ref()) {
            return Some(std::mem::replace(&mut self.own[place], entry));
        }
        self.place_by_name
            .insert(entry.name().into_owned(), self.own.len());
        self.own.push(entry);
        None
    }

    /// Takes the value of a `<<`, which goes before that of an earlier one.
    pub fn merge(&mut self, value: Node) -> Result<(), &'static str> {
        let maps = match value.value {
            Value::List(maps) => maps,
            _ => vec![value],
        };
        let mut merged = Vec::new();
        for map in maps {
            let Value::Map(entries) = map.value else {
                return Err("`<<` needs a map or a list of maps");
            };
            merged.extend(entries);
        }
        merged.append(&mut self.merged);
        self.merged = merged;
        Ok(())
    }

    /// The map's own keys beat merged ones.
    pub fn finish(mut self) -> Vec<Entry> {
        for mut entry in std::mem::take(&mut self.merged) {
            if !self.place_by_name.contains_key(entry.name().as_ref()) {
                entry.value.style = Style::Alias;
                self.insert(entry);
            }
        }
        self.own
    }
}
