//! A request, and its size as Hermes counts it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::Range;

/// `, ` after an item of a list or an object. The last item has none, and pays for the two brackets
/// instead.
pub(crate) const SEPARATOR: u64 = 2;
/// `: ` after a key.
const COLON: u64 = 2;
const QUOTES: u64 = 2;
const BRACKETS: u64 = 2;

/// What is sent before the user's first word.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Request {
    pub system: String,
    pub tools: Vec<Value>,
    /// Only a saved or captured request has one.
    #[serde(skip)]
    pub layout: Option<Layout>,
}

/// How the text of a body was arranged.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// One for each message, or part of one. They cover the text.
    pub(crate) pieces: Vec<Piece>,
    /// What follows came after the user's words, so no provider caches it between conversations.
    pub(crate) prefix_end: usize,
    pub(crate) extras: Vec<Extra>,
    /// Paths that differ from one checkout to the next.
    pub(crate) folders: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub range: Range<usize>,
    pub is_from_user: bool,
}

/// What the model is given beside text and tools, such as a response schema.
#[derive(Clone, Debug)]
pub struct Extra {
    pub(crate) section: String,
    pub value: Value,
}

/// A tool, a member of a namespace, or the namespace without its members.
pub(crate) struct NamedTool<'a> {
    pub name: String,
    pub schema: &'a Value,
}

impl NamedTool<'_> {
    /// With a separator each, they add up to the list of tools.
    pub fn bytes(&self) -> u64 {
        json_size(self.schema) - items_size(members(self.schema))
    }
}

fn members(tool: &Value) -> &[Value] {
    tool["tools"].as_array().map_or(&[], Vec::as_slice)
}

impl Request {
    pub fn extras(&self) -> &[Extra] {
        self.layout.as_ref().map_or(&[], |layout| &layout.extras)
    }

    /// All but the tools.
    pub(crate) fn prompt_bytes(&self) -> u64 {
        let extras: u64 = self
            .extras()
            .iter()
            .map(|extra| json_size(&extra.value))
            .sum();
        self.system.len() as u64 + extras
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.prompt_bytes() + items_size(&self.tools)
    }

    pub(crate) fn named_tools(&self) -> Vec<NamedTool<'_>> {
        let mut named = Vec::new();
        for schema in &self.tools {
            let name = Self::tool_name(schema);
            for member in members(schema) {
                named.push(NamedTool {
                    name: Self::member_name(name, member),
                    schema: member,
                });
            }
            named.push(NamedTool {
                name: name.to_owned(),
                schema,
            });
        }
        named
    }

    /// A tool that the provider runs itself, such as a web search, may have only a type.
    pub(crate) fn tool_name(tool: &Value) -> &str {
        Self::tool_field(tool, "name")
            .or(tool["type"].as_str())
            .unwrap_or("?")
    }

    pub(crate) fn member_name(namespace: &str, member: &Value) -> String {
        format!("{namespace}.{}", Self::tool_name(member))
    }

    /// A field of a tool, in the nested shape of Chat Completions or the flat one of the other
    /// APIs.
    pub fn tool_field<'a>(tool: &'a Value, name: &str) -> Option<&'a str> {
        tool["function"][name]
            .as_str()
            .or(tool["custom"][name].as_str())
            .or(tool[name].as_str())
    }
}

/// Bytes as Hermes counts them: Python's JSON, with a space after each `,` and `:`, and non-ASCII
/// unescaped.
pub fn json_size(value: &Value) -> u64 {
    match value {
        Value::String(text) => string_size(text),
        Value::Array(items) => items_size(items).max(BRACKETS),
        Value::Object(fields) => {
            let mut size = 0;
            for (key, field) in fields {
                size += string_size(key) + COLON + json_size(field) + SEPARATOR;
            }
            size.max(BRACKETS)
        }
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() => float_size(float),
            _ => number.to_string().len() as u64,
        },
        Value::Bool(_) | Value::Null => value.to_string().len() as u64,
    }
}

/// Of the items of a list, each with its separator.
pub(crate) fn items_size(items: &[Value]) -> u64 {
    items.iter().map(|item| json_size(item) + SEPARATOR).sum()
}

fn string_size(text: &str) -> u64 {
    const BACKSPACE: u8 = 0x08;
    const FORM_FEED: u8 = 0x0c;
    let mut size = 0;
    for byte in text.bytes() {
        size += match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | BACKSPACE | FORM_FEED => r"\n".len(),
            0..b' ' => r"\u0000".len(),
            _ => 1,
        };
    }
    size as u64 + QUOTES
}

/// Python writes `1e-05` and `1e+16` where Rust writes `1e-5` and `1e16`.
fn float_size(number: f64) -> u64 {
    let mut text = format!("{number:?}");
    if let Some((digits, exponent)) = text.split_once('e') {
        text = match exponent.strip_prefix('-') {
            Some(magnitude) => format!("{digits}e-{magnitude:0>2}"),
            None => format!("{digits}e+{exponent:0>2}"),
        };
    }
    text.len() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_those_of_pythons_json() {
        let python =
            r#"{"a": [1, 2.5, 1e-05, 1e+16, null], "中": "x\n\u0001\"", "b": {}, "c": []}"#;
        assert_eq!(
            json_size(&serde_json::from_str(python).unwrap()),
            python.len() as u64
        );
    }
}
