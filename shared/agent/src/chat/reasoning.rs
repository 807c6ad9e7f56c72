//! The fields in which servers send a model's reasoning, and want it back.

use serde_json::{Map, Value};

/// DeepSeek's, and that of those who follow it.
pub(crate) const REASONING_CONTENT: &str = "reasoning_content";
/// OpenRouter's list of blocks.
const REASONING_DETAILS: &str = "reasoning_details";
/// Gemini's, which holds a signature.
const EXTRA_CONTENT: &str = "extra_content";
/// The fields of a block that arrive in pieces.
const STREAMED_FIELDS: [&str; 2] = ["text", "summary"];

/// Adds what one chunk has to the fields so far.
pub(super) fn absorb(fields: &mut Map<String, Value>, delta: &Value) {
    if let Some(piece) = delta[REASONING_CONTENT].as_str()
        && !piece.is_empty()
    {
        append(
            fields.entry(REASONING_CONTENT).or_insert(Value::Null),
            piece,
        );
    }
    if delta[EXTRA_CONTENT].is_object() {
        fields.insert(EXTRA_CONTENT.to_owned(), delta[EXTRA_CONTENT].clone());
    }
    for piece in delta[REASONING_DETAILS].as_array().into_iter().flatten() {
        let blocks = fields.entry(REASONING_DETAILS);
        if let Value::Array(blocks) = blocks.or_insert(Value::Array(Vec::new())) {
            absorb_block(blocks, piece);
        }
    }
}

/// A signature holds only for the whole text of its block, so the pieces must be joined.
fn absorb_block(blocks: &mut Vec<Value>, piece: &Value) {
    let Some(piece_fields) = piece.as_object() else {
        return;
    };
    // An encrypted block has `data`, and comes whole.
    if let Some(block) = blocks.last_mut()
        && block["type"] == piece["type"]
        && block["index"] == piece["index"]
        && piece["data"].is_null()
    {
        for (name, value) in piece_fields {
            match value {
                Value::Null => {}
                Value::String(text) if text.is_empty() => {}
                Value::String(text) if STREAMED_FIELDS.contains(&name.as_str()) => {
                    append(&mut block[name], text);
                }
                _ => block[name] = value.clone(),
            }
        }
    } else {
        blocks.push(piece.clone());
    }
}

fn append(field: &mut Value, piece: &str) {
    match field {
        Value::String(text) => text.push_str(piece),
        _ => *field = piece.into(),
    }
}
