//! Finds a list of skills, and the skills in it.

use super::Line;
use super::markup::{is_list_item, opening_tag};

/// Between the list's title and its first item.
const MOST_LINES_OF_INTRODUCTION: usize = 4;
const MOST_TITLE_BYTES: usize = 120;

/// Such as `<available_skills>`, and not in the middle of a sentence.
fn is_opening_tag(line: &str) -> bool {
    let is_about_skills =
        opening_tag(line).is_some_and(|tag| tag.to_lowercase().contains("skills"));
    is_about_skills && line.trim_end().ends_with('>')
}

/// Whether a list begins here that no context file would have, so that it ends one.
pub(super) fn certainly_begins(lines: &[Line], index: usize) -> bool {
    is_opening_tag(lines[index].text) || begins_with_skill_files(&lines[index..])
}

fn begins_with_skill_files(lines: &[Line]) -> bool {
    let is_entry = |line: &Line| is_list_item(line.text) && line.text.contains("SKILL.md");
    matches!(lines, [first, second, ..] if is_entry(first) && is_entry(second))
}

/// The index of the line after the items that begin at `first`.
fn end_of_items(lines: &[Line], first: usize) -> usize {
    let items = lines[first..]
        .iter()
        .take_while(|line| is_list_item(line.text) || line.text.starts_with(char::is_whitespace));
    first + items.count()
}

/// If this line begins a list of skills, the index of the line after that.
pub(super) fn end_of_list(lines: &[Line], index: usize) -> Option<usize> {
    let line = lines[index].text.trim();
    if is_opening_tag(line) {
        return Some(super::after_closing(opening_tag(line)?, lines, index));
    }
    if begins_with_skill_files(&lines[index..]) {
        return Some(end_of_items(lines, index));
    }
    let is_title = line.starts_with('#') || line.ends_with([':', '：']);
    if !is_title || line.len() > MOST_TITLE_BYTES || is_list_item(line) {
        return None;
    }
    let title = line.trim_matches(['#', ' ', ':', '：']).to_lowercase();
    let offers_skills = title.contains("skills") && title.contains("available");
    if !offers_skills && title != "skills" && !title.contains("可用技能") {
        return None;
    }
    let mut following = lines[index + 1..].iter().take(MOST_LINES_OF_INTRODUCTION);
    let first = index + 1 + following.position(|line| is_list_item(line.text))?;
    Some(end_of_items(lines, first))
}

/// Each skill's name with its entry, which reaches to the next name.
pub(crate) fn entries(list: &str) -> Vec<(&str, &str)> {
    let is_tagged = list.contains("<name>") || list.contains("<skill ");
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in list.split_inclusive('\n') {
        let name = if is_tagged {
            tagged_name(line, &list[offset..])
        } else {
            listed_name(line)
        };
        if let Some(name) = name {
            starts.push((name, offset));
        }
        offset += line.len();
    }
    let mut entries = Vec::new();
    for (index, &(name, start)) in starts.iter().enumerate() {
        let end = starts.get(index + 1).map_or(list.len(), |(_, next)| *next);
        entries.push((name, &list[start..end]));
    }
    entries
}

/// `rest` begins with the line, since the name may stand on the next.
fn tagged_name<'a>(line: &str, rest: &'a str) -> Option<&'a str> {
    let mark = ["<name>", " name=\""]
        .into_iter()
        .find(|mark| line.contains(mark))?;
    let (_, name) = rest.split_once(mark)?;
    Some(name.split(['<', '"']).next()?.trim())
}

/// From `- NAME: what it does`, or with a dash after the name.
fn listed_name(line: &str) -> Option<&str> {
    let entry = line.trim_start().strip_prefix(['-', '*'])?;
    let mut words = entry.split_whitespace();
    let first = words.next()?;
    let is_named = first.trim_end_matches('*').ends_with(':')
        || words
            .next()
            .is_some_and(|next| ["—", "–", "-"].contains(&next));
    is_named.then(|| first.trim_matches(['*', '`', ':']))
}
