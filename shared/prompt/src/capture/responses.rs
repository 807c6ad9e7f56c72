//! The shortest reply that clients of OpenAI Responses accept.

use super::reply::{EmptyList, MESSAGE_ID, MODEL_TEXT, Reply};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
struct Response<'a> {
    id: &'static str,
    object: &'static str,
    created_at: u64,
    status: Status,
    model: &'a Value,
    output: Vec<Item>,
    usage: Usage,
    tools: EmptyList,
    tool_choice: &'static str,
    parallel_tool_calls: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "message")]
struct Item {
    id: &'static str,
    role: &'static str,
    status: Status,
    content: Vec<Part>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "output_text")]
struct Part {
    text: &'static str,
    annotations: EmptyList,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    InProgress,
    Completed,
}

#[derive(Serialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    total_tokens: u64,
    input_tokens_details: InputDetails,
    output_tokens_details: OutputDetails,
}

#[derive(Serialize)]
struct InputDetails {
    cached_tokens: u64,
}

#[derive(Serialize)]
struct OutputDetails {
    reasoning_tokens: u64,
}

/// What an event tells of.
#[derive(Serialize)]
#[serde(untagged)]
enum Subject<'a> {
    Response {
        response: Response<'a>,
    },
    Item {
        item: Item,
    },
    Part {
        part: Part,
    },
    Delta {
        delta: &'static str,
        logprobs: EmptyList,
    },
    Text {
        text: &'static str,
        logprobs: EmptyList,
    },
}

#[derive(Serialize)]
struct Event<'a> {
    #[serde(flatten)]
    subject: Subject<'a>,
    sequence_number: usize,
    item_id: &'static str,
    output_index: usize,
    content_index: usize,
}

const USAGE: Usage = Usage {
    input_tokens: 1,
    output_tokens: 1,
    total_tokens: 2,
    input_tokens_details: InputDetails { cached_tokens: 0 },
    output_tokens_details: OutputDetails {
        reasoning_tokens: 0,
    },
};

pub(super) fn reply(model: &Value, is_streamed: bool) -> Reply {
    use Status::{Completed, InProgress};

    if !is_streamed {
        return Reply::json(&response(model, Completed));
    }
    let logprobs = EmptyList::default();
    let events = [
        (
            "response.created",
            Subject::Response {
                response: response(model, InProgress),
            },
        ),
        (
            "response.output_item.added",
            Subject::Item {
                item: item(InProgress),
            },
        ),
        (
            "response.content_part.added",
            Subject::Part { part: part("") },
        ),
        (
            "response.output_text.delta",
            Subject::Delta {
                delta: MODEL_TEXT,
                logprobs,
            },
        ),
        (
            "response.output_text.done",
            Subject::Text {
                text: MODEL_TEXT,
                logprobs,
            },
        ),
        (
            "response.content_part.done",
            Subject::Part {
                part: part(MODEL_TEXT),
            },
        ),
        (
            "response.output_item.done",
            Subject::Item {
                item: item(Completed),
            },
        ),
        (
            "response.completed",
            Subject::Response {
                response: response(model, Completed),
            },
        ),
    ];
    let mut stream = Reply::stream();
    for (sequence_number, (name, subject)) in events.into_iter().enumerate() {
        let event = Event {
            subject,
            sequence_number,
            item_id: MESSAGE_ID,
            output_index: 0,
            content_index: 0,
        };
        stream.add_event(name, &event);
    }
    stream
}

fn response(model: &Value, status: Status) -> Response<'_> {
    let output = match status {
        Status::InProgress => Vec::new(),
        Status::Completed => vec![item(status)],
    };
    Response {
        id: "resp_1",
        object: "response",
        created_at: 1,
        status,
        model,
        output,
        usage: USAGE,
        tools: EmptyList::default(),
        tool_choice: "auto",
        parallel_tool_calls: true,
    }
}

fn item(status: Status) -> Item {
    let content = match status {
        Status::InProgress => Vec::new(),
        Status::Completed => vec![part(MODEL_TEXT)],
    };
    Item {
        id: MESSAGE_ID,
        role: "assistant",
        status,
        content,
    }
}

fn part(text: &'static str) -> Part {
    Part {
        text,
        annotations: EmptyList::default(),
    }
}
