//! Splits Hermes's system prompt into named parts that cover it exactly.

use crate::section::{
    DATE, INSTRUCTIONS, MEMORY, SKILLS_INDEX, Span, USER_PROFILE, context_key, heading_key,
};
use std::collections::BTreeMap;
use std::ops::Range;

/// The line above and below the title of a memory block.
pub const RULE: &str = "══════════════════════════════════════════════\n";
const DATE_LINE: &str = "Conversation started: ";
const CONTEXT_HEADING: &str = "# Project Context\n";
const INDEX_OPENING: &str = "<available_skills>";
const INDEX_CLOSING: &str = "</available_skills>";

/// For a saved or captured request. The user's SOUL.md may have replaced all that names Hermes.
pub(crate) fn is_of_hermes(text: &str) -> bool {
    let signs = ["Hermes", RULE, INDEX_OPENING];
    text.contains(&format!("\n{DATE_LINE}")) && signs.iter().any(|sign| text.contains(sign))
}

/// In order, without gap or overlap. A name may come more than once.
pub(crate) fn split(text: &str, own_texts: &BTreeMap<String, String>) -> Vec<Span> {
    let mut sections = Vec::new();
    let mut covered = 0;
    for mut known in known_sections(text, own_texts) {
        // One may lie within another, or begin in it.
        if known.range.end <= covered {
            continue;
        }
        known.range.start = known.range.start.max(covered);
        sections.extend(split_at_headings(text, covered..known.range.start));
        covered = known.range.end;
        sections.push(known);
    }
    sections.extend(split_at_headings(text, covered..text.len()));
    sections
}

/// The bytes of each skill's entry in the index, by its name.
pub(crate) fn skill_lines(text: &str) -> impl Iterator<Item = (String, u64)> {
    let index = match skills_index(text) {
        Some(range) => &text[range],
        None => "",
    };
    index.split_inclusive('\n').filter_map(skill_entry)
}

/// From `    - NAME: what it does`. A line that is indented less names a category.
fn skill_entry(line: &str) -> Option<(String, u64)> {
    let entry = line.strip_prefix("    - ")?;
    let name = entry.split(": ").next()?.trim_end();
    Some((name.to_owned(), line.len() as u64))
}

fn skills_index(text: &str) -> Option<Range<usize>> {
    let start = text.find(INDEX_OPENING)?;
    let length = text[start..].find(INDEX_CLOSING)? + INDEX_CLOSING.len();
    Some(start..start + length)
}

/// Sections with known borders, by their start. Their own headings are private, and never become
/// names.
fn known_sections(text: &str, own_texts: &BTreeMap<String, String>) -> Vec<Span> {
    let memory = text.find(&format!("{RULE}MEMORY"));
    let user_profile = text.find(&format!("{RULE}USER PROFILE"));
    let date = text.rfind(DATE_LINE);
    // Nothing marks the end of a block, so it reaches to the next of these.
    let borders = [memory, user_profile, date];

    let mut sections = Vec::new();
    if let Some(range) = skills_index(text) {
        sections.push(Span::new(SKILLS_INDEX, range));
    }
    if let Some(start) = memory {
        sections.push(Span::new(MEMORY, block(text, start, &borders)));
    }
    if let Some(start) = user_profile {
        sections.push(Span::new(USER_PROFILE, block(text, start, &borders)));
    }
    if let Some(start) = date {
        let line = text[start..].lines().next().unwrap_or(DATE_LINE);
        sections.push(Span::new(DATE, start..start + line.len()));
    }
    if let Some(start) = text.find(CONTEXT_HEADING) {
        let name = context_key(first_context_file(&text[start..]));
        sections.push(Span::new(&name, block(text, start, &borders)));
    }
    for (name, own_text) in own_texts {
        if !own_text.is_empty()
            && let Some(start) = text.find(own_text)
        {
            sections.push(Span::new(name, start..start + own_text.len()));
        }
    }
    sections.sort_by_key(|section| section.range.start);
    sections
}

/// From `start` to the next border or the end of the text, without the blank lines before that.
fn block(text: &str, start: usize, borders: &[Option<usize>]) -> Range<usize> {
    let mut end = text.len();
    for &border in borders.iter().flatten() {
        if border > start {
            end = end.min(border);
        }
    }
    start..start + text[start..end].trim_end().len()
}

fn first_context_file(context: &str) -> &str {
    let file = context.lines().find_map(|line| line.strip_prefix("## "));
    file.unwrap_or("")
}

/// Names each part of the range after the Markdown heading above it.
fn split_at_headings(text: &str, range: Range<usize>) -> Vec<Span> {
    let mut sections = Vec::new();
    let mut start = range.start;
    for line in text[range].split_inclusive('\n') {
        let end = start + line.len();
        if let Some(title) = line.strip_prefix("# ").or(line.strip_prefix("## ")) {
            sections.push(Span::new(&heading_key(title), start..end));
        } else if let Some(current) = sections.last_mut() {
            current.range.end = end;
        } else {
            sections.push(Span::new(INSTRUCTIONS, start..end));
        }
        start = end;
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_text_gives_no_names_and_no_byte_is_lost() {
        let text = format!(
            "# Me\nkind\n\n# Rules\nfew\n<available_skills>\n    - a: b\n</available_skills>\n\n\
             # Project Context\n\n## AGENTS.md\n# Plan\n\n{RULE}MEMORY\n# PIN 1234\n\n{DATE_LINE}today\nModel: m"
        );
        let own_texts = BTreeMap::from([("SOUL.md".to_owned(), "# Me\nkind".to_owned())]);
        let mut names = Vec::new();
        let mut rejoined = String::new();
        for section in split(&text, &own_texts) {
            rejoined += &text[section.range];
            if section.name != INSTRUCTIONS {
                names.push(section.name);
            }
        }
        assert_eq!(
            names,
            [
                "SOUL.md",
                "# Rules",
                SKILLS_INDEX,
                "context: AGENTS.md",
                MEMORY,
                DATE
            ]
        );
        assert_eq!(rejoined, text);
        assert_eq!(
            skill_lines(&text).collect::<Vec<_>>(),
            [("a".to_owned(), 11)]
        );
    }
}
