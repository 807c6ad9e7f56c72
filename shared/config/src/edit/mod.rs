//! Sets one value by splicing the text, so that every other byte stays.

mod list;
mod map;
mod revert;
mod source;

pub use revert::revert;

use crate::{Document, Entry, Node, Style, render};
use serde_json::Value;
use source::Source;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: Vec<String>,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The value is written elsewhere, or other keys share it through an anchor.
    Shared,
    /// The result would not have read back as planned.
    Unsafe,
}

impl Edit {
    pub fn new(path: &[&str], value: impl Into<Value>) -> Self {
        Self {
            path: path.iter().map(|key| (*key).to_owned()).collect(),
            value: value.into(),
        }
    }

    /// `a.b: [c]`.
    pub fn summary(&self) -> String {
        format!("{}: {}", self.path.join("."), render::flow(&self.value))
    }

    /// The edit as YAML for a person to type, on one line.
    pub fn one_line_yaml(&self) -> String {
        match self.path.split_first() {
            Some((key, below)) => render::flow_entry(key, &nested(below, &self.value)),
            None => render::flow(&self.value),
        }
    }

    /// The edited text. It has been parsed again, and differs from the old one in this value alone.
    pub fn apply(&self, text: &str) -> Result<String, Refusal> {
        let mut text = text.to_owned();
        let mut root = parse(&text)?;
        let expected = self.applied_to(root.to_json())?;
        // A list takes two rounds: new entries go in before old ones go out, so that it is never
        // empty in between.
        for _ in 0..2 {
            if !self.holds_in(&root) {
                text = self.splice(&text, &root)?;
                root = parse(&text)?;
            }
        }
        if root.to_json() == expected {
            return Ok(text);
        }
        // The value is right and something else has changed with it, which is what an alias does.
        if self.holds_in(&root) && text.contains('*') {
            return Err(Refusal::Shared);
        }
        Err(Refusal::Unsafe)
    }

    fn holds_in(&self, root: &Node) -> bool {
        root.at(&self.path).to_json() == self.value
    }

    fn applied_to(&self, mut data: Value) -> Result<Value, Refusal> {
        let mut slot = &mut data;
        for key in &self.path {
            if !slot.is_object() && !slot.is_null() {
                return Err(Refusal::Unsafe);
            }
            slot = &mut slot[key];
        }
        *slot = self.value.clone();
        Ok(data)
    }

    /// One round of changes to the text, whose tree is `root`.
    fn splice(&self, text: &str, root: &Node) -> Result<String, Refusal> {
        let Reached {
            entry,
            around,
            missing,
        } = Reached::along(&self.path, root)?;
        let mut source = Source::new(text);
        match (entry, missing) {
            (None, []) => return Err(Refusal::Unsafe),
            (None, [key, below @ ..]) => {
                map::add_top_level_key(&mut source, root, key, &nested(below, &self.value));
            }
            (Some(entry), [key, below @ ..]) if entry.value.is_map() => {
                map::add_key(&mut source, &entry.value, key, &nested(below, &self.value));
            }
            (Some(entry), _) => {
                let has_items = matches!(entry.value.list(), Some([_, ..]));
                let planned = match nested(missing, &self.value) {
                    Value::Array(wanted) if has_items => list::change(&mut source, entry, &wanted),
                    value => map::replace_value(&mut source, entry, &value, around),
                };
                planned.ok_or(Refusal::Unsafe)?;
            }
        }
        source.finish().ok_or(Refusal::Unsafe)
    }
}

/// How much of an edit's path the document has.
struct Reached<'a> {
    /// The deepest entry on the path.
    entry: Option<&'a Entry>,
    /// `Flow` if that entry is anywhere within brackets.
    around: Style,
    /// The keys of the path below that entry.
    missing: &'a [String],
}

impl<'a> Reached<'a> {
    fn along(path: &'a [String], root: &'a Node) -> Result<Self, Refusal> {
        let mut reached = Self {
            entry: None,
            around: Style::Block,
            missing: path,
        };
        let mut map = root;
        while let [key, below @ ..] = reached.missing
            && let Some(entry) = map.entry(key)
        {
            if entry.value.style == Style::Alias {
                return Err(Refusal::Shared);
            }
            if map.style == Style::Flow {
                reached.around = Style::Flow;
            }
            reached.entry = Some(entry);
            reached.missing = below;
            map = &entry.value;
        }
        Ok(reached)
    }
}

fn parse(text: &str) -> Result<Node, Refusal> {
    match Document::parse(text) {
        Ok(document) => Ok(document.root),
        Err(_) => Err(Refusal::Unsafe),
    }
}

/// The value within a map for each key of the path.
fn nested(path: &[String], value: &Value) -> Value {
    let mut nested = value.clone();
    for key in path.iter().rev() {
        nested = serde_json::json!({ key: nested });
    }
    nested
}
