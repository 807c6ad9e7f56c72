//! Sets one value by splicing the text, so that every other byte stays.

use crate::{Document, Entry, Node, Style, render};
use serde_json::Value;
use std::ops::Range;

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
    pub fn to_type(&self) -> String {
        let whole = render::flow(&nested(&self.path, &self.value));
        whole[1..whole.len() - 1].to_owned()
    }

    /// The edited text. It has been parsed again, and differs from the old one in this value alone.
    pub fn apply(&self, text: &str) -> Result<String, Refusal> {
        let parse = |text: &str| {
            Document::parse(text)
                .map(|document| document.root)
                .map_err(|_| Refusal::Unsafe)
        };
        let (mut text, mut root) = (text.to_owned(), parse(text)?);
        let mut expected = root.to_json();
        let mut slot = &mut expected;
        for key in &self.path {
            slot = if slot.is_object() || slot.is_null() {
                &mut slot[key]
            } else {
                return Err(Refusal::Unsafe);
            };
        }
        *slot = self.value.clone();
        // A list takes two rounds: new entries go in before old ones go out, so that it is never empty in between.
        for _ in 0..2 {
            if root.at(&self.path).to_json() != self.value {
                text = Source::new(&text).edited(&root, self)?;
                root = parse(&text)?;
            }
        }
        match root.to_json() == expected {
            true => Ok(text),
            false if root.at(&self.path).to_json() == self.value && text.contains('*') => {
                Err(Refusal::Shared)
            }
            false => Err(Refusal::Unsafe),
        }
    }
}

fn nested(path: &[String], value: &Value) -> Value {
    path.iter().rev().fold(value.clone(), |inner, key| {
        Value::from_iter([(key.clone(), inner)])
    })
}

struct Source<'a> {
    text: &'a str,
    newline: &'static str,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        let is_crlf = text
            .split_once('\n')
            .is_some_and(|(first, _)| first.ends_with('\r'));
        Self {
            text,
            newline: if is_crlf { "\r\n" } else { "\n" },
            splices: Vec::new(),
        }
    }

    fn edited(mut self, root: &Node, edit: &Edit) -> Result<String, Refusal> {
        let (mut holder, mut path): (Option<&Entry>, _) = (None, &edit.path[..]);
        while let Some(entry) = path
            .first()
            .and_then(|key| holder.map_or(root, |entry| &entry.value).entry(key))
        {
            if entry.value.style == Style::Alias {
                return Err(Refusal::Shared);
            }
            (holder, path) = (Some(entry), &path[1..]);
        }
        let (node, value) = (
            holder.map_or(root, |entry| &entry.value),
            nested(path, &edit.value),
        );
        match (holder, node.list(), value.as_array()) {
            _ if !path.is_empty() && (node.is_map() || holder.is_none()) => {
                self.add_key(node, &path[0], &value[&path[0]], holder)
            }
            (Some(entry), Some(items @ [_, ..]), Some(wanted)) => self
                .change_list(entry, items, wanted)
                .ok_or(Refusal::Unsafe)?,
            (Some(entry), ..) => {
                let in_flow = (0..edit.path.len() - path.len())
                    .any(|depth| root.at(&edit.path[..depth]).style == Style::Flow);
                self.replace(entry, &value, in_flow)
                    .ok_or(Refusal::Unsafe)?;
            }
            (None, ..) => return Err(Refusal::Unsafe),
        }
        self.splices
            .sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut done) = (String::new(), 0);
        for (range, new) in &self.splices {
            result += self
                .text
                .get(done..range.start.max(done))
                .ok_or(Refusal::Unsafe)?;
            result += new;
            done = done.max(range.end);
        }
        Ok(result + &self.text[done..])
    }

    fn line_start(&self, at: usize) -> usize {
        let after_bom = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..at]
            .rfind('\n')
            .map_or(after_bom.min(at), |newline| newline + 1)
    }

    /// Where the line's own text ends, before its line break.
    fn line_end(&self, at: usize) -> usize {
        self.text[at..]
            .find(['\r', '\n'])
            .map_or(self.text.len(), |length| at + length)
    }

    /// A block scalar's span runs on over the blank lines after it.
    fn end_of(&self, node: &Node) -> usize {
        self.text[..node.span.end]
            .trim_end_matches([' ', '\r', '\n'])
            .len()
    }

    fn indent_of(&self, at: usize) -> String {
        " ".repeat(
            self.text[self.line_start(at)..]
                .chars()
                .take_while(|c| *c == ' ')
                .count(),
        )
    }

    fn after_colon(&self, entry: &Entry) -> Option<usize> {
        let rest = self.text[entry.key.span.end..].trim_start();
        rest.starts_with(':')
            .then(|| self.text.len() - rest.len() + 1)
    }

    fn insert(&mut self, at: usize, text: String) {
        self.splices.push((at..at, text));
    }

    fn insert_lines_after(&mut self, at: usize, lines: &[String]) {
        self.insert(
            self.line_end(at),
            lines.iter().flat_map(|line| [self.newline, line]).collect(),
        );
    }

    fn add_key(&mut self, map: &Node, key: &str, value: &Value, holder: Option<&Entry>) {
        if map.style == Style::Flow {
            let separator = if map.entries().is_empty() { "" } else { ", " };
            let pair = format!("{}: {}", render::name(key), render::flow(value));
            let before_brace = self.text[..map.span.end - 1].trim_end();
            match before_brace.ends_with(',') || self.text[map.span.clone()].contains('#') {
                true => self.insert(map.span.start + 1, pair + separator),
                false => self.insert(before_brace.len(), format!("{separator}{pair}")),
            }
            return;
        }
        let own = map
            .entries()
            .iter()
            .find(|entry| entry.key.span.start >= map.span.start);
        let indent = map
            .is_map()
            .then(|| self.indent_of(own.map_or(map.span.start, |entry| entry.key.span.start)));
        let lines = render::entry(key, value, &indent.unwrap_or_default());
        if holder.is_some() {
            self.insert_lines_after(self.end_of(map), &lines);
        } else if self.line_start(self.text.len()) == self.text.len() {
            self.insert(
                self.text.len(),
                lines.iter().flat_map(|line| [line, self.newline]).collect(),
            );
        } else {
            self.insert_lines_after(self.text.len(), &lines);
        }
    }

    fn replace(&mut self, entry: &Entry, value: &Value, in_flow: bool) -> Option<()> {
        let (colon, old) = (self.after_colon(entry)?, &entry.value);
        let is_omitted = old.is_null() && !self.text[old.span.clone()].starts_with(['~', 'n', 'N']);
        let written = colon..if is_omitted {
            colon
        } else {
            self.end_of(old).max(colon)
        };
        let lines = render::block(
            value,
            &format!("{}  ", self.indent_of(entry.key.span.start)),
        )
        .filter(|_| !in_flow);
        let is_block = old.style == Style::Block && old.text().is_none()
            || self.text[colon..].trim_start().starts_with(['|', '>']);
        match lines {
            Some(lines) => {
                self.insert_lines_after(written.end, &lines);
                self.splices.push((written, String::new()));
            }
            None if is_omitted || is_block => self
                .splices
                .push((written, format!(" {}", render::flow(value)))),
            None => self.splices.push((old.span.clone(), render::flow(value))),
        }
        Some(())
    }

    /// Entries that stay keep their spelling and comments. New ones go at the end.
    fn change_list(&mut self, entry: &Entry, items: &[Node], wanted: &[Value]) -> Option<()> {
        let mut rest = wanted.iter().peekable();
        let stays: Vec<bool> = items
            .iter()
            .map(|item| rest.next_if(|next| **next == item.to_json()).is_some())
            .collect();
        let added: Vec<_> = rest.map(render::flow).collect();
        let last = items.last()?;
        match (entry.value.style == Style::Flow, added.is_empty()) {
            (true, false) => self.insert(
                last.span.end,
                added.iter().flat_map(|item| [", ", item]).collect(),
            ),
            (true, true) => self.remove_flow(items, &stays),
            (false, false) => {
                let dash = self.dash(&items[0])?;
                let lines: Vec<_> = added
                    .iter()
                    .map(|item| format!("{}- {item}", self.indent_of(dash)))
                    .collect();
                self.insert_lines_after(self.end_of(last), &lines);
            }
            (false, true) => {
                if wanted.is_empty() {
                    self.insert(self.after_colon(entry)?, " []".to_owned());
                }
                for (item, _) in items.iter().zip(&stays).filter(|(_, stays)| !**stays) {
                    self.remove_block(item)?;
                }
            }
        }
        Some(())
    }

    fn dash(&self, item: &Node) -> Option<usize> {
        let start = self.line_start(item.span.start);
        let dash = start + self.indent_of(start).len();
        self.text[dash..].starts_with('-').then_some(dash)
    }

    /// A line that carries a comment is commented out, so that the user's words stay and still make sense.
    fn remove_block(&mut self, item: &Node) -> Option<()> {
        let dash = self.dash(item)?;
        let last = self.end_of(item).max(dash);
        let (start, end) = (self.line_start(dash), self.line_end(last));
        if self.text[last..end].contains('#') && self.line_end(dash) == end {
            self.insert(dash, "# ".to_owned());
        } else {
            let previous_break = self.text[..start]
                .strip_suffix('\n')
                .map(|text| text.trim_end_matches('\r').len())?;
            self.splices.push((previous_break..end, String::new()));
        }
        Some(())
    }

    /// Each entry goes with the comma after it, or, once no kept entry follows, with the one before.
    fn remove_flow(&mut self, items: &[Node], stays: &[bool]) {
        let last_kept = stays.iter().rposition(|stays| *stays);
        for (index, item) in items.iter().enumerate().filter(|(index, _)| !stays[*index]) {
            let mut range = item.span.clone();
            let after = self.text[range.end..].trim_start_matches(' ');
            let before = self.text[..range.start].trim_end_matches(' ');
            if last_kept.is_some_and(|kept| kept < index) && before.ends_with(',') {
                range.start = before.len() - 1;
            } else if let Some(rest) = after.strip_prefix(',') {
                let next = rest.trim_start_matches(' ');
                range.end = self.text.len()
                    - if next.starts_with('#') {
                        rest.len()
                    } else {
                        next.len()
                    };
            }
            if before.ends_with('\n') && self.line_end(range.end) == range.end {
                range.start = before[..before.len() - 1].trim_end_matches('\r').len();
            }
            self.splices.push((range, String::new()));
        }
    }
}
