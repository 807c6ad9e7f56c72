//! The text that is being edited: places in it, and the splices that are planned for it.

use crate::{Entry, Node};
use std::ops::Range;

struct Splice {
    old: Range<usize>,
    new: String,
}

/// All places are those of the original text, since no splice is made before [`Source::finish`].
pub(super) struct Source<'a> {
    pub text: &'a str,
    newline: &'static str,
    splices: Vec<Splice>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let newline = match text.split_once('\n') {
            Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
            _ => "\n",
        };
        Self {
            text,
            newline,
            splices: Vec::new(),
        }
    }

    pub fn line_start(&self, at: usize) -> usize {
        let before = &self.text[..at];
        match before.rfind('\n') {
            Some(newline) => newline + 1,
            // The first line starts behind the byte order mark.
            None => before.len() - before.trim_start_matches('\u{feff}').len(),
        }
    }

    /// Where the line's own text ends, before its line break.
    pub fn line_end(&self, at: usize) -> usize {
        match self.text[at..].find(['\r', '\n']) {
            Some(length) => at + length,
            None => self.text.len(),
        }
    }

    /// Where the line break starts that ends right at `at`, if one does.
    pub fn line_break_before(&self, at: usize) -> Option<usize> {
        let before = self.text[..at].strip_suffix('\n')?;
        Some(before.trim_end_matches('\r').len())
    }

    /// A block scalar's span runs on over the blank lines after it.
    pub fn end_of(&self, node: &Node) -> usize {
        self.text[..node.span.end]
            .trim_end_matches([' ', '\r', '\n'])
            .len()
    }

    /// The spaces with which the line starts.
    pub fn indent_at(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    pub fn after_colon(&self, entry: &Entry) -> Option<usize> {
        let rest = self.text[entry.key.span.end..]
            .trim_start()
            .strip_prefix(':')?;
        Some(self.text.len() - rest.len())
    }

    pub fn replace(&mut self, old: Range<usize>, new: String) {
        self.splices.push(Splice { old, new });
    }

    pub fn remove(&mut self, old: Range<usize>) {
        self.replace(old, String::new());
    }

    pub fn insert(&mut self, at: usize, new: String) {
        self.replace(at..at, new);
    }

    /// Below the line that `at` is in.
    pub fn insert_lines_after(&mut self, at: usize, lines: &[String]) {
        let mut new = String::new();
        for line in lines {
            new += self.newline;
            new += line;
        }
        self.insert(self.line_end(at), new);
    }

    /// A text that did not end in a line break does not gain one.
    pub fn append_lines(&mut self, lines: &[String]) {
        let end = self.text.len();
        if self.line_start(end) == end {
            self.insert(end, lines.join(self.newline) + self.newline);
        } else {
            self.insert_lines_after(end, lines);
        }
    }

    /// The text with all splices made. They may overlap, as when two removals take the same comma.
    pub fn finish(mut self) -> Option<String> {
        self.splices
            .sort_by_key(|splice| (splice.old.start, splice.old.end));
        let mut result = String::new();
        let mut done = 0;
        for splice in &self.splices {
            if splice.old.start > done {
                result += self.text.get(done..splice.old.start)?;
            }
            result += &splice.new;
            done = done.max(splice.old.end);
        }
        Some(result + self.text.get(done..)?)
    }
}
