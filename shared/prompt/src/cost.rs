//! The fixed cost of one request.

use crate::TOOL_SEARCH;
use crate::sections::{self, MEMORY, SKILLS_INDEX, USER_PROFILE};
use lean_home::Names;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What is sent before the user's first word.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Request {
    pub system: String,
    pub tools: Vec<Value>,
}

/// Bytes. `system_prompt` and `tools` add up to `total`, and `sections` to `system_prompt`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Cost {
    pub system_prompt: u64,
    pub skills_index: u64,
    pub memory: u64,
    pub user_profile: u64,
    pub tools: u64,
    pub total: u64,
    pub sections: BTreeMap<String, u64>,
    /// Each tool's schema. The list spends [`Cost::SEPARATOR`] more on each.
    pub tool_bytes: BTreeMap<String, u64>,
    /// Tools behind tool search: offered, but not described.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub deferred: Names,
    /// What each deferred tool takes in the listing of tool search. It is part of that tool's schema.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub listing_bytes: BTreeMap<String, u64>,
    /// MCP servers of this platform whose tools are missing from the figures.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub unmeasured: Names,
}

impl Cost {
    /// `, ` between two tools, or the list's two brackets.
    pub const SEPARATOR: u64 = 2;

    pub fn of(request: &Request, own_texts: &BTreeMap<String, String>) -> Self {
        let mut cost = Self {
            system_prompt: request.system.len() as u64,
            ..Self::default()
        };
        for (name, range) in sections::split(&request.system, own_texts) {
            *cost.sections.entry(name).or_default() += range.len() as u64;
        }
        [cost.skills_index, cost.memory, cost.user_profile] = [SKILLS_INDEX, MEMORY, USER_PROFILE]
            .map(|name| cost.sections.get(name).copied().unwrap_or(0));
        cost.total = cost.system_prompt;
        for tool in &request.tools {
            cost.add_tool(
                Request::field(tool, "name")
                    .or(tool["type"].as_str())
                    .unwrap_or("?"),
                json_size(tool),
            );
        }
        cost
    }

    pub fn add_tool(&mut self, name: &str, bytes: u64) {
        let repeated = u64::from(self.tool_bytes.contains_key(name));
        *self.tool_bytes.entry(name.to_owned()).or_default() += bytes + repeated * Self::SEPARATOR;
        self.tools += bytes + Self::SEPARATOR;
        self.total += bytes + Self::SEPARATOR;
    }

    /// Adds a tool behind tool search. Without tool search, nothing would list it.
    pub fn add_deferred(&mut self, name: &str, listing_bytes: u64) {
        self.deferred.insert(name.to_owned());
        if listing_bytes > 0
            && let Some(search) = self.tool_bytes.get_mut(TOOL_SEARCH)
        {
            *search += listing_bytes;
            self.tools += listing_bytes;
            self.total += listing_bytes;
            self.listing_bytes.insert(name.to_owned(), listing_bytes);
        }
    }

    /// Takes out its schema, or its part of the listing.
    pub fn remove_tool(&mut self, name: &str) {
        let mut bytes = self
            .tool_bytes
            .remove(name)
            .map_or(0, |bytes| bytes + Self::SEPARATOR);
        if let Some(listed) = self.listing_bytes.remove(name)
            && let Some(search) = self.tool_bytes.get_mut(TOOL_SEARCH)
        {
            let listed = listed.min(*search);
            *search -= listed;
            bytes += listed;
        }
        if name == TOOL_SEARCH {
            self.listing_bytes.clear();
        }
        self.tools = self.tools.saturating_sub(bytes);
        self.total = self.total.saturating_sub(bytes);
    }

    /// What each tool adds to the request, by its schema or in the listing. These add up to `tools`.
    pub fn tool_weights(&self) -> BTreeMap<String, u64> {
        let mut weights = self.listing_bytes.clone();
        for (tool, bytes) in &self.tool_bytes {
            let listed = if tool == TOOL_SEARCH {
                self.listing_bytes.values().sum()
            } else {
                0
            };
            weights.insert(
                tool.clone(),
                (bytes + Self::SEPARATOR).saturating_sub(listed),
            );
        }
        weights
    }

    /// Every tool that the model can call.
    pub fn offered(&self) -> impl Iterator<Item = &String> {
        self.tool_bytes.keys().chain(&self.deferred)
    }
}

impl Request {
    /// A field of a tool, in the nested shape of Chat Completions or the flat one of the other APIs.
    pub fn field<'a>(tool: &'a Value, name: &str) -> Option<&'a str> {
        [&tool["function"], &tool["custom"], tool]
            .into_iter()
            .find_map(|holder| holder[name].as_str())
    }
}

/// Bytes as Hermes counts them: Python's JSON, with a space after each `,` and `:`, and non-ASCII unescaped.
pub fn json_size(value: &Value) -> u64 {
    let string = |text: &str| {
        let width = |byte| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
            0..0x20 => 6,
            _ => 1,
        };
        text.bytes().map(width).sum::<u64>() + 2
    };
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => items
            .iter()
            .map(|item| json_size(item) + 2)
            .sum::<u64>()
            .max(2),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| string(key) + json_size(field) + 4)
            .sum::<u64>()
            .max(2),
        Value::Number(number) if number.is_f64() => {
            python_float_width(number.as_f64().unwrap_or_default())
        }
        other => other.to_string().len() as u64,
    }
}

/// Python writes `1e-05` and `1e+16` where Rust writes `1e-5` and `1e16`.
fn python_float_width(number: f64) -> u64 {
    let text = format!("{number:?}");
    let width = match text.split_once('e') {
        Some((digits, exponent)) => {
            digits.len() + 2 + exponent.trim_start_matches('-').len().max(2)
        }
        None => text.len(),
    };
    width as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn sizes_are_those_of_pythons_json() {
        let python =
            r#"{"a": [1, 2.5, 1e-05, 1e+16, null], "中": "x\n\u0001\"", "b": {}, "c": []}"#;
        assert_eq!(
            json_size(&serde_json::from_str(python).unwrap()),
            python.len() as u64
        );
    }

    #[test]
    fn the_parts_add_up_even_with_a_repeated_name() {
        let tools = vec![
            json!({"function": {"name": "a"}}),
            json!({"name": "b"}),
            json!({"name": "b"}),
        ];
        let cost = Cost::of(
            &Request {
                system: "Hi\n\n# Rules\nNone".into(),
                tools: tools.clone(),
            },
            &BTreeMap::new(),
        );
        assert_eq!(cost.tools, json_size(&tools.into()));
        assert_eq!(
            cost.tool_bytes
                .values()
                .map(|bytes| bytes + Cost::SEPARATOR)
                .sum::<u64>(),
            cost.tools
        );
        assert_eq!(cost.sections.values().sum::<u64>() + cost.tools, cost.total);
    }
}
