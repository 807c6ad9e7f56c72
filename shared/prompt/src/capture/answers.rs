//! The shortest answers that each API's clients accept, whole or as a stream.

use serde_json::{Value, json};

const SAID: &str = "OK.";

pub(super) struct Answer {
    pub status: u16,
    pub kind: &'static str,
    pub text: String,
    pub is_conversation: bool,
}

fn with(base: &Value, more: Value) -> Value {
    base.as_object()
        .into_iter()
        .chain(more.as_object())
        .flatten()
        .map(|(key, field)| (key.clone(), field.clone()))
        .collect()
}

fn named_events(events: impl IntoIterator<Item = Value>) -> String {
    events
        .into_iter()
        .map(|event| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap_or("")
            )
        })
        .collect()
}

fn chat(model: &Value) -> (Value, String) {
    let (base, message) = (
        json!({"id": "chatcmpl-1", "created": 1, "model": model}),
        json!({"role": "assistant", "content": SAID}),
    );
    let usage = json!({"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2});
    let chunk = |delta: &Value, finish: Value, usage: &Value| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
        let more = json!({"object": "chat.completion.chunk", "choices": [choice], "usage": usage});
        format!("data: {}\n\n", with(&base, more))
    };
    let stream = chunk(&message, Value::Null, &Value::Null)
        + &chunk(&json!({}), "stop".into(), &usage)
        + "data: [DONE]\n\n";
    let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
    (
        with(
            &base,
            json!({"object": "chat.completion", "choices": [choice], "usage": usage}),
        ),
        stream,
    )
}

fn responses(model: &Value) -> (Value, String) {
    let part = json!({"type": "output_text", "text": SAID, "annotations": []});
    let item = json!({"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": [part]});
    let usage = json!({
        "input_tokens": 1, "output_tokens": 1, "total_tokens": 2,
        "input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0},
    });
    let whole = json!({
        "id": "resp_1", "object": "response", "created_at": 1, "status": "completed", "model": model, "output": [item],
        "usage": usage, "tools": [], "tool_choice": "auto", "parallel_tool_calls": true,
    });
    let events = [
        json!({"type": "response.created", "response": with(&whole, json!({"status": "in_progress", "output": []}))}),
        json!({"type": "response.output_item.added", "item": with(&item, json!({"status": "in_progress", "content": []}))}),
        json!({"type": "response.content_part.added", "part": with(&part, json!({"text": ""}))}),
        json!({"type": "response.output_text.delta", "delta": SAID, "logprobs": []}),
        json!({"type": "response.output_text.done", "text": SAID, "logprobs": []}),
        json!({"type": "response.content_part.done", "part": part}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": whole}),
    ];
    let placed = |(event, number): (&Value, u32)| {
        with(
            event,
            json!({"sequence_number": number, "item_id": "msg_1", "output_index": 0, "content_index": 0}),
        )
    };
    (
        whole.clone(),
        named_events(events.iter().zip(0..).map(placed)),
    )
}

fn messages(model: &Value) -> (Value, String) {
    let (usage, stop) = (
        json!({"input_tokens": 1, "output_tokens": 1}),
        json!({"stop_reason": "end_turn", "stop_sequence": null}),
    );
    let start = json!({"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    let stream = named_events([
        json!({"type": "message_start", "message": start}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": SAID}}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": stop, "usage": usage}),
        json!({"type": "message_stop"}),
    ]);
    (
        with(
            &with(&start, stop),
            json!({"content": [{"type": "text", "text": SAID}]}),
        ),
        stream,
    )
}

pub(super) fn to(path: &str, body: &Value) -> Answer {
    let aside = |status, value: Value| Answer {
        status,
        kind: "application/json",
        text: value.to_string(),
        is_conversation: false,
    };
    let (whole, stream) = match path.rsplit('/').next().unwrap_or("") {
        "completions" => chat(&body["model"]),
        "responses" => responses(&body["model"]),
        "messages" => messages(&body["model"]),
        "count_tokens" => return aside(200, json!({"input_tokens": 1})),
        "models" => return aside(200, json!({"object": "list", "data": []})),
        _ => {
            return aside(
                404,
                json!({"error": {"type": "not_found_error", "message": "Not found"}}),
            );
        }
    };
    match body["stream"] == true {
        true => Answer {
            status: 200,
            kind: "text/event-stream",
            text: stream,
            is_conversation: true,
        },
        false => Answer {
            is_conversation: true,
            ..aside(200, whole)
        },
    }
}
