//! Reads the tool calls that Hermes stores with a message.
//!
//! Models write these, so some are malformed. Those count as no use, and do not fail the read.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;

const IMPORTABLE: [&str; 7] = [
    "web_search",
    "web_extract",
    "read_file",
    "write_file",
    "search_files",
    "patch",
    "terminal",
];

/// Has its function nested, or that function's fields as its own.
#[derive(Deserialize)]
pub(crate) struct Call<'a> {
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    #[serde(borrow)]
    function: Option<Function<'a>>,
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(crate) struct Function<'a> {
    #[serde(borrow, default)]
    pub name: Cow<'a, str>,
    /// Left unparsed, since only those of a few tools matter.
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

pub(crate) fn parse(json: &str) -> Vec<Call<'_>> {
    if json.is_empty() {
        return Vec::new();
    }
    serde_json::from_str(json).unwrap_or_default()
}

impl<'a> Call<'a> {
    pub fn into_function(self) -> Function<'a> {
        self.function.unwrap_or(Function {
            name: self.name,
            arguments: self.arguments,
        })
    }
}

impl Function<'_> {
    /// As they are stored.
    pub fn arguments_text(&self) -> &str {
        self.arguments.map_or("", RawValue::get)
    }

    /// The skill that a call of `skill_view` loads.
    /// Reading one of its other files is part of the same use.
    pub fn viewed_skill(&self) -> Option<String> {
        let arguments = self.arguments_if_named("skill_view")?;
        let other_file = arguments["file_path"].as_str().unwrap_or("");
        if !other_file.is_empty() {
            return None;
        }
        let qualified_name = arguments["name"].as_str()?;
        qualified_name.rsplit(['/', ':']).next().map(str::to_owned)
    }

    /// The tools that a call of the tool-search bridge stands for.
    pub fn bridged_tools(&self) -> Vec<String> {
        let Some(arguments) = self.arguments_if_named("tool_call") else {
            return Vec::new();
        };
        let calls = match unwrap_json_string(arguments["calls"].clone()) {
            Value::Array(calls) => calls,
            _ => vec![arguments],
        };
        let mut tools = Vec::new();
        for call in &calls {
            if let Some(name) = call["name"].as_str() {
                tools.push(name.to_owned());
            }
        }
        tools
    }

    /// The tools that the code of an `execute_code` may call. Hermes stores no call for them, and
    /// the code fails without them.
    pub fn imported_tools(&self) -> Vec<&'static str> {
        let code = self.arguments_text();
        if self.name != "execute_code" || !code.contains("hermes_tools") {
            return Vec::new();
        }
        let mut tools = IMPORTABLE.to_vec();
        tools.retain(|tool| code.contains(tool));
        tools
    }

    fn arguments_if_named(&self, tool: &str) -> Option<Value> {
        if self.name != tool {
            return None;
        }
        let arguments = serde_json::from_str(self.arguments?.get()).ok()?;
        Some(unwrap_json_string(arguments))
    }
}

/// Models pass JSON inside a string.
fn unwrap_json_string(value: Value) -> Value {
    if let Some(text) = value.as_str()
        && let Ok(inner) = serde_json::from_str(text)
    {
        return inner;
    }
    value
}
