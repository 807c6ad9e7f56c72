//! Writes new values as YAML.

use crate::scalar;
use serde_json::Value;

/// A list longer than this is written one entry to a line.
const FLOW_WIDTH: usize = 60;
const INDENT: &str = "  ";

/// Quoted wherever YAML 1.1 could read anything but this string.
fn string(text: &str) -> String {
    if can_be_plain(text) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '\\') {
            quoted.push('\\');
            quoted.push(character);
        } else if character.is_control()
            || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
        {
            quoted += &format!("\\u{:04x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}

fn can_be_plain(text: &str) -> bool {
    // PyYAML reads these as strings, but YAML 1.1 makes them switches.
    if matches!(text, "y" | "n" | "Y" | "N") {
        return false;
    }
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && matches!(scalar::resolve(text), Ok(crate::Value::Str(_)))
}

/// On one line.
pub(crate) fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", flow_items(items)),
        Value::Object(fields) => {
            let mut entries = Vec::new();
            for (key, field) in fields {
                entries.push(flow_entry(key, field));
            }
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    }
}

pub(crate) fn flow_items(items: &[Value]) -> String {
    let items: Vec<_> = items.iter().map(flow).collect();
    items.join(", ")
}

pub(crate) fn flow_entry(key: &str, value: &Value) -> String {
    format!("{}: {}", string(key), flow(value))
}

pub(crate) fn block_items(items: &[Value], indent: &str) -> Vec<String> {
    items
        .iter()
        .map(|item| format!("{indent}- {}", flow(item)))
        .collect()
}

/// `None` if the value reads better on the key's own line.
pub(crate) fn lines_below_key(value: &Value, key_indent: &str) -> Option<Vec<String>> {
    let indent = format!("{key_indent}{INDENT}");
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let mut lines = Vec::new();
            for (key, field) in fields {
                lines.extend(entry(key, field, &indent));
            }
            Some(lines)
        }
        Value::Array(items) if flow(value).len() > FLOW_WIDTH => Some(block_items(items, &indent)),
        _ => None,
    }
}

/// The lines of a key and its value.
pub(crate) fn entry(key: &str, value: &Value, indent: &str) -> Vec<String> {
    let Some(below) = lines_below_key(value, indent) else {
        return vec![format!("{indent}{}", flow_entry(key, value))];
    };
    let mut lines = vec![format!("{indent}{}:", string(key))];
    lines.extend(below);
    lines
}
