//! What clients ask on the way to their first real request.

use super::reply::Reply;
use serde_json::{Value, json};

/// Enough for any client's check of the context window.
const CONTEXT_TOKENS: u64 = 200_000;
const EMBEDDING_LENGTH: usize = 1536;

/// `None` for a path that is not known.
pub(super) fn reply(path: &str, body: &Value) -> Option<Reply> {
    // With a body, it asks the model something rather than about it.
    if body.is_null()
        && let Some((_, id)) = path.split_once("/models/")
    {
        return Some(Reply::json(&model(id)));
    }
    let answer = match path.rsplit('/').next()? {
        // A look whether the server is there.
        "" | "v1" | "health" | "hello" => json!({}),
        "models" => json!({"object": "list", "data": [model("stand-in")], "has_more": false}),
        "count_tokens" | "input_tokens" => json!({"input_tokens": 1}),
        "embeddings" => embeddings(body),
        "moderations" => json!({
            "id": "modr-1",
            "model": "stand-in",
            "results": [{"flagged": false, "categories": {}, "category_scores": {}}],
        }),
        _ => return None,
    };
    Some(Reply::json(&answer))
}

pub(super) fn refusal(message: &str) -> Reply {
    Reply::json(&json!({"error": {"type": "invalid_request_error", "message": message}}))
}

/// With the fields of both OpenAI and Anthropic.
fn model(id: &str) -> Value {
    json!({
        "id": id,
        "object": "model",
        "created": 1,
        "owned_by": "stand-in",
        "type": "model",
        "display_name": id,
        "created_at": "2020-01-01T00:00:00Z",
        "max_input_tokens": CONTEXT_TOKENS,
    })
}

fn embeddings(request: &Value) -> Value {
    let count = request["input"].as_array().map_or(1, Vec::len);
    let asked = request["dimensions"].as_u64().map(|length| length as usize);
    let vector = vec![0.5; asked.unwrap_or(EMBEDDING_LENGTH).min(2 * EMBEDDING_LENGTH)];
    let mut data = Vec::new();
    for index in 0..count.min(super::MOST_REQUESTS * super::MOST_REQUESTS) {
        data.push(json!({"object": "embedding", "index": index, "embedding": vector}));
    }
    let usage = json!({"prompt_tokens": 1, "total_tokens": 1});
    json!({"object": "list", "model": request["model"], "data": data, "usage": usage})
}
