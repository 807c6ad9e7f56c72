//! A message as its rows in `messages` and `lean_messages`.

use crate::chat::{Answer, Message, REASONING_CONTENT};
use crate::text::to_json;
use anyhow::{Result, bail};
use rusqlite::Row;
use serde_json::Map;

/// The columns that only some messages fill.
#[derive(Default)]
pub(super) struct Columns<'a> {
    pub tool_call_id: Option<&'a str>,
    pub tool_calls: Option<String>,
    pub setting: Option<&'a str>,
    pub author: Option<&'a str>,
    pub reasoning: Option<String>,
}

impl<'a> Columns<'a> {
    pub fn of(message: &'a Message) -> Self {
        let mut columns = Self::default();
        match message {
            Message::System { .. } => {}
            Message::User { setting, .. } => columns.setting = Some(setting),
            Message::Tool { tool_call_id, .. } => columns.tool_call_id = Some(tool_call_id),
            Message::Assistant(answer) => {
                columns.author = Some(&answer.author);
                columns.reasoning = Some(to_json(&answer.reasoning));
                if !answer.tool_calls.is_empty() {
                    columns.tool_calls = Some(to_json(&answer.tool_calls));
                }
            }
        }
        columns
    }
}

pub(super) fn read_message(row: &Row) -> Result<Message> {
    let role: String = row.get("role")?;
    let content = text_or_empty(row, "content")?;
    let message = match role.as_str() {
        "system" => Message::System { content },
        "user" => Message::User {
            content,
            setting: text_or_empty(row, "setting")?,
        },
        "assistant" => Message::Assistant(read_answer(row, content)?),
        "tool" => Message::Tool {
            content,
            tool_call_id: text_or_empty(row, "tool_call_id")?,
        },
        _ => bail!("state.db: unknown role {role}"),
    };
    Ok(message)
}

fn read_answer(row: &Row, content: String) -> Result<Answer> {
    let mut reasoning = Map::new();
    if let Some(fields) = row.get::<_, Option<String>>("kept_reasoning")? {
        reasoning = serde_json::from_str(&fields)?;
    } else if let Some(text) = row.get::<_, Option<String>>("reasoning_content")? {
        reasoning.insert(REASONING_CONTENT.to_owned(), text.into());
    }
    Ok(Answer {
        content,
        // Most answers have none, and damaged ones must not block the conversation.
        tool_calls: serde_json::from_str(&text_or_empty(row, "tool_calls")?).unwrap_or_default(),
        reasoning,
        author: text_or_empty(row, "author")?,
    })
}

pub(super) fn text_or_empty(row: &Row, column: &str) -> Result<String> {
    let text: Option<String> = row.get(column)?;
    Ok(text.unwrap_or_default())
}
