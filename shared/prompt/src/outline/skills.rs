//! Finds a list of skills, and the skills in it.

use super::Line;
use super::markup::{is_list_item, opening_tag};

/// Between the list's title and its first item.
const MOST_LINES_OF_INTRODUCTION: usize = 4;
const MOST_TITLE_BYTES: usize = 120;

/// Such as `<available_skills>`, and not in the middle of a sentence.
pub(super) fn is_opening_tag(line: &str) -> bool {
    let is_about_skills =
        opening_tag(line).is_some_and(|tag| tag.to_lowercase().contains("skills"));
    is_about_skills && line.trim_end().ends_with('>')
}

/// If this line begins a list of skills, the index of the line after that.
pub(super) fn end_of_list(lines: &[Line], index: usize) -> Option<usize> {
    let line = lines[index].text.trim();
    if is_opening_tag(line) {
        return Some(super::after_closing(opening_tag(line)?, lines, index));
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
    let items = lines[first..]
        .iter()
        .take_while(|line| is_list_item(line.text) || line.text.starts_with(char::is_whitespace));
    Some(first + items.count())
}

/// Each skill's name with its entry, which reaches to the next name.
pub(crate) fn entries(list: &str) -> Vec<(&str, &str)> {
    let is_tagged = list.contains("<name>") || list.contains("<skill ");
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in list.split_inclusive('\n') {
        let name = if is_tagged {
            tagged_name(line)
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

fn tagged_name(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<name>").or(line.split_once(" name=\""))?;
    rest.split(['<', '"']).next()
}

/// From `- NAME: what it does`.
fn listed_name(line: &str) -> Option<&str> {
    let (name, _) = line
        .trim_start()
        .strip_prefix(['-', '*'])?
        .split_once(": ")?;
    let name = name.trim_matches([' ', '*', '`']);
    (!name.contains(' ')).then_some(name)
}
