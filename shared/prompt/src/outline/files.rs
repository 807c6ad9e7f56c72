//! Sees that a file's name heads a block, by the shape of the line and not by any agent's wording.

use super::Line;
use super::markup::{closing_tag, comment, is_fence, is_list_item, opening_tag};
use super::skills;
use std::collections::HashSet;

const EXTENSIONS: [&str; 5] = ["md", "mdc", "mdx", "txt", "rst"];
/// Of the files with no extension, such as `.cursorrules` and `.goosehints`.
const DOTFILE_ENDINGS: [&str; 2] = ["rules", "hints"];
/// A label has one of these, where nothing else sets it off from a sentence.
const LABEL_WORDS: [&str; 9] = [
    "instruction",
    "context",
    "content",
    "rule",
    "file",
    "from",
    "source",
    "memory",
    "guideline",
];
const MOST_WORDS: usize = 16;
/// With a path as long as Linux allows.
const MOST_BYTES: usize = 4500;

pub(super) struct Head<'a> {
    /// Without its folder, which differs from one checkout to the next.
    pub file: &'a str,
    /// What stands before the name. An agent heads all its files alike.
    lead: &'a str,
    /// A file's own text seldom has such a line, so it ends another file's block.
    is_certain: bool,
    tag: Option<&'a str>,
}

pub(crate) fn is_context_file(name: &str) -> bool {
    match name.rsplit_once('.') {
        Some(("", ending)) => DOTFILE_ENDINGS.iter().any(|known| ending.ends_with(known)),
        Some((_, extension)) => EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known)),
        None => false,
    }
}

/// The one path of a context file in a line, with what stands before and after it.
struct Mention<'a> {
    before: &'a str,
    path: &'a str,
    file: &'a str,
    after: &'a str,
}

fn only_mention(line: &str) -> Option<Mention<'_>> {
    let is_border = |c: char| c.is_whitespace() || "\"'`<>()[]*=,:：（）".contains(c);
    let mut found: Option<Mention> = None;
    let mut start = 0;
    for piece in line.split_inclusive(is_border) {
        let path = piece.trim_end_matches(is_border);
        let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
        if is_context_file(file) {
            if found.as_ref().is_some_and(|first| first.file != file) {
                return None;
            }
            let path_start = start_of_path(line, start, path);
            found.get_or_insert(Mention {
                before: &line[..path_start],
                path: &line[path_start..start + path.len()],
                file,
                after: &line[start + path.len()..],
            });
        }
        start += piece.len();
    }
    found
}

/// A folder's name may have spaces, and `last_word`, at `start`, is then only the end of the path.
fn start_of_path(line: &str, start: usize, last_word: &str) -> usize {
    if !last_word.contains('/') || last_word.starts_with(['/', '~', '.']) {
        return start;
    }
    match line[..start].rfind(" /") {
        Some(space) => space + 1,
        None if line.starts_with('/') => 0,
        None => start,
    }
}

pub(super) fn head<'a>(lines: &[Line<'a>], index: usize) -> Option<Head<'a>> {
    let mut line = lines[index].text.trim();
    let tag = opening_tag(line);
    if tag.is_some() {
        // The file's text may follow on the same line.
        line = line.split_inclusive('>').next()?;
    }
    if line.len() > MOST_BYTES || !line.contains('.') || is_list_item(line) {
        return None;
    }
    let mention = only_mention(line)?;
    let has_full_path = line.contains(" /") || line.contains("~/") || mention.path.starts_with('/');
    let is_head = tag.is_some()
        || line.split_whitespace().count() <= MOST_WORDS
            && is_label(&mention, has_full_path, lines, index);
    is_head.then_some(Head {
        file: mention.file,
        lead: mention.before,
        is_certain: tag.is_some() || has_full_path,
        tag,
    })
}

fn is_label(mention: &Mention, has_full_path: bool, lines: &[Line], index: usize) -> bool {
    let Mention { before, after, .. } = *mention;
    let words = format!("{before} {after}").to_lowercase();
    if is_end_mark(&words) {
        return false;
    }
    let ends_with_name = !after.contains(char::is_alphanumeric);
    if before.starts_with('#') {
        // "# AGENTS.md spec" within a prompt only talks of such files.
        return ends_with_name || has_full_path || index == 0;
    }
    if before.is_empty() && after.is_empty() {
        // Otherwise it is one line of a listing.
        let is_set_off = index == 0 || lines[index - 1].text.trim().is_empty();
        let is_fenced = lines.get(index + 1).is_some_and(|next| is_fence(next.text));
        return is_fenced || has_full_path && is_set_off;
    }
    let is_framed = [
        ("--", "--"),
        ("==", "=="),
        ("[", "]"),
        ("**", "**"),
        ("<!--", "-->"),
    ]
    .iter()
    .any(|(left, right)| before.starts_with(left) && after.trim_end_matches(':').ends_with(right));
    // A line of code can have such marks too.
    let is_framed = is_framed && !before.contains(['"', ',']);
    let has_colon =
        after.ends_with([':', '：']) || ends_with_name && before.trim_end().ends_with([':', '：']);
    let is_only_the_name = before.is_empty() && ends_with_name;
    let has_label_word = LABEL_WORDS.iter().any(|word| words.contains(word)) || !words.is_ascii();
    is_framed || has_colon && (is_only_the_name || has_label_word)
}

fn is_end_mark(lowercase: &str) -> bool {
    let mut words = lowercase.split(|c: char| !c.is_alphabetic());
    words.find(|word| !word.is_empty()) == Some("end")
}

/// The name of the tag or the comment that this line closes.
fn closed_by(line: &str) -> Option<&str> {
    if line.starts_with("</") {
        return closing_tag(line);
    }
    comment(line)?.strip_prefix('/')
}

impl Head<'_> {
    /// The index of the line after the block that this line heads.
    pub fn end(&self, lines: &[Line], index: usize) -> usize {
        if let Some(tag) = self.tag {
            return super::after_closing(tag, lines, index);
        }
        let mut opened = HashSet::new();
        for (next, line) in lines.iter().enumerate().skip(index + 1) {
            if line.text.contains(self.file) && is_end_mark(&line.text.to_lowercase()) {
                return next + 1;
            }
            let is_next_file = head(lines, next).is_some_and(|other| self.gives_way_to(&other));
            if is_next_file || skills::certainly_begins(lines, next) {
                return next;
            }
            opened.extend(opening_tag(line.text).or(comment(line.text)));
            // What was opened before the block lies around it.
            if let Some(name) = closed_by(line.text)
                && !opened.contains(name)
            {
                return next;
            }
        }
        lines.len()
    }

    /// A file's own title may be its name, or another's.
    fn gives_way_to(&self, other: &Head) -> bool {
        other.is_certain || !self.is_certain && other.lead == self.lead && other.file != self.file
    }
}
