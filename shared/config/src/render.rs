//! Writes new values as YAML.

use crate::scalar;
use serde_json::Value;

/// A list longer than this is written one entry to a line.
const FLOW_WIDTH: usize = 60;

/// Quoted wherever YAML 1.1 could read anything but this string.
pub(crate) fn name(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && !["y", "n", "Y", "N"].contains(&text)
        && matches!(scalar::resolve(text), Ok(crate::Value::Str(_)));
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}".contains(c) => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    if is_plain {
        text.to_owned()
    } else {
        format!("\"{}\"", text.chars().map(escaped).collect::<String>())
    }
}

pub(crate) fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => name(text),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(flow).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => {
            let pairs: Vec<_> = fields
                .iter()
                .map(|(key, field)| format!("{}: {}", name(key), flow(field)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

/// The lines below a key, unless the value reads better on the key's own line.
pub(crate) fn block(value: &Value, indent: &str) -> Option<Vec<String>> {
    match value {
        Value::Object(fields) if !fields.is_empty() => Some(
            fields
                .iter()
                .flat_map(|(key, field)| entry(key, field, indent))
                .collect(),
        ),
        Value::Array(items) if flow(value).len() > FLOW_WIDTH => Some(
            items
                .iter()
                .map(|item| format!("{indent}- {}", flow(item)))
                .collect(),
        ),
        _ => None,
    }
}

pub(crate) fn entry(key: &str, value: &Value, indent: &str) -> Vec<String> {
    match block(value, &format!("{indent}  ")) {
        Some(lines) => [vec![format!("{indent}{}:", name(key))], lines].concat(),
        None => vec![format!("{indent}{}: {}", name(key), flow(value))],
    }
}
