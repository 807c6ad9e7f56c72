//! Reads request bodies of OpenAI Chat Completions, OpenAI Responses and Anthropic Messages.

use crate::{Facts, PlatformFacts, Request, Source};
use anyhow::{Context, Result, ensure};
use lean_home::files;
use lean_text::{path as shown, t};
use serde_json::Value;
use std::path::Path;

pub const PLATFORM: &str = "request";

#[derive(Clone, Debug)]
pub struct Body {
    pub model: Option<String>,
    pub request: Request,
}

/// A string, or a list of parts.
fn text(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts
            .iter()
            .filter_map(|part| part["text"].as_str().or(part.as_str()))
            .collect(),
        other => other.as_str().unwrap_or("").to_owned(),
    }
}

impl Body {
    /// Also takes a line of a batch file or of a request log, which has the body under a key.
    pub fn of(mut value: Value) -> Option<Self> {
        let fields = value.as_object_mut()?;
        let has_conversation = fields.get("messages").is_some_and(Value::is_array)
            || ["input", "instructions", "prompt"]
                .iter()
                .any(|key| fields.contains_key(*key))
                && fields.contains_key("model");
        if !has_conversation
            && !fields
                .get("tools")
                .is_some_and(|_| fields.contains_key("input"))
        {
            let inner = ["body", "params", "request"]
                .into_iter()
                .find_map(|key| fields.remove(key))?;
            return Self::of(
                inner
                    .as_str()
                    .and_then(|text| serde_json::from_str(text).ok())
                    .unwrap_or(inner),
            );
        }
        // A prompt that is stored with the provider has a size that cannot be known here.
        fields
            .get("prompt")
            .is_none_or(|prompt| prompt["id"].is_null())
            .then_some(())?;
        let tools = ["tools", "functions"]
            .into_iter()
            .filter_map(|key| fields.remove(key))
            .filter(|list| !list.is_null());
        let tools = tools
            .map(|list| {
                if let Value::Array(tools) = list {
                    Some(tools)
                } else {
                    None
                }
            })
            .collect::<Option<Vec<_>>>()?;
        let turns = [&value["messages"], &value["input"]]
            .into_iter()
            .filter_map(Value::as_array)
            .flatten();
        let is_role = |role: &str| {
            [
                "system",
                "developer",
                "user",
                "assistant",
                "tool",
                "function",
            ]
            .contains(&role)
        };
        turns
            .clone()
            .all(|turn| turn["role"].as_str().is_none_or(is_role))
            .then_some(())?;
        // What follows the model's first answer is conversation, and not fixed cost.
        let opening = turns
            .take_while(|turn| turn["role"] != "assistant")
            .filter(|turn| turn["role"] == "system" || turn["role"] == "developer");
        let system = [&value["system"], &value["instructions"]]
            .into_iter()
            .chain(opening.map(|turn| &turn["content"]))
            .map(text)
            .collect();
        Some(Self {
            model: value["model"].as_str().map(str::to_owned),
            request: Request {
                system,
                tools: tools.into_iter().flatten().collect(),
            },
        })
    }

    /// One body, a list of them, or JSON Lines.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let bytes = files::read_named(path, files::REQUEST_LIMIT)?;
        let mut bodies = Vec::new();
        for value in serde_json::Deserializer::from_str(&files::decode(&bytes)).into_iter() {
            match value.map_err(|error| files::bad_json(path, &error))? {
                Value::Array(items) => bodies.extend(items.into_iter().filter_map(Self::of)),
                single => bodies.extend(Self::of(single)),
            }
        }
        ensure!(!bodies.is_empty(), t!("no-request-in", path = shown(path)));
        Ok(bodies)
    }

    fn weight(&self) -> (bool, u64) {
        (
            !self.request.tools.is_empty(),
            self.request.system.len() as u64
                + self.request.tools.iter().map(crate::json_size).sum::<u64>(),
        )
    }

    /// The agent's own requests, without those that ask for a title or a summary: these have no tools, or far less text.
    pub fn main_ones(bodies: Vec<Self>) -> Vec<Self> {
        if bodies.len() == 1 {
            return bodies;
        }
        let (has_tools, bytes) = bodies.iter().map(Self::weight).max().unwrap_or_default();
        bodies
            .into_iter()
            .filter(|body| body.weight() >= (has_tools, bytes / 2))
            .collect()
    }

    /// The heaviest, and of equals the first.
    pub fn main(bodies: Vec<Self>) -> Result<Self> {
        bodies
            .into_iter()
            .reduce(|best, next| {
                if next.weight() > best.weight() {
                    next
                } else {
                    best
                }
            })
            .with_context(|| t!("nothing-sent"))
    }

    pub fn into_facts(self) -> Facts {
        let platform = PlatformFacts {
            request: self.request,
            ..PlatformFacts::default()
        };
        Facts {
            agent: Source::Request,
            model: self.model,
            platforms: [(PLATFORM.to_owned(), platform)].into(),
            ..Facts::default()
        }
    }
}
