//! Splits a system prompt into named parts that cover it exactly.

use std::collections::BTreeMap;
use std::ops::Range;

pub const SKILLS_INDEX: &str = "skills_index";
pub const MEMORY: &str = "memory";
pub const USER_PROFILE: &str = "user_profile";
/// Changes by a few bytes from day to day.
pub const DATE: &str = "date";
const INSTRUCTIONS: &str = "instructions";

/// The line above and below the title of a memory block.
pub const RULE: &str = "══════════════════════════════════════════════\n";
const DATE_LINE: &str = "Conversation started: ";

pub(crate) fn skills_index(text: &str) -> Option<Range<usize>> {
    const CLOSE: &str = "</available_skills>";
    let start = text.find("<available_skills>")?;
    Some(start..start + text[start..].find(CLOSE)? + CLOSE.len())
}

/// The bytes of each skill's entry in the index.
pub(crate) fn skill_lines(text: &str) -> impl Iterator<Item = (String, u64)> {
    let lines = text[skills_index(text).unwrap_or_default()].split_inclusive('\n');
    lines.filter_map(|line| {
        Some((
            line.strip_prefix("    - ")?
                .split(": ")
                .next()?
                .trim_end()
                .to_owned(),
            line.len() as u64,
        ))
    })
}

/// Parts with known borders. Their own headings are private, and never become names.
fn closed_parts(text: &str, own_texts: &BTreeMap<String, String>) -> Vec<(String, Range<usize>)> {
    let date = text.rfind(DATE_LINE);
    let [memory, user] =
        ["MEMORY", "USER PROFILE"].map(|title| text.find(&format!("{RULE}{title}")));
    let until_next = |start: usize| {
        let next = [memory, user, date]
            .into_iter()
            .flatten()
            .filter(|next| *next > start)
            .min();
        start..start + text[start..next.unwrap_or(text.len())].trim_end().len()
    };
    let mut parts = Vec::new();
    parts.extend(skills_index(text).map(|range| (SKILLS_INDEX.to_owned(), range)));
    parts.extend(memory.map(|start| (MEMORY.to_owned(), until_next(start))));
    parts.extend(user.map(|start| (USER_PROFILE.to_owned(), until_next(start))));
    parts.extend(date.map(|start| {
        (
            DATE.to_owned(),
            start..start + text[start..].lines().next().map_or(0, str::len),
        )
    }));
    if let Some(start) = text.find("# Project Context\n") {
        let file = text[start..]
            .lines()
            .find_map(|line| line.strip_prefix("## "))
            .unwrap_or("");
        parts.push((format!("context: {file}"), until_next(start)));
    }
    for (name, own) in own_texts.iter().filter(|(_, own)| !own.is_empty()) {
        parts.extend(
            text.find(own.as_str())
                .map(|start| (name.clone(), start..start + own.len())),
        );
    }
    parts.sort_by_key(|(_, range)| range.start);
    parts
}

/// Other text is named after the Markdown heading above it.
fn by_heading(text: &str, range: Range<usize>, parts: &mut Vec<(String, Range<usize>)>) {
    let mut start = range.start;
    for line in text[range.clone()].split_inclusive('\n') {
        let heading = line
            .strip_prefix("# ")
            .or_else(|| line.strip_prefix("## "))
            .map(str::trim);
        match (heading, parts.last_mut()) {
            (None, Some((_, open))) if start > range.start => open.end += line.len(),
            _ => {
                let name =
                    heading.map_or(INSTRUCTIONS.to_owned(), |title| format!("# {title:.60}"));
                parts.push((name, start..start + line.len()));
            }
        }
        start += line.len();
    }
}

pub(crate) fn split(
    text: &str,
    own_texts: &BTreeMap<String, String>,
) -> Vec<(String, Range<usize>)> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (name, range) in closed_parts(text, own_texts) {
        if range.end > done {
            by_heading(text, done..range.start.max(done), &mut parts);
            parts.push((name, range.start.max(done)..range.end));
            done = range.end;
        }
    }
    by_heading(text, done..text.len(), &mut parts);
    parts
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
        let parts = split(
            &text,
            &BTreeMap::from([("SOUL.md".to_owned(), "# Me\nkind".to_owned())]),
        );
        let names: Vec<_> = parts
            .iter()
            .map(|(name, _)| name.as_str())
            .filter(|name| *name != INSTRUCTIONS)
            .collect();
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
        assert_eq!(
            parts
                .iter()
                .map(|(_, range)| &text[range.clone()])
                .collect::<String>(),
            text
        );
        assert_eq!(
            skill_lines(&text).collect::<Vec<_>>(),
            [("a".to_owned(), 11)]
        );
    }
}
