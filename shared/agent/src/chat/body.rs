//! The body of a request, in the form that one model takes.

use super::message::{Answer, Message};
use super::reasoning::REASONING_CONTENT;
use super::thinking::without_thinking;
use crate::demand::Demand;
use crate::models::Model;
use serde_json::{Map, Value, json};

/// What Gemini takes in place of a signature, on a call that it did not make itself.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";
/// Some servers count an empty text as none.
const NO_REASONING: &str = " ";
/// Unless it is told, a model without tools makes up what they would have returned.
const WITHOUT_TOOLS: &str = "\n\nYou have no tools now. You cannot see files or run commands.";

/// The fields that only some requests have.
#[derive(Default)]
pub(crate) struct Options<'a> {
    pub tools: &'a [Value],
    pub response_format: Option<Value>,
    pub max_tokens: Option<u32>,
}

pub(super) fn body(model: &Model, mut messages: Vec<Message>, options: Options) -> Value {
    let loses_tools = !options.tools.is_empty() && !model.can_call_tools();
    for message in &mut messages {
        match message {
            Message::System { content } if loses_tools => content.push_str(WITHOUT_TOOLS),
            Message::Assistant(answer) => adapt(answer, model),
            _ => {}
        }
    }

    let mut fields = Map::new();
    let mut set = |name: &str, value: Value| fields.insert(name.to_owned(), value);
    set("model", json!(model.name));
    set("stream", json!(true));
    set("stream_options", json!({"include_usage": true}));
    set("messages", json!(messages));
    if !options.tools.is_empty() && model.can_call_tools() {
        set("tools", json!(options.tools));
    }
    set("response_format", json!(options.response_format));
    set("max_tokens", json!(options.max_tokens));
    if model.demands.contains(&Demand::NoReasoningEffort) {
        set("reasoning_effort", json!("none"));
    }
    fields.extend(model.extra_body.clone());
    // This also lets `extra_body` take away a field that a server refuses.
    fields.retain(|_, value| !value.is_null());
    Value::Object(fields)
}

/// A model gets its own answers back as they came, and nothing of another's reasoning.
fn adapt(answer: &mut Answer, model: &Model) {
    if answer.author != model.label() {
        answer.content = without_thinking(&answer.content).to_owned();
        answer.reasoning.clear();
        for call in &mut answer.tool_calls {
            call.extra.clear();
        }
    }
    if model.demands.contains(&Demand::NoReasoningContent) {
        answer.reasoning.shift_remove(REASONING_CONTENT);
    } else if model.demands.contains(&Demand::ReasoningOnEveryAnswer) {
        let reasoning = answer.reasoning.entry(REASONING_CONTENT);
        reasoning.or_insert(NO_REASONING.into());
    }
    // Of several calls at once, only the first is signed.
    if model.demands.contains(&Demand::SignatureOnEveryCall)
        && let Some(call) = answer.tool_calls.first_mut()
    {
        let unsigned = json!({"google": {"thought_signature": NO_SIGNATURE}});
        call.extra.entry("extra_content").or_insert(unsigned);
    }
}
