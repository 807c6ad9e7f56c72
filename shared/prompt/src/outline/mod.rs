//! Splits any agent's prompt into named parts that cover it exactly: context files, the list of
//! skills, and what stands under each title or tag.

mod files;
mod markup;
mod skills;

pub(crate) use files::is_context_file;
pub(crate) use skills::entries as skill_entries;

use crate::request::Piece;
use crate::section::{INSTRUCTIONS, SKILLS_INDEX, Span, USER_CONTEXT, context_key, heading_key};
use markup::{closing_tag, heading, is_fence, is_tag_alone, lesser_title, opening_tag};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Line<'a> {
    /// With its line break.
    text: &'a str,
    start: usize,
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

fn lines_of(text: &str, range: Range<usize>) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = range.start;
    for text in text[range].split_inclusive('\n') {
        lines.push(Line { text, start });
        start += text.len();
    }
    lines
}

/// The index of the line after the one that closes the tag, or else the end.
fn after_closing(tag: &str, lines: &[Line], index: usize) -> usize {
    let closing = format!("</{tag}>");
    let length = lines[index..]
        .iter()
        .position(|line| line.text.contains(&closing));
    length.map_or(lines.len(), |length| index + length + 1)
}

/// Lines that are one part, whatever headings they have.
struct Block {
    name: String,
    /// The index of the line after it.
    end: usize,
}

/// `quoted` are the places of files whose whole text was found.
fn block_at(lines: &[Line], index: usize, quoted: &[Span]) -> Option<Block> {
    let after = |span: &Span| lines.partition_point(|line| line.start < span.range.end);
    if let Some(head) = files::head(lines, index) {
        let name = context_key(head.file);
        let mut end = head.end(lines, index);
        // Where nothing marks the end of a file, its own text does.
        if let Some(whole) = quoted.iter().find(|whole| whole.name == name)
            && (lines[index].start..lines[end - 1].end()).contains(&whole.range.start)
        {
            end = after(whole);
        }
        return Some(Block { name, end });
    }
    let line = lines[index].start..lines[index].end();
    if let Some(whole) = quoted
        .iter()
        .find(|whole| line.contains(&whole.range.start))
    {
        return Some(Block {
            name: whole.name.clone(),
            end: after(whole),
        });
    }
    Some(Block {
        end: skills::end_of_list(lines, index)?,
        name: SKILLS_INDEX.to_owned(),
    })
}

/// `own_texts` are the files that may be in the prompt, by the keys of their sections.
pub(crate) fn split(
    text: &str,
    pieces: &[Piece],
    own_texts: &BTreeMap<String, String>,
) -> Vec<Span> {
    let mut quoted = Vec::new();
    for (name, own_text) in own_texts {
        if let Some(start) = text.find(own_text) {
            quoted.push(Span::new(name, start..start + own_text.len()));
        }
    }
    let mut spans = Vec::new();
    for piece in pieces {
        let lines = lines_of(text, piece.range.clone());
        let mut titles = Titles::new(piece, &lines);
        let mut index = 0;
        while index < lines.len() {
            let start = lines[index].start;
            if let Some(Block { name, end }) = block_at(&lines, index, &quoted) {
                spans.push(Span::new(&name, start..lines[end - 1].end()));
                index = end;
            } else {
                let name = titles.of_next(lines[index].text, index == 0);
                spans.push(Span::new(&name, start..lines[index].end()));
                index += 1;
            }
        }
    }
    spans
}

/// In a user's message, where what is marked as context ends. The rest may be the user's words.
pub(crate) fn end_of_context(text: &str) -> usize {
    if !text.trim_start().starts_with('<') {
        return end_of_blocks(text);
    }
    if text.trim_end().ends_with('>') {
        return text.len();
    }
    let lines = lines_of(text, 0..text.len());
    let last_closing = lines.iter().rfind(|line| closing_tag(line.text).is_some());
    end_of_blocks(text).max(last_closing.map_or(0, Line::end))
}

/// Where the last context file or list of skills ends.
pub(crate) fn end_of_blocks(text: &str) -> usize {
    let lines = lines_of(text, 0..text.len());
    let mut end = 0;
    let mut index = 0;
    while index < lines.len() {
        if let Some(block) = block_at(&lines, index, &[]) {
            index = block.end;
            end = lines[index - 1].end();
        } else {
            index += 1;
        }
    }
    end
}

/// Follows a text line by line, and knows under which title or tag each stands.
struct Titles<'a> {
    current: String,
    /// Each open tag, with the title that it has interrupted.
    open: Vec<(&'a str, String)>,
    has_headings: bool,
    is_in_fence: bool,
}

impl<'a> Titles<'a> {
    fn new(piece: &Piece, lines: &[Line]) -> Self {
        let untitled = if piece.is_from_user {
            USER_CONTEXT
        } else {
            INSTRUCTIONS
        };
        let is_marked = |line: &Line| heading(line.text).is_some() || is_tag_alone(line.text);
        Self {
            current: untitled.to_owned(),
            open: Vec::new(),
            has_headings: lines.iter().any(is_marked),
            is_in_fence: false,
        }
    }

    fn of_next(&mut self, line: &'a str, is_first: bool) -> String {
        self.is_in_fence ^= is_fence(line);
        if self.is_in_fence {
            return self.current.clone();
        }
        if let Some(tag) = opening_tag(line)
            && (is_tag_alone(line) || is_first)
            && !line.starts_with(' ')
        {
            let outer = std::mem::replace(&mut self.current, heading_key(&format!("<{tag}>")));
            self.open.push((tag, outer));
        } else if let Some(title) = heading(line) {
            self.current = heading_key(title);
        } else if !self.has_headings
            && let Some(title) = lesser_title(line)
        {
            self.current = heading_key(title);
        }
        let name = self.current.clone();
        if let Some((_, outer)) = self.open.pop_if(|(tag, _)| closing_tag(line) == Some(tag)) {
            self.current = outer;
        }
        name
    }
}
