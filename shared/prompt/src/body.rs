//! Reads request bodies of OpenAI Chat Completions, OpenAI Responses and Anthropic Messages.
//!
//! Almost every field has several shapes among the three, so a body stays a `Value`.

use crate::measurement::{Facts, PlatformFacts, Source};
use crate::request::{Request, json_size};
use anyhow::{Context, Result, ensure};
use lean_home::files;
use lean_text::{path as shown, t};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::Path;

pub const PLATFORM: &str = "request";

/// The keys under which a line of a batch file or of a request log has the body.
const ENVELOPE_KEYS: [&str; 3] = ["body", "params", "request"];
const ROLES: [&str; 6] = [
    "system",
    "developer",
    "user",
    "assistant",
    "tool",
    "function",
];

#[derive(Clone, Debug)]
pub struct Body {
    pub model: Option<String>,
    pub request: Request,
}

/// Any request with tools outweighs every one without.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    has_tools: bool,
    bytes: u64,
}

impl Body {
    /// `None` for anything but a request that can be measured, bare or in an envelope.
    pub fn of(mut value: Value) -> Option<Self> {
        let fields = value.as_object_mut()?;
        if !is_request(fields) {
            return Self::of(take_from_envelope(fields)?);
        }
        // A prompt that is stored with the provider has a size that cannot be known here.
        if let Some(prompt) = fields.get("prompt")
            && !prompt["id"].is_null()
        {
            return None;
        }
        let tools = take_tools(fields)?;
        let system = system_prompt(&value)?;
        Some(Self {
            model: value["model"].as_str().map(str::to_owned),
            request: Request { system, tools },
        })
    }

    /// One body, a list of them, or JSON Lines.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let bytes = files::read_named(path, files::REQUEST_LIMIT)?;
        let text = files::decode(&bytes);
        let mut values = Vec::new();
        for parsed in serde_json::Deserializer::from_str(&text).into_iter() {
            match parsed {
                Ok(Value::Array(items)) => values.extend(items),
                Ok(single) => values.push(single),
                Err(error) => return Err(files::bad_json(path, &error)),
            }
        }
        let bodies: Vec<Self> = values.into_iter().filter_map(Self::of).collect();
        ensure!(!bodies.is_empty(), t!("no-request-in", path = shown(path)));
        Ok(bodies)
    }

    /// The agent's own requests, without those that ask for a title or a summary: these have no
    /// tools, or far less text.
    pub fn without_side_requests(mut bodies: Vec<Self>) -> Vec<Self> {
        if bodies.len() > 1 {
            let heaviest = bodies.iter().map(Self::weight).max().unwrap_or_default();
            let least = Weight {
                has_tools: heaviest.has_tools,
                bytes: heaviest.bytes / 2,
            };
            bodies.retain(|body| body.weight() >= least);
        }
        bodies
    }

    /// The heaviest, and of equals the first.
    pub fn heaviest(bodies: Vec<Self>) -> Result<Self> {
        let mut bodies = bodies.into_iter();
        let mut heaviest = bodies.next().with_context(|| t!("nothing-sent"))?;
        for body in bodies {
            if body.weight() > heaviest.weight() {
                heaviest = body;
            }
        }
        Ok(heaviest)
    }

    pub fn into_facts(self) -> Facts {
        let platform = PlatformFacts {
            request: self.request,
            ..PlatformFacts::default()
        };
        Facts {
            agent: Source::Request,
            model: self.model,
            platforms: BTreeMap::from([(PLATFORM.to_owned(), platform)]),
            ..Facts::default()
        }
    }

    fn weight(&self) -> Weight {
        let tool_bytes: u64 = self.request.tools.iter().map(json_size).sum();
        Weight {
            has_tools: !self.request.tools.is_empty(),
            bytes: self.request.system.len() as u64 + tool_bytes,
        }
    }
}

fn is_request(fields: &Map<String, Value>) -> bool {
    if let Some(Value::Array(_)) = fields.get("messages") {
        return true;
    }
    // The keys of Responses are common words, so one alone proves nothing.
    if fields.contains_key("input") && fields.contains_key("tools") {
        return true;
    }
    let has_text = fields.contains_key("input")
        || fields.contains_key("instructions")
        || fields.contains_key("prompt");
    has_text && fields.contains_key("model")
}

fn take_from_envelope(fields: &mut Map<String, Value>) -> Option<Value> {
    for key in ENVELOPE_KEYS {
        match fields.remove(key) {
            // A log may have the body as text. Other text is no request.
            Some(Value::String(text)) => return serde_json::from_str(&text).ok(),
            Some(body) => return Some(body),
            None => {}
        }
    }
    None
}

/// `None` if the tools are not a list.
fn take_tools(fields: &mut Map<String, Value>) -> Option<Vec<Value>> {
    let mut tools = Vec::new();
    // `functions` is the older name in Chat Completions.
    for key in ["tools", "functions"] {
        match fields.remove(key) {
            Some(Value::Array(list)) => tools.extend(list),
            Some(Value::Null) | None => {}
            Some(_) => return None,
        }
    }
    Some(tools)
}

/// `None` if a turn has a role of some other API, whose system text could go uncounted.
fn system_prompt(body: &Value) -> Option<String> {
    let mut turns = Vec::new();
    for key in ["messages", "input"] {
        if let Value::Array(list) = &body[key] {
            turns.extend(list);
        }
    }
    for turn in &turns {
        if let Some(role) = turn["role"].as_str()
            && !ROLES.contains(&role)
        {
            return None;
        }
    }

    let mut system = text_of(&body["system"]) + &text_of(&body["instructions"]);
    for turn in turns {
        match turn["role"].as_str() {
            Some("system" | "developer") => system += &text_of(&turn["content"]),
            // What follows the model's first answer is conversation, and not fixed cost.
            Some("assistant") => break,
            _ => {}
        }
    }
    Some(system)
}

/// Of a string, or a list of parts. A part without text, such as an image, adds nothing.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => {
            let mut text = String::new();
            for part in parts {
                text += part["text"].as_str().or(part.as_str()).unwrap_or("");
            }
            text
        }
        _ => String::new(),
    }
}
