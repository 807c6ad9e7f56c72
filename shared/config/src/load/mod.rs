//! Builds the tree from the parser's events, as PyYAML's safe loader does.

mod anchors;
mod entries;
mod tabs;

use crate::events::{Event, Events, Kind};
use crate::{Entry, Node, Style, SyntaxError, Value, scalar};
use anchors::Anchors;
use entries::Entries;
use tabs::Tabs;

const MAX_DEPTH: usize = 64;
const MERGE_KEY: &str = "<<";

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub root: Node,
    pub duplicates: Vec<Duplicate>,
    /// Lines with a tab between tokens: libyaml takes them, and PyYAML's Python loader rejects the
    /// file.
    pub tab_lines: Vec<usize>,
}

/// A repeated key. The later one wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    pub path: Vec<String>,
    pub ignored_line: usize,
    pub line: usize,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let loader = Loader {
            events: Events::new(text)?,
            anchors: Anchors::default(),
            path: Vec::new(),
            duplicates: Vec::new(),
            tabs: Tabs::new(text),
        };
        loader.document()
    }

    /// Only the named top-level sections.
    /// The whole text is parsed, since an error anywhere fails Hermes's read too.
    pub fn sections(text: &str, names: &[&str]) -> Result<Self, SyntaxError> {
        let mut document = Self::parse(text)?;
        match &mut document.root.value {
            Value::Map(entries) => entries.retain(|entry| names.contains(&entry.name().as_ref())),
            Value::Null => {}
            _ => {
                let reason = "the top level must be `key: value` lines".to_owned();
                return Err(SyntaxError {
                    line: document.root.line,
                    column: 1,
                    reason,
                });
            }
        }
        Ok(document)
    }
}

struct Loader<'a> {
    events: Events<'a>,
    anchors: Anchors,
    /// The keys above the node that is being read.
    path: Vec<String>,
    duplicates: Vec<Duplicate>,
    tabs: Tabs<'a>,
}

impl Loader<'_> {
    fn document(mut self) -> Result<Document, SyntaxError> {
        let mut root = None;
        loop {
            let event = self.events.next()?;
            match event.kind {
                Kind::EndOfText => break,
                Kind::DocumentStart if root.is_some() => {
                    return Err(event.error("a second document starts here"));
                }
                Kind::DocumentStart | Kind::End => {}
                _ => root = Some(self.node(&event, 0)?),
            }
        }
        Ok(Document {
            // An empty text is null.
            root: root.unwrap_or_default(),
            duplicates: self.duplicates,
            tab_lines: self.tabs.lines(),
        })
    }

    /// Reads the whole of the node that `event` opens.
    fn node(&mut self, event: &Event, depth: usize) -> Result<Node, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(event.error("nested deeper than the limit of 64 levels"));
        }
        self.anchors.reserve(event)?;
        let tag = known_tag(event)?;
        let mut node = node_at(event);
        match &event.kind {
            Kind::Alias { name } => {
                node.value = self.anchors.copy(name, event, depth)?;
                node.style = Style::Alias;
            }
            Kind::Scalar { value, is_plain } => {
                if !is_plain {
                    self.tabs.claim(node.span.clone());
                }
                let is_string = tag == Some("str") || (!is_plain && event.tag.is_none());
                node.value = if is_string {
                    Value::Str(value.clone())
                } else {
                    scalar::resolve(value).map_err(|reason| event.error(reason))?
                };
            }
            Kind::ListStart { style } => {
                node.style = *style;
                self.read_list(&mut node, depth + 1)?;
            }
            Kind::MapStart { style } => {
                node.style = *style;
                self.read_map(&mut node, depth + 1)?;
            }
            Kind::DocumentStart | Kind::End | Kind::EndOfText => {
                return Err(event.error("a value is missing"));
            }
        }
        self.anchors.remember(&node, event, depth)?;
        Ok(node)
    }

    /// The event that opens the collection's next child, if it has one more.
    fn next_child(&mut self, collection: &mut Node) -> Result<Option<Event>, SyntaxError> {
        let event = self.events.next()?;
        if !matches!(event.kind, Kind::End) {
            return Ok(Some(event));
        }
        // A flow collection ends at its bracket; a block one has ended with its last child.
        if collection.style == Style::Flow {
            collection.span.end = event.bytes.end;
        }
        Ok(None)
    }

    fn read_list(&mut self, list: &mut Node, child_depth: usize) -> Result<(), SyntaxError> {
        let mut items = Vec::new();
        while let Some(event) = self.next_child(list)? {
            let item = self.node(&event, child_depth)?;
            list.span.end = item.span.end;
            items.push(item);
        }
        list.value = Value::List(items);
        Ok(())
    }

    fn read_map(&mut self, map: &mut Node, child_depth: usize) -> Result<(), SyntaxError> {
        let mut entries = Entries::default();
        while let Some(key_event) = self.next_child(map)? {
            let key = self.key(&key_event, child_depth)?;
            let Some(name) = key.text() else {
                return Err(key_event.error("a key must be a plain name"));
            };
            self.path.push(name.into_owned());
            let value_event = self.events.next()?;
            let value = self.node(&value_event, child_depth)?;
            map.span.end = if value.span.is_empty() {
                key.span.end
            } else {
                value.span.end
            };

            let line = key.line;
            if bare_text(&key_event) == Some(MERGE_KEY) {
                entries
                    .merge(value)
                    .map_err(|reason| key_event.error(reason))?;
            } else if let Some(ignored) = entries.insert(Entry { key, value }) {
                self.duplicates.push(Duplicate {
                    path: self.path.clone(),
                    ignored_line: ignored.key.line,
                    line,
                });
            }
            self.path.pop();
        }
        map.value = Value::Map(entries.finish());
        Ok(())
    }

    fn key(&mut self, event: &Event, depth: usize) -> Result<Node, SyntaxError> {
        match bare_text(event) {
            // As values, PyYAML rejects these two.
            Some(symbol @ (MERGE_KEY | "=")) => Ok(Node {
                value: Value::Str(symbol.to_owned()),
                ..node_at(event)
            }),
            _ => self.node(event, depth),
        }
    }
}

fn node_at(event: &Event) -> Node {
    Node {
        line: event.line,
        span: event.bytes.clone(),
        ..Node::default()
    }
}

/// The text of a scalar that has neither quotes nor a tag.
fn bare_text(event: &Event) -> Option<&str> {
    match &event.kind {
        Kind::Scalar { value, is_plain } if *is_plain && event.tag.is_none() => Some(value),
        _ => None,
    }
}

/// The name of the event's tag. A lone `!` says nothing.
fn known_tag(event: &Event) -> Result<Option<&str>, SyntaxError> {
    let tag = match event.tag.as_deref() {
        None | Some("!") => return Ok(None),
        Some(tag) => tag,
    };
    let fitting: &[&str] = match event.kind {
        Kind::ListStart { .. } => &["seq", "omap", "pairs"],
        Kind::MapStart { .. } => &["map", "set"],
        _ => &["str", "int", "float", "bool", "null", "timestamp", "binary"],
    };
    match tag.strip_prefix("tag:yaml.org,2002:") {
        Some(name) if fitting.contains(&name) => Ok(Some(name)),
        _ => Err(event.error("an unknown `!` tag")),
    }
}
