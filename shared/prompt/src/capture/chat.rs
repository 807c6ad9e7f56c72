//! The shortest reply that clients of OpenAI Chat Completions accept.

use super::reply::{MODEL_TEXT, Reply, to_json};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
struct Completion<'a> {
    id: &'static str,
    object: &'static str,
    created: u64,
    model: &'a Value,
    choices: [Choice; 1],
    usage: Option<Usage>,
}

#[derive(Serialize)]
struct Choice {
    index: usize,
    #[serde(flatten)]
    content: Content,
    finish_reason: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Message(Message),
    Delta(Message),
}

#[derive(Default, Serialize)]
struct Message {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<&'static str>,
}

#[derive(Serialize)]
struct Usage {
    prompt_tokens: u64,
    completion_tokens: u64,
    total_tokens: u64,
}

const MESSAGE: Message = Message {
    role: Some("assistant"),
    content: Some(MODEL_TEXT),
};

impl<'a> Completion<'a> {
    fn unfinished(model: &'a Value, content: Content) -> Self {
        let object = match content {
            Content::Message(_) => "chat.completion",
            Content::Delta(_) => "chat.completion.chunk",
        };
        let choice = Choice {
            index: 0,
            content,
            finish_reason: None,
        };
        Self {
            id: "chatcmpl-1",
            object,
            created: 1,
            model,
            choices: [choice],
            usage: None,
        }
    }

    fn finished(model: &'a Value, content: Content) -> Self {
        let mut completion = Self::unfinished(model, content);
        completion.choices[0].finish_reason = Some("stop");
        completion.usage = Some(Usage {
            prompt_tokens: 1,
            completion_tokens: 1,
            total_tokens: 2,
        });
        completion
    }
}

pub(super) fn reply(model: &Value, is_streamed: bool) -> Reply {
    if !is_streamed {
        return Reply::json(&Completion::finished(model, Content::Message(MESSAGE)));
    }
    let text = Completion::unfinished(model, Content::Delta(MESSAGE));
    let end = Completion::finished(model, Content::Delta(Message::default()));
    let mut stream = Reply::stream();
    stream.add_data(&to_json(&text));
    stream.add_data(&to_json(&end));
    stream.add_data("[DONE]");
    stream
}
