//! The YAML at the top of a SKILL.md.

use lean_config::{Document, Entry, Node, Value};

pub(super) struct Frontmatter<'a> {
    pub fields: Node,
    /// The YAML is invalid, so Hermes took each line as a pair of strings.
    pub is_fallback: bool,
    pub body: &'a str,
}

impl Frontmatter<'_> {
    pub fn description(&self) -> String {
        let node = self.fields.get("description");
        if !node.is_truthy() {
            return String::new();
        }
        node.python_str()
            .trim()
            .trim_matches(['\'', '"'])
            .to_owned()
    }
}

/// `text` has LF line ends.
pub(super) fn parse(text: &str) -> Frontmatter<'_> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let Some((yaml, body)) = text.strip_prefix("---").and_then(split) else {
        return Frontmatter {
            fields: Node::default(),
            is_fallback: false,
            body: text,
        };
    };
    match Document::parse(yaml) {
        Ok(document) => Frontmatter {
            fields: document.root,
            is_fallback: false,
            body,
        },
        Err(_) => Frontmatter {
            fields: pairs(yaml),
            is_fallback: true,
            body,
        },
    }
}

/// At the first `---` that has only white space, with a line break in it, after it.
fn split(text: &str) -> Option<(&str, &str)> {
    for (at, fence) in text.match_indices("\n---") {
        let rest = &text[at + fence.len()..];
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        if let Some(line_break) = blank.rfind('\n') {
            return Some((&text[..at], &rest[line_break + 1..]));
        }
    }
    None
}

fn pairs(yaml: &str) -> Node {
    let mut entries = Vec::new();
    // Reversed, because the last of a repeated key wins and lookups take the first.
    for line in yaml.lines().rev() {
        if let Some((key, value)) = line.split_once(':') {
            entries.push(Entry {
                key: string(key),
                value: string(value),
            });
        }
    }
    Value::Map(entries).into()
}

fn string(text: &str) -> Node {
    Value::Str(text.trim().to_owned()).into()
}
