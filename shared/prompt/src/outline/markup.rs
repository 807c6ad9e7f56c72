//! What a single line can be: a tag, or a title.

/// The name of the tag that the line opens with.
pub(super) fn opening_tag(line: &str) -> Option<&str> {
    let inner = line.trim_start().strip_prefix('<')?;
    let end = inner.find(|c: char| !c.is_alphanumeric() && !"_-.:".contains(c))?;
    let is_tag = inner.starts_with(|c: char| c.is_alphabetic())
        && inner[end..].starts_with(['>', ' '])
        && inner.contains('>');
    is_tag.then_some(&inner[..end])
}

/// The name of the tag that the line closes at its end.
pub(super) fn closing_tag(line: &str) -> Option<&str> {
    let (_, inner) = line.trim_end().strip_suffix('>')?.rsplit_once("</")?;
    inner.split(' ').next()
}

/// An opening tag with no text after it.
pub(super) fn is_tag_alone(line: &str) -> bool {
    opening_tag(line).is_some() && line.find('>') == Some(line.trim_end().len() - 1)
}

/// Of `<!-- name -->`, or with a slash before it, of its end.
pub(super) fn comment(line: &str) -> Option<&str> {
    Some(
        line.trim()
            .strip_prefix("<!--")?
            .strip_suffix("-->")?
            .trim(),
    )
}

pub(super) fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

pub(super) fn is_list_item(line: &str) -> bool {
    let unnumbered = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", ". "]
        .iter()
        .any(|mark| unnumbered.starts_with(mark))
}

/// The title of a Markdown heading of the first or second level.
pub(super) fn heading(line: &str) -> Option<&str> {
    line.strip_prefix("# ").or(line.strip_prefix("## "))
}

/// For a text that has no such headings: a lower one, or a short line in bold, in capitals or with
/// a colon.
pub(super) fn lesser_title(line: &str) -> Option<&str> {
    const MOST_CHARACTERS: usize = 60;
    let line = line.trim_end();
    let title = line.trim_matches(['#', '*', ' ', ':', '：', '【', '】']);
    let is_marked = line.starts_with("###")
        || line.starts_with("**") && line.trim_end_matches(':').ends_with("**")
        || line.ends_with([':', '：', '】'])
        || title.contains(char::is_uppercase)
            && !title.contains(char::is_lowercase)
            && title.is_ascii();
    let is_title = is_marked
        && title.starts_with(char::is_alphabetic)
        && !line.starts_with(' ')
        && title.chars().count() <= MOST_CHARACTERS;
    is_title.then_some(title)
}
