//! Puts a model's answer together from the chunks of a stream.
//!
//! Chunks are read as loose JSON: servers differ in which fields they send, and with which types.

use super::message::{Answer, Message, ToolCall};
use super::reasoning;
use super::refusal::Refusal;
use super::thinking::without_thinking;
use anyhow::{Result, bail};
use serde_json::{Map, Value};

// The values of `finish_reason` that leave an answer. Any other is a failure.
const FINISHED: [&str; 7] = [
    "stop",
    "tool_calls",
    "function_call",
    "tool_use",
    "end_turn",
    "eos",
    "eos_token",
];
const AT_TOKEN_LIMIT: [&str; 2] = ["length", "max_tokens"];
const USUAL_CALL_FIELDS: [&str; 4] = ["index", "id", "type", "function"];

#[derive(Default)]
pub(crate) struct Reply {
    /// As it came, with any reasoning in tags.
    pub(super) text: String,
    pub usage: Usage,
    /// The model ran into its limit of tokens.
    pub is_truncated: bool,
    /// The server has said that nothing more follows.
    pub(super) is_finished: bool,
    reasoning: Map<String, Value>,
    calls: Vec<PartialCall>,
}

/// The provider's own count. What it does not tell is zero.
#[derive(Default)]
pub(crate) struct Usage {
    /// Includes the cached ones.
    pub prompt_tokens: u64,
    pub cached_tokens: u64,
    pub completion_tokens: u64,
}

/// A tool call, or a piece of one. What the server left out is empty.
struct PartialCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
    extra: Map<String, Value>,
}

impl Reply {
    pub fn answer(&self) -> &str {
        without_thinking(&self.text)
    }

    pub fn is_empty(&self) -> bool {
        self.answer().trim().is_empty() && self.calls.is_empty()
    }

    /// Takes in a chunk of a stream, or a whole response.
    pub(super) fn absorb(&mut self, chunk: &Value) -> Result<()> {
        let error = &chunk["error"];
        if let Some(message) = error["message"].as_str() {
            bail!("{message}");
        }
        if !error.is_null() {
            bail!("{error}");
        }

        let choice = &chunk["choices"][0];
        let is_whole = choice["message"].is_object();
        let delta = if is_whole {
            &choice["message"]
        } else {
            &choice["delta"]
        };
        self.text.push_str(&text_of(&delta["content"]));
        // When OpenAI's models decline, they say why in a field of its own.
        self.text.push_str(&text_of(&delta["refusal"]));
        reasoning::absorb(&mut self.reasoning, delta);
        if let Some(pieces) = delta["tool_calls"].as_array() {
            for piece in pieces {
                self.absorb_call(PartialCall::read(piece));
            }
        }

        if chunk["usage"].is_object() {
            self.usage = Usage::read(&chunk["usage"]);
        }
        self.is_finished |= is_whole;
        match choice["finish_reason"].as_str() {
            None | Some("" | "null") => Ok(()),
            Some(reason) => self.finish(reason.to_lowercase()),
        }
    }

    fn finish(&mut self, reason: String) -> Result<()> {
        self.is_finished = true;
        self.is_truncated = AT_TOKEN_LIMIT.contains(&reason.as_str());
        if !self.is_truncated && !FINISHED.contains(&reason.as_str()) {
            bail!(Refusal::Finish { reason });
        }
        Ok(())
    }

    fn absorb_call(&mut self, piece: PartialCall) {
        match self.calls.iter_mut().rfind(|call| piece.continues(call)) {
            Some(call) => {
                call.arguments.push_str(&piece.arguments);
                call.extra.extend(piece.extra);
            }
            None => self.calls.push(piece),
        }
    }

    /// `position` is the message's in the history. It makes up ids for calls that came without.
    pub fn into_message(self, author: String, position: usize) -> Message {
        let mut tool_calls = Vec::new();
        for (number, call) in self.calls.into_iter().enumerate() {
            let id = if call.id.is_empty() {
                format!("call_{position}_{number}")
            } else {
                call.id
            };
            let mut whole = ToolCall::new(id, call.name, call.arguments);
            whole.extra = call.extra;
            tool_calls.push(whole);
        }
        Message::Assistant(Answer {
            content: self.text,
            tool_calls,
            reasoning: self.reasoning,
            author,
        })
    }
}

impl Usage {
    fn read(usage: &Value) -> Self {
        let cached_by_openai = usage["prompt_tokens_details"]["cached_tokens"].as_u64();
        let cached_by_deepseek = usage["prompt_cache_hit_tokens"].as_u64();
        Self {
            prompt_tokens: usage["prompt_tokens"].as_u64().unwrap_or(0),
            cached_tokens: cached_by_openai.or(cached_by_deepseek).unwrap_or(0),
            completion_tokens: usage["completion_tokens"].as_u64().unwrap_or(0),
        }
    }
}

impl PartialCall {
    fn read(piece: &Value) -> Self {
        let mut extra = piece.as_object().cloned().unwrap_or_default();
        extra.retain(|name, value| !USUAL_CALL_FIELDS.contains(&name.as_str()) && !value.is_null());
        Self {
            index: piece["index"].as_u64(),
            id: text_of(&piece["id"]),
            name: text_of(&piece["function"]["name"]),
            arguments: text_of(&piece["function"]["arguments"]),
            extra,
        }
    }

    /// The index alone does not tell: some servers give every call the index 0, or none.
    fn continues(&self, earlier: &Self) -> bool {
        if self.index != earlier.index {
            return false;
        }
        if !self.id.is_empty() {
            return self.id == earlier.id;
        }
        // With neither an index nor an id, a name starts a new call.
        self.index.is_some() || self.name.is_empty()
    }
}

/// Some servers send the arguments of a call as an object, not as its text.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(_) => value.to_string(),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn calls_of(pieces: &[Value]) -> Vec<ToolCall> {
        let mut reply = Reply::default();
        for piece in pieces {
            let chunk = json!({"choices": [{"delta": {"tool_calls": [piece]}}]});
            reply.absorb(&chunk).unwrap();
        }
        reply.into_message(String::new(), 7).tool_calls().to_vec()
    }

    fn call(id: &str, name: &str, arguments: &str) -> ToolCall {
        ToolCall::new(id.into(), name.into(), arguments.into())
    }

    #[test]
    fn calls_with_the_same_index_are_told_apart_by_their_ids() {
        let calls = calls_of(&[
            json!({"index": 0, "id": "a", "function": {"name": "one", "arguments": "{}"}}),
            json!({"index": 0, "id": "b", "function": {"name": "two", "arguments": "{"}}),
            json!({"index": 0, "function": {"arguments": "}"}}),
        ]);
        assert_eq!(calls, [call("a", "one", "{}"), call("b", "two", "{}")]);
    }

    #[test]
    fn calls_with_neither_index_nor_id_are_told_apart_by_their_names() {
        let calls = calls_of(&[
            json!({"function": {"name": "one", "arguments": {}}}),
            json!({"function": {"name": "two", "arguments": "{"}}),
            json!({"function": {"arguments": "}"}}),
        ]);
        let expected = [call("call_7_0", "one", "{}"), call("call_7_1", "two", "{}")];
        assert_eq!(calls, expected);
    }
}
