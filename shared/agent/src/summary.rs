//! Near the context limit, old turns become `{topic, decision, refs}` entries.

use crate::client::Client;
use crate::history::History;
use crate::models::Tier;
use crate::{AgentHome, head};
use anyhow::{Context, Result, ensure};
use lean_text::t;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Entry {
    topic: String,
    decision: String,
    /// Files, commands, names and numbers that may be needed again.
    #[serde(default)]
    refs: Vec<String>,
}

pub(crate) fn bytes(messages: &[Value]) -> usize {
    messages
        .iter()
        .map(|message| message.to_string().len())
        .sum()
}

/// How many of the oldest messages go: all but `kept` bytes, and no more than `most`. A result stays with its call.
fn cut(messages: &[Value], kept: usize, most: usize) -> Option<usize> {
    let mut cuts = (1..messages.len()).filter(|cut| messages[*cut]["role"] != "tool");
    let first = cuts.next()?;
    Some(
        cuts.take_while(|cut| {
            bytes(&messages[..*cut]) <= most && bytes(&messages[*cut - 1..]) > kept
        })
        .last()
        .unwrap_or(first),
    )
}

fn transcript(messages: &[Value]) -> String {
    let line = |message: &Value| {
        let calls = message["tool_calls"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|call| format!(" {}", head(&call["function"].to_string(), 500)));
        format!(
            "{}: {}{}\n",
            message["role"].as_str().unwrap_or(""),
            message["content"].as_str().unwrap_or(""),
            calls.collect::<String>()
        )
    };
    messages.iter().map(line).collect()
}

/// Models wrap JSON in fences and prose.
fn parse(text: &str) -> Option<Vec<Entry>> {
    let mut starts = text.match_indices('[').map(|(at, _)| &text[at..]);
    starts.find_map(|rest| {
        serde_json::Deserializer::from_str(rest)
            .into_iter::<Vec<Entry>>()
            .next()?
            .ok()
            .filter(|entries| !entries.is_empty())
    })
}

/// `window` is in bytes. On any failure the conversation stays as it is.
pub(crate) async fn shorten(
    home: &AgentHome,
    client: &Client,
    history: &mut History,
    window: usize,
) -> Result<()> {
    let count = cut(&history.messages, window / 6, window * 3 / 5)
        .with_context(|| t!("nothing-to-summarise"))?;
    let earlier = json!(history.state.summary).to_string();
    let room = ((bytes(&history.messages[..count]) + earlier.len()) / 2).min(window / 6);
    let form =
        json!({"entries": [{"topic": "", "decision": "", "refs": ["files, names, numbers"]}]});
    let order = format!(
        "Summarize this conversation for the assistant that continues it. Merge the earlier entries with the new \
         turns, and keep what the user asked for and what is still open. Answer with JSON only, at most {} \
         characters: {form}",
        room / 3
    );
    let text = format!(
        "Earlier entries: {earlier}\n\n{}",
        transcript(&history.messages[..count])
    );
    let entry = json!({"type": "object", "required": ["topic", "decision", "refs"], "properties": {
        "topic": {"type": "string", "maxLength": 40}, "decision": {"type": "string", "maxLength": 120},
        "refs": {"type": "array", "maxItems": 3, "items": {"type": "string", "maxLength": 40}},
    }});
    let entries =
        json!({"type": "array", "minItems": 1, "maxItems": (room / 330).max(1), "items": entry});
    let schema =
        json!({"type": "object", "required": ["entries"], "properties": {"entries": entries}});
    // A small model keeps to JSON only under a grammar, which not every provider takes.
    let more = (client.model.tier() != Tier::Cloud).then(
        || json!({"response_format": {"type": "json_schema", "json_schema": {"name": "summary", "schema": schema}}}),
    );
    let messages = vec![
        json!({"role": "system", "content": order}),
        json!({"role": "user", "content": text}),
    ];
    let reply = client
        .complete(home, messages, more.unwrap_or_default(), &mut |_| {})
        .await?;
    let entries = parse(&reply.text).with_context(|| t!("summary-unusable"))?;
    ensure!(
        json!(entries).to_string().len() <= room,
        t!("summary-unusable")
    );
    history.replace(count, entries)
}
