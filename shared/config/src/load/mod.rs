//! Builds the tree from the parser's events, as PyYAML's safe loader does.

use crate::events::{Event, Events, Kind};
use crate::{Entry, Node, Style, Value, scalar};
use std::collections::{HashMap, HashSet};
use std::fmt;

const MAX_DEPTH: usize = 64;
/// What anchors and aliases may copy, in bytes of memory. Counting nodes alone misses a long string aliased often.
const ALIAS_BUDGET: usize = 32 << 20;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub root: Node,
    pub duplicates: Vec<Duplicate>,
    /// Lines with a tab between tokens: libyaml takes them, and PyYAML's Python loader rejects the file.
    pub tab_lines: Vec<usize>,
}

/// A repeated key. The later one wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    pub path: Vec<String>,
    pub ignored_line: usize,
    pub line: usize,
}

/// Holds no text of the document, so it cannot leak a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub reason: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.reason)
    }
}

impl std::error::Error for SyntaxError {}

impl Document {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        Loader {
            events: Events::new(text)?,
            text,
            anchors: HashMap::new(),
            anchor_names: HashSet::new(),
            copied: 0,
            path: Vec::new(),
            duplicates: Vec::new(),
            tabs: Tabs::new(text),
        }
        .document()
    }

    /// Only the named top-level sections. The whole text is parsed, since an error anywhere fails Hermes's read too.
    pub fn sections(text: &str, names: &[&str]) -> Result<Self, SyntaxError> {
        let mut document = Self::parse(text)?;
        match &mut document.root.value {
            Value::Map(entries) => entries.retain(|entry| names.contains(&&*entry.name())),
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

/// The tabs of a text that no quoted or block scalar has claimed.
struct Tabs(std::collections::BTreeSet<usize>);

impl Tabs {
    fn new(text: &str) -> Self {
        Self(text.match_indices('\t').map(|(at, _)| at).collect())
    }

    fn claim(&mut self, span: std::ops::Range<usize>) {
        self.0.extract_if(span, |_| true).for_each(drop);
    }

    fn lines(&self, text: &str) -> Vec<usize> {
        let (mut lines, mut start) = (Vec::new(), 0);
        for (index, line) in text
            .split_inclusive('\n')
            .enumerate()
            .take_while(|_| !self.0.is_empty())
        {
            let code = line.find('#').unwrap_or(line.len());
            lines.extend(self.0.range(start..start + code).next().map(|_| index + 1));
            start += line.len();
        }
        lines
    }
}

struct Loader<'a> {
    events: Events<'a>,
    text: &'a str,
    anchors: HashMap<String, Node>,
    anchor_names: HashSet<String>,
    copied: usize,
    path: Vec<String>,
    duplicates: Vec<Duplicate>,
    tabs: Tabs,
}

/// The memory that a copy takes, and its depth.
fn extent(node: &Node) -> (usize, usize) {
    let sum = |(bytes, depth): (usize, usize), child: &Node| {
        let (child_bytes, child_depth) = extent(child);
        (bytes + child_bytes, depth.max(child_depth + 1))
    };
    let own = (size_of::<Node>(), 0);
    match &node.value {
        Value::Str(text) => (own.0 + text.len(), 0),
        Value::List(items) => items.iter().fold(own, sum),
        Value::Map(entries) => entries
            .iter()
            .flat_map(|entry| [&entry.key, &entry.value])
            .fold(own, sum),
        _ => own,
    }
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
        let tab_lines = self.tabs.lines(self.text);
        Ok(Document {
            root: root.unwrap_or_default(),
            duplicates: self.duplicates,
            tab_lines,
        })
    }

    fn charge(&mut self, node: &Node, event: &Event, depth: usize) -> Result<(), SyntaxError> {
        let (bytes, own_depth) = extent(node);
        self.copied += bytes;
        if self.copied > ALIAS_BUDGET || depth + own_depth > MAX_DEPTH {
            return Err(event.error("aliases expand past the limit of 32 MiB or 64 levels"));
        }
        Ok(())
    }

    fn node(&mut self, event: &Event, depth: usize) -> Result<Node, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(event.error("nested deeper than the limit of 64 levels"));
        }
        if event
            .anchor
            .as_ref()
            .is_some_and(|name| !self.anchor_names.insert(name.clone()))
        {
            return Err(event.error("this anchor name is already in use"));
        }
        let tag = known_tag(event)?;
        let mut node = node_at(event);
        match &event.kind {
            Kind::Alias { name } => {
                let target = self
                    .anchors
                    .get(name)
                    .cloned()
                    .ok_or_else(|| event.error("an alias without an anchor"))?;
                self.charge(&target, event, depth)?;
                (node.value, node.style) = (target.value, Style::Alias);
            }
            Kind::Scalar { value, is_plain } => {
                if !is_plain {
                    self.tabs.claim(node.span.clone());
                }
                node.value = match tag {
                    Some("str") => Value::Str(value.clone()),
                    None if !is_plain && event.tag.is_none() => Value::Str(value.clone()),
                    _ => scalar::resolve(value).map_err(|reason| event.error(reason))?,
                };
            }
            Kind::ListStart { is_flow } => self.sequence(&mut node, *is_flow, depth)?,
            Kind::MapStart { is_flow } => self.mapping(&mut node, *is_flow, depth)?,
            _ => return Err(event.error("a value is missing")),
        }
        if let Some(anchor) = &event.anchor {
            self.charge(&node, event, depth)?;
            self.anchors.insert(anchor.clone(), node.clone());
        }
        Ok(node)
    }

    fn sequence(
        &mut self,
        node: &mut Node,
        is_flow: bool,
        depth: usize,
    ) -> Result<(), SyntaxError> {
        let mut items = Vec::new();
        loop {
            let event = self.events.next()?;
            if matches!(event.kind, Kind::End) {
                close(node, is_flow, &event);
                node.value = Value::List(items);
                return Ok(());
            }
            let item = self.node(&event, depth + 1)?;
            node.span.end = item.span.end;
            items.push(item);
        }
    }

    fn mapping(&mut self, node: &mut Node, is_flow: bool, depth: usize) -> Result<(), SyntaxError> {
        let (mut entries, mut merged) = (Vec::<Entry>::new(), Vec::new());
        let mut places = HashMap::new();
        loop {
            let event = self.events.next()?;
            if matches!(event.kind, Kind::End) {
                close(node, is_flow, &event);
                break;
            }
            let symbol = match &event.kind {
                Kind::Scalar {
                    value,
                    is_plain: true,
                } if event.tag.is_none() => value.as_str(),
                _ => "",
            };
            let is_merge = symbol == "<<";
            // As values, PyYAML rejects these two.
            let key = match symbol {
                "<<" | "=" => Node {
                    value: Value::Str(symbol.to_owned()),
                    ..node_at(&event)
                },
                _ => self.node(&event, depth + 1)?,
            };
            let name = key
                .text()
                .ok_or_else(|| event.error("a key must be a plain name"))?
                .into_owned();
            self.path.push(name.clone());
            let value_event = self.events.next()?;
            let value = self.node(&value_event, depth + 1)?;
            node.span.end = if value.span.is_empty() {
                key.span.end
            } else {
                value.span.end
            };
            if is_merge {
                let sources = merge_sources(value)
                    .ok_or_else(|| event.error("`<<` needs a map or a list of maps"))?;
                merged.splice(0..0, sources);
            } else if let Some(&place) = places.get(&name) {
                let earlier: &mut Entry = &mut entries[place];
                let duplicate = Duplicate {
                    path: self.path.clone(),
                    ignored_line: earlier.key.line,
                    line: key.line,
                };
                self.duplicates.push(duplicate);
                *earlier = Entry { key, value };
            } else {
                places.insert(name, entries.len());
                entries.push(Entry { key, value });
            }
            self.path.pop();
        }
        for mut entry in merged {
            if places.insert(entry.name().into_owned(), 0).is_none() {
                entry.value.style = Style::Alias;
                entries.push(entry);
            }
        }
        node.value = Value::Map(entries);
        Ok(())
    }
}

fn node_at(event: &Event) -> Node {
    Node {
        line: event.line,
        span: event.bytes.clone(),
        ..Node::default()
    }
}

/// A flow collection ends at its bracket; a block one has ended with its last child.
fn close(node: &mut Node, is_flow: bool, end: &Event) {
    if is_flow {
        (node.style, node.span.end) = (Style::Flow, end.bytes.end);
    }
}

/// The name of the event's tag. A lone `!` says nothing.
fn known_tag(event: &Event) -> Result<Option<&str>, SyntaxError> {
    let Some(tag) = event.tag.as_deref().filter(|tag| *tag != "!") else {
        return Ok(None);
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

/// The entries that `<<` brings, those that take precedence first.
fn merge_sources(value: Node) -> Option<Vec<Entry>> {
    let entries = |node: Node| {
        if let Value::Map(entries) = node.value {
            Some(entries)
        } else {
            None
        }
    };
    match value.value {
        Value::List(maps) => Some(
            maps.into_iter()
                .map(entries)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        _ => entries(value),
    }
}
