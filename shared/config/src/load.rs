//! Builds the tree from parser events. The only module that knows the parser.

use crate::{Entry, Node, Style, Value, scalar};
use granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StrInput, StructureStyle, Tag};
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

impl From<ScanError> for SyntaxError {
    fn from(error: ScanError) -> Self {
        Self { line: error.marker().line(), column: error.marker().col() + 1, reason: error.info() }
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        reject_control_characters(body)?;
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            bom_inside_document_as_content: true,
            emit_anchor_events: true,
        };
        Loader {
            parser: Parser::new_from_str_with_options(body, options),
            text,
            offset: text.len() - body.len(),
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
                return Err(SyntaxError { line: document.root.line, column: 1, reason });
            }
        }
        document.duplicates.retain(|duplicate| names.contains(&duplicate.path[0].as_str()));
        Ok(document)
    }
}

fn reject_control_characters(text: &str) -> Result<(), SyntaxError> {
    let Some(at) = text.find(|c: char| c.is_control() && !"\t\n\r\u{85}".contains(c)) else { return Ok(()) };
    let column = text[..at].chars().rev().take_while(|c| *c != '\n').count() + 1;
    Err(SyntaxError { line: text[..at].matches('\n').count() + 1, column, reason: "a control character".into() })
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
        for (index, line) in text.split_inclusive('\n').enumerate().take_while(|_| !self.0.is_empty()) {
            let code = line.find('#').unwrap_or(line.len());
            lines.extend(self.0.range(start..start + code).next().map(|_| index + 1));
            start += line.len();
        }
        lines
    }
}

struct Loader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    text: &'a str,
    offset: usize,
    anchors: HashMap<usize, Node>,
    anchor_names: HashSet<String>,
    copied: usize,
    path: Vec<String>,
    duplicates: Vec<Duplicate>,
    tabs: Tabs,
}

fn error(span: &Span, reason: &str) -> SyntaxError {
    SyntaxError { line: span.start.line(), column: span.start.col() + 1, reason: reason.to_owned() }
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
        Value::Map(entries) => entries.iter().flat_map(|entry| [&entry.key, &entry.value]).fold(own, sum),
        _ => own,
    }
}

impl<'a> Loader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), SyntaxError> {
        loop {
            match self.parser.next_event().unwrap_or(Ok((Event::stream_end(), Span::default())))? {
                (Event::Anchor { name, .. }, span) => {
                    if !self.anchor_names.insert(name.into_owned()) {
                        return Err(error(&span, "this anchor name is already in use"));
                    }
                }
                other => return Ok(other),
            }
        }
    }

    fn document(mut self) -> Result<Document, SyntaxError> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => break,
                (Event::DocumentStart { .. }, span) if root.is_some() => {
                    return Err(error(&span, "a second document starts here"));
                }
                (event, span) if event.is_node() => root = Some(self.node(event, span, 0)?),
                _ => {}
            }
        }
        let tab_lines = self.tabs.lines(self.text);
        Ok(Document { root: root.unwrap_or_default(), duplicates: self.duplicates, tab_lines })
    }

    fn bytes(&self, span: &Span) -> std::ops::Range<usize> {
        let range = span.byte_range().unwrap_or_default();
        range.start + self.offset..range.end + self.offset
    }

    fn charge(&mut self, node: &Node, span: &Span, depth: usize) -> Result<(), SyntaxError> {
        let (bytes, own_depth) = extent(node);
        self.copied += bytes;
        if self.copied > ALIAS_BUDGET || depth + own_depth > MAX_DEPTH {
            return Err(error(span, "aliases expand past the limit of 32 MiB or 64 levels"));
        }
        Ok(())
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(error(&span, "nested deeper than the limit of 64 levels"));
        }
        let mut node = Node { line: span.start.line(), span: self.bytes(&span), ..Node::default() };
        let anchor = event.anchor_id();
        let tag =
            event.tag().map(|tag| known_tag(tag).ok_or_else(|| error(&span, "an unknown `!` tag"))).transpose()?;
        match event {
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.remove(&anchor_id).ok_or_else(|| error(&span, "an alias of itself"))?;
                self.charge(&target, &span, depth)?;
                (node.value, node.style) = (target.value.clone(), Style::Alias);
                self.anchors.insert(anchor_id, target);
            }
            Event::Scalar { value, style, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                if !is_plain {
                    self.tabs.claim(node.span.clone());
                }
                node.value = match tag {
                    Some("str") => Value::Str(value.into_owned()),
                    None if !is_plain => Value::Str(value.into_owned()),
                    _ => scalar::resolve(&value).map_err(|reason| error(&span, reason))?,
                };
            }
            Event::SequenceStart { style, .. } => self.sequence(&mut node, style, depth)?,
            Event::MappingStart { style, .. } => self.mapping(&mut node, style, depth)?,
            _ => return Err(error(&span, "a value is missing")),
        }
        if let Some(anchor) = anchor {
            self.charge(&node, &span, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// A flow collection ends at its bracket; a block one has ended with its last child.
    fn close(&self, node: &mut Node, style: StructureStyle, end: &Span) {
        if style == StructureStyle::Flow {
            (node.style, node.span.end) = (Style::Flow, self.bytes(end).start + 1);
        }
    }

    fn sequence(&mut self, node: &mut Node, style: StructureStyle, depth: usize) -> Result<(), SyntaxError> {
        let mut items = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                self.close(node, style, &span);
                node.value = Value::List(items);
                return Ok(());
            }
            let item = self.node(event, span, depth + 1)?;
            node.span.end = item.span.end;
            items.push(item);
        }
    }

    fn mapping(&mut self, node: &mut Node, style: StructureStyle, depth: usize) -> Result<(), SyntaxError> {
        let (mut entries, mut merged) = (Vec::<Entry>::new(), Vec::new());
        let mut places = HashMap::new();
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                self.close(node, style, &span);
                break;
            }
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key = if is_merge { Node::default() } else { self.node(event, span, depth + 1)? };
            let name = key.text().ok_or_else(|| error(&span, "a key must be a plain name"))?.into_owned();
            self.path.push(name.clone());
            let (event, value_span) = self.next()?;
            let value = self.node(event, value_span, depth + 1)?;
            node.span.end = if value.span.is_empty() { key.span.end } else { value.span.end };
            if is_merge {
                let sources = merge_sources(value).ok_or_else(|| error(&span, "`<<` needs a map or a list of maps"))?;
                merged.splice(0..0, sources);
            } else if let Some(&place) = places.get(&name) {
                let earlier: &mut Entry = &mut entries[place];
                let duplicate = Duplicate { path: self.path.clone(), ignored_line: earlier.key.line, line: key.line };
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

fn known_tag(tag: &Tag) -> Option<&'static str> {
    let name = tag.suffix_in_namespace("tag:yaml.org,2002:")?;
    ["str", "int", "float", "bool", "null", "timestamp", "binary", "seq", "map", "set", "omap", "pairs"]
        .into_iter()
        .find(|known| *known == name)
}

/// The entries that `<<` brings, those that take precedence first.
fn merge_sources(value: Node) -> Option<Vec<Entry>> {
    let entries = |node: Node| if let Value::Map(entries) = node.value { Some(entries) } else { None };
    match value.value {
        Value::List(maps) => Some(maps.into_iter().map(entries).collect::<Option<Vec<_>>>()?.concat()),
        _ => entries(value),
    }
}
