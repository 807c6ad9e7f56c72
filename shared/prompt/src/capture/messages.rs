//! The shortest replies that clients of Anthropic Messages accept.

use super::reply::{MESSAGE_ID, MODEL_TEXT, Reply};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[serde(tag = "type", rename = "message")]
struct Message<'a> {
    id: &'static str,
    role: &'static str,
    model: &'a Value,
    content: Vec<Block>,
    usage: Usage,
    #[serde(flatten)]
    stop: Option<Stop>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text { text: &'static str },
    TextDelta { text: &'static str },
}

#[derive(Serialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
}

#[derive(Serialize)]
struct Stop {
    stop_reason: &'static str,
    stop_sequence: Option<&'static str>,
}

/// The fields of each event, beside its type.
#[derive(Serialize)]
#[serde(untagged)]
enum Event<'a> {
    MessageStart { message: Message<'a> },
    BlockStart { index: usize, content_block: Block },
    BlockDelta { index: usize, delta: Block },
    BlockStop { index: usize },
    MessageDelta { delta: Stop, usage: Usage },
    MessageStop {},
}

const USAGE: Usage = Usage {
    input_tokens: 1,
    output_tokens: 1,
};
const STOP: Stop = Stop {
    stop_reason: "end_turn",
    stop_sequence: None,
};

pub(super) fn reply(model: &Value, is_streamed: bool) -> Reply {
    let mut message = Message {
        id: MESSAGE_ID,
        role: "assistant",
        model,
        content: Vec::new(),
        usage: USAGE,
        stop: None,
    };
    if !is_streamed {
        message.content.push(Block::Text { text: MODEL_TEXT });
        message.stop = Some(STOP);
        return Reply::json(&message);
    }

    let block_start = Event::BlockStart {
        index: 0,
        content_block: Block::Text { text: "" },
    };
    let block_delta = Event::BlockDelta {
        index: 0,
        delta: Block::TextDelta { text: MODEL_TEXT },
    };
    let message_delta = Event::MessageDelta {
        delta: STOP,
        usage: USAGE,
    };
    let mut stream = Reply::stream();
    stream.add_event("message_start", &Event::MessageStart { message });
    stream.add_event("content_block_start", &block_start);
    stream.add_event("content_block_delta", &block_delta);
    stream.add_event("content_block_stop", &Event::BlockStop { index: 0 });
    stream.add_event("message_delta", &message_delta);
    stream.add_event("message_stop", &Event::MessageStop {});
    stream
}
