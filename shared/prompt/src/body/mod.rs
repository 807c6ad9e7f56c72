//! Reads request bodies of OpenAI Chat Completions, OpenAI Responses and Anthropic Messages.
//!
//! Almost every field has several shapes among the three, so a body stays a `Value`. What is known
//! is taken out of it, and what is then left is counted if it is large.

mod saved;
mod tools;
mod turns;

use crate::facts::{Facts, PlatformFacts, Source};
use crate::request::{Extra, Request, json_size};
use crate::section::{FIELD_PREFIX, RESPONSE_SCHEMA};
use anyhow::{Context, Result};
use lean_home::Names;
use lean_text::t;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use tools::Tools;
use turns::Turns;

pub use saved::read_bodies;

pub const PLATFORM: &str = "request";

/// Settings and short questions are smaller than this.
const LARGE: u64 = 1000;
/// A request for a title or a summary has no tools, and instructions shorter than this.
const LARGEST_SIDE_REQUEST: u64 = 8000;
/// The keys under which a line of a batch file or of a request log has the body.
const ENVELOPE_KEYS: [&str; 3] = ["body", "params", "request"];
/// They can be large, and the model never sees them.
const UNSEEN_FIELDS: [&str; 4] = ["metadata", "client_metadata", "logit_bias", "prediction"];
/// Where the APIs have the schema that the answer must follow.
const SCHEMA_PLACES: [&str; 4] = [
    "/response_format",
    "/text/format",
    "/output_format",
    "/output_config/format",
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin<'a> {
    /// It may be from the middle of a conversation.
    Saved,
    /// From a command with these words, which has had no answer but the stand-in's.
    Captured(&'a [String]),
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub model: Option<String>,
    pub request: Request,
    /// Tools that the model gets only when it asks for them, with their bytes.
    deferred: BTreeMap<String, u64>,
    /// MCP servers whose tools the provider fetches.
    remote_servers: Names,
    /// The bytes that were taken for the user's own words.
    words_bytes: u64,
}

/// One that may be the main request outweighs every other.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    may_be_main: bool,
    bytes: u64,
}

impl Body {
    /// `None` for anything but a request that can be measured, bare or in an envelope.
    pub(crate) fn of(value: Value, origin: Origin) -> Option<Self> {
        let Value::Object(mut fields) = value else {
            return None;
        };
        if !is_request(&fields) {
            return Self::of(take_from_envelope(&mut fields)?, origin);
        }
        // A prompt that is stored with the provider has a size that cannot be known here.
        if fields
            .get("prompt")
            .is_some_and(|prompt| !prompt["id"].is_null())
        {
            return None;
        }
        let model = fields
            .get("model")
            .and_then(Value::as_str)
            .map(str::to_owned);
        let tools = Tools::take(&mut fields)?;
        let turns = Turns::take(&mut fields, origin)?;
        // With no instructions of its own, it relies on what the provider has kept.
        let continues = ["previous_response_id", "conversation"]
            .iter()
            .any(|key| fields.get(*key).is_some_and(|id| !id.is_null()));
        if continues && turns.text.is_empty() {
            return None;
        }
        let mut layout = turns.layout;
        layout.extras = extras(fields, turns.unknown);
        Some(Self {
            model,
            request: Request {
                system: turns.text,
                tools: tools.described,
                layout: Some(layout),
            },
            deferred: tools.deferred,
            remote_servers: tools.remote_servers,
            words_bytes: turns.words_bytes,
        })
    }

    /// The agent's own requests, without those that ask for a title or a summary: these have no
    /// tools, or far less text.
    pub fn without_side_requests(mut bodies: Vec<Self>) -> Vec<Self> {
        if bodies.len() > 1 {
            let heaviest = bodies.iter().map(Self::weight).max().unwrap_or_default();
            let least = Weight {
                may_be_main: heaviest.may_be_main,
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
            offered: self.deferred.keys().cloned().collect(),
            deferred_bytes: self.deferred.values().sum(),
            toolsets: self.remote_servers.clone(),
            request: self.request,
            context_length: None,
        };
        Facts {
            agent: Source::Request,
            model: self.model,
            owners: tools::owners(&platform),
            remote_servers: self.remote_servers,
            words_bytes: self.words_bytes,
            platforms: BTreeMap::from([(PLATFORM.to_owned(), platform)]),
            ..Facts::default()
        }
    }

    pub(crate) fn has_tools(&self) -> bool {
        !self.request.tools.is_empty()
            || !self.deferred.is_empty()
            || !self.remote_servers.is_empty()
    }

    fn weight(&self) -> Weight {
        let bytes = self.request.bytes();
        Weight {
            may_be_main: self.has_tools() || bytes > LARGEST_SIDE_REQUEST,
            bytes,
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

/// The response schema, and all that is unknown if together it is large. `unknown` is what the
/// turns had of that.
fn extras(mut fields: Map<String, Value>, mut unknown: Vec<(String, Value)>) -> Vec<Extra> {
    fields.retain(|key, _| !UNSEEN_FIELDS.contains(&key.as_str()));
    let mut rest = Value::Object(fields);
    let mut extras = Vec::new();
    for place in SCHEMA_PLACES {
        if let Some(format) = rest.pointer_mut(place)
            && !(format["schema"].is_null() && format["json_schema"].is_null())
        {
            extras.push(Extra {
                section: RESPONSE_SCHEMA.to_owned(),
                value: format.take(),
            });
        }
    }
    if let Value::Object(fields) = rest {
        unknown.extend(fields);
    }
    // Beside a large field, `model` and its like would only be noise.
    const SETTING: u64 = 100;
    unknown.retain(|(_, value)| json_size(value) > SETTING);
    if unknown
        .iter()
        .map(|(_, value)| json_size(value))
        .sum::<u64>()
        > LARGE
    {
        for (name, value) in unknown {
            let section = format!("{FIELD_PREFIX}{name}");
            extras.push(Extra { section, value });
        }
    }
    extras
}
