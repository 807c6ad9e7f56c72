//! Near the context limit, old turns become `{topic, decision, refs}` entries.

use crate::chat::{Client, Message, Options, without_thinking};
use crate::history::{History, SummaryEntry};
use crate::providers::Tier;
use crate::text::{head, json_bytes, to_json};
use anyhow::{Result, bail};
use lean_text::t;
use serde_json::{Value, json};

/// How much of a tool call the summarising model sees.
const CALL_BYTES: usize = 500;
/// And how much of the request in hand, which it need not keep.
const REQUEST_BYTES: usize = 500;
/// The model is told a limit in characters, and a Chinese one has this many bytes.
const BYTES_PER_CHARACTER: usize = 3;
/// An entry at the limits of [`response_format`], in ASCII.
const ENTRY_BYTES: usize = 330;

/// How the window is shared out, in bytes.
struct Budget {
    /// The newest messages, which stay as they are.
    kept: usize,
    /// The old messages that one request can summarise.
    summarised: usize,
    summary: usize,
}

impl Budget {
    fn of(window_bytes: usize) -> Self {
        Self {
            kept: window_bytes / 6,
            summarised: window_bytes * 3 / 5,
            summary: window_bytes / 6,
        }
    }
}

/// Replaces the oldest messages by a summary. The request in hand stays word for word. On any
/// failure the conversation stays as it is.
pub(crate) async fn shorten(
    client: &Client<'_>,
    history: &mut History,
    window_bytes: usize,
) -> Result<()> {
    let budget = Budget::of(window_bytes);
    let request = history.request_in_hand();
    let Some(count) = count_to_summarise(history.messages(), request, &budget) else {
        bail!(t!("nothing-to-summarise"));
    };
    let transcript = transcript(&history.messages()[..count], request);
    let mut replaced = Vec::new();
    let mut old_messages = Vec::new();
    for (position, message) in history.messages()[..count].iter().enumerate() {
        if Some(position) != request {
            replaced.push(position);
            old_messages.push(message);
        }
    }
    let old_summary = to_json(&history.state().summary);
    // Each round at least halves what it replaces, so repeating it comes to an end.
    let replaced_bytes = json_bytes(&old_messages) + old_summary.len();
    let max_bytes = budget.summary.min(replaced_bytes / 2);

    let messages = vec![
        Message::system(instructions(max_bytes)),
        Message::user(format!("Earlier entries: {old_summary}\n\n{transcript}")),
    ];
    let mut options = Options::default();
    // A small model keeps to JSON only under a grammar, which not every provider takes.
    if client.model().tier() != Tier::Cloud {
        options.response_format = Some(response_format(max_bytes));
    }
    let reply = client.complete(messages, options, None).await?;

    match find_entries(reply.answer()) {
        Some(entries) if to_json(&entries).len() <= max_bytes => {
            history.replace_with_summary(&replaced, entries)
        }
        _ => bail!(t!("summary-unusable")),
    }
}

/// How many of the oldest messages go. A result stays with its call.
///
/// The first possible cut is taken whatever the budget says, since nothing less would help.
fn count_to_summarise(
    messages: &[Message],
    request: Option<usize>,
    budget: &Budget,
) -> Option<usize> {
    let mut sizes: Vec<usize> = messages
        .iter()
        .map(|message| to_json(message).len())
        .collect();
    // It stays, so a cut gains nothing by it.
    if let Some(request) = request {
        sizes[request] = 0;
    }
    let total_bytes: usize = sizes.iter().sum();

    let mut chosen = None;
    let mut removed_bytes = 0;
    for count in 1..messages.len() {
        let was_short_enough = total_bytes - removed_bytes <= budget.kept;
        removed_bytes += sizes[count - 1];
        if messages[count].is_tool_result() || removed_bytes == 0 {
            continue;
        }
        if chosen.is_some() && (was_short_enough || removed_bytes > budget.summarised) {
            break;
        }
        chosen = Some(count);
    }
    chosen
}

fn instructions(max_bytes: usize) -> String {
    let characters = max_bytes / BYTES_PER_CHARACTER;
    let form = r#"{"entries":[{"topic":"","decision":"","refs":["files, names, numbers"]}]}"#;
    format!(
        "Summarize this conversation for the assistant that continues it. \
         Merge the earlier entries with the new turns, \
         and keep what the user asked for and what is still open. \
         Answer with JSON only, at most {characters} characters: {form}"
    )
}

fn transcript(messages: &[Message], request: Option<usize>) -> String {
    let mut text = String::new();
    for (position, message) in messages.iter().enumerate() {
        let mut content = without_thinking(message.content());
        if Some(position) == request {
            content = head(content, REQUEST_BYTES);
        }
        text.push_str(&format!("{}: {content}", message.role()));
        for call in message.tool_calls() {
            text.push(' ');
            text.push_str(head(&to_json(&call.function), CALL_BYTES));
        }
        text.push('\n');
    }
    text
}

fn response_format(max_bytes: usize) -> Value {
    let max_entries = (max_bytes / ENTRY_BYTES).max(1);
    let entry = json!({
        "type": "object",
        "required": ["topic", "decision", "refs"],
        "properties": {
            "topic": {"type": "string", "maxLength": 40},
            "decision": {"type": "string", "maxLength": 120},
            "refs": {"type": "array", "maxItems": 3, "items": {"type": "string", "maxLength": 40}},
        },
    });
    let schema = json!({
        "type": "object",
        "required": ["entries"],
        "properties": {
            "entries": {"type": "array", "minItems": 1, "maxItems": max_entries, "items": entry},
        },
    });
    json!({"type": "json_schema", "json_schema": {"name": "summary", "schema": schema}})
}

/// The first list of entries in the text. Models wrap JSON in fences and prose.
fn find_entries(text: &str) -> Option<Vec<SummaryEntry>> {
    for (start, _) in text.match_indices('[') {
        let mut values =
            serde_json::Deserializer::from_str(&text[start..]).into_iter::<Vec<SummaryEntry>>();
        if let Some(Ok(entries)) = values.next()
            && !entries.is_empty()
        {
            return Some(entries);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(kept: usize, summarised: usize) -> Budget {
        Budget {
            kept,
            summarised,
            summary: 0,
        }
    }

    #[test]
    fn the_cut_ends_where_the_rest_is_short_enough_or_the_start_too_long() {
        let messages = vec![Message::user("hello"); 10];
        let size = json_bytes(&messages[..1]);
        for (budget, expected) in [
            (budget(3 * size, usize::MAX), 7),
            (budget(0, 4 * size), 4),
            (budget(0, 0), 1),
        ] {
            assert_eq!(count_to_summarise(&messages, None, &budget), Some(expected));
        }
    }

    #[test]
    fn a_result_stays_with_the_message_before_it() {
        let result = Message::Tool {
            content: String::new(),
            tool_call_id: "c".into(),
        };
        let messages = [Message::user("a"), result, Message::user("b")];
        assert_eq!(count_to_summarise(&messages, None, &budget(0, 0)), Some(2));
        assert_eq!(
            count_to_summarise(&messages[..2], None, &budget(0, 0)),
            None
        );
    }
}
