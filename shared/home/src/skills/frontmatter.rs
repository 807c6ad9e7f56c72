//! The YAML at the top of a SKILL.md.

use lean_config::{Document, Entry, Node, Value};

pub(super) struct Frontmatter<'a> {
    pub fields: Node,
    /// The YAML is invalid, so Hermes took each line as a pair of strings.
    pub is_fallback: bool,
    pub body: &'a str,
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
    text.match_indices("\n---").find_map(|(at, _)| {
        let rest = &text[at + 4..];
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        Some((&text[..at], &rest[blank.rfind('\n')? + 1..]))
    })
}

fn pairs(yaml: &str) -> Node {
    let string = |text: &str| Node::from(Value::Str(text.trim().to_owned()));
    // Reversed, because the last of a repeated key wins and lookups take the first.
    let lines = yaml.lines().rev().filter_map(|line| line.split_once(':'));
    Value::Map(
        lines
            .map(|(key, value)| Entry {
                key: string(key),
                value: string(value),
            })
            .collect(),
    )
    .into()
}
