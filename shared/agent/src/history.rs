//! state.db, with the columns of Hermes's that the other tools read. Each message is on disk before the next step.

use crate::AgentHome;
use anyhow::{Context, Result};
use lean_prompt::Request;
use lean_text::t;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::os::unix::fs::OpenOptionsExt;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS sessions (
        id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT, system_prompt TEXT,
        parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, message_count INTEGER DEFAULT 0,
        tool_call_count INTEGER DEFAULT 0, api_call_count INTEGER DEFAULT 0, input_tokens INTEGER DEFAULT 0,
        output_tokens INTEGER DEFAULT 0, cache_read_tokens INTEGER DEFAULT 0);
    CREATE TABLE IF NOT EXISTS messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
        tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, reasoning_content TEXT, timestamp REAL NOT NULL,
        active INTEGER NOT NULL DEFAULT 1);
    CREATE INDEX IF NOT EXISTS idx_messages_session ON messages (session_id, timestamp);
    COMMIT;";
const FORMAT: u32 = 1;

/// What a conversation keeps besides its messages, in `sessions.model_config`.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct State {
    lean_agent: u32,
    pub tools: Vec<Value>,
    /// The provider and the model, once the first message has chosen them.
    pub model: Option<(String, String)>,
    /// The model cannot call tools, and none has been needed.
    pub is_without_tools: bool,
    pub summary: Vec<crate::summary::Entry>,
}

pub(crate) struct History {
    database: Connection,
    pub id: String,
    pub system: String,
    pub state: State,
    /// Those that no summary has replaced.
    pub messages: Vec<Value>,
}

fn now() -> f64 {
    chrono::Utc::now().timestamp_millis() as f64 / 1000.0
}

fn open(home: &AgentHome) -> Result<Connection> {
    let path = home.home.join("state.db");
    home.prepare()?;
    let open = || -> Result<Connection> {
        std::fs::File::options()
            .create(true)
            .append(true)
            .mode(0o600)
            .open(&path)?;
        let database = Connection::open(&path)?;
        database.execute_batch(SCHEMA)?;
        Ok(database)
    };
    open().with_context(|| t!("cannot-write", path = lean_text::path(&path)))
}

impl History {
    pub fn begin(home: &AgentHome, prefix: Request) -> Result<Self> {
        let id = format!(
            "{}_{:06x}",
            chrono::Local::now().format("%Y%m%d_%H%M%S"),
            std::process::id()
        );
        let state = State {
            lean_agent: FORMAT,
            tools: prefix.tools,
            ..State::default()
        };
        Ok(Self {
            database: open(home)?,
            id,
            system: prefix.system,
            state,
            messages: Vec::new(),
        })
    }

    /// With no id, the one that was last talked in.
    pub fn resume(home: &AgentHome, id: Option<&str>) -> Result<Self> {
        let database = open(home)?;
        let sql = "SELECT id, system_prompt, model_config FROM sessions
                   WHERE coalesce(id = ?1, 1) AND model_config LIKE '{\"lean_agent\":%' ORDER BY ended_at DESC";
        let found = database
            .query_row(sql, [id], |row| <(String, String, String)>::try_from(row))
            .optional()?;
        let (id, system, state) = found.with_context(|| t!("no-conversation"))?;
        let state: State = serde_json::from_str(&state)?;
        anyhow::ensure!(state.lean_agent <= FORMAT, t!("newer-format", path = &id));
        let message = |row: &rusqlite::Row| {
            let mut message = json!({"role": row.get::<_, String>(0)?, "content": row.get::<_, Option<String>>(1)?});
            for key in ["tool_call_id", "tool_calls", "reasoning_content"] {
                if let Some(text) = row.get::<_, Option<String>>(key)? {
                    message[key] = if key == "tool_calls" {
                        serde_json::from_str(&text).unwrap_or_default()
                    } else {
                        text.into()
                    };
                }
            }
            Ok(message)
        };
        let sql = "SELECT role, content, tool_call_id, tool_calls, reasoning_content FROM messages
                   WHERE session_id = ?1 AND active ORDER BY id";
        let messages = database
            .prepare(sql)?
            .query_map([&id], message)?
            .collect::<rusqlite::Result<_>>()?;
        Ok(Self {
            database,
            id,
            system,
            state,
            messages,
        })
    }

    pub fn save_state(&self) -> Result<()> {
        let sql = "INSERT INTO sessions (id, source, model, model_config, system_prompt, started_at) VALUES (?1, 'cli', ?2, ?3, ?4, ?5)
                   ON CONFLICT (id) DO UPDATE SET model = ?2, model_config = ?3";
        let model = self.state.model.as_ref().map(|(_, name)| name);
        self.database.execute(
            sql,
            params![
                self.id,
                model,
                serde_json::to_string(&self.state)?,
                self.system,
                now()
            ],
        )?;
        Ok(())
    }

    pub fn push(&mut self, message: Value, tool: Option<&str>) -> Result<()> {
        let (calls, transaction) = (
            message["tool_calls"].as_array(),
            self.database.transaction()?,
        );
        let [role, content, call_id, reasoning] =
            ["role", "content", "tool_call_id", "reasoning_content"]
                .map(|key| message[key].as_str());
        transaction.execute(
            "INSERT INTO messages (session_id, role, content, tool_call_id, tool_calls, tool_name, reasoning_content,
                                   timestamp) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                self.id,
                role,
                content,
                call_id,
                calls.map(|calls| json!(calls).to_string()),
                tool,
                reasoning,
                now()
            ],
        )?;
        let sql = "UPDATE sessions SET message_count = message_count + 1, tool_call_count = tool_call_count + ?,
                   ended_at = ? WHERE id = ?";
        transaction.execute(sql, params![calls.map_or(0, Vec::len), now(), self.id])?;
        transaction.commit()?;
        self.messages.push(message);
        Ok(())
    }

    /// As in Hermes, `input_tokens` leaves out what was read from the cache.
    pub fn count(&self, usage: &Value) -> Result<()> {
        let cached = usage["prompt_tokens_details"]["cached_tokens"]
            .as_u64()
            .or(usage["prompt_cache_hit_tokens"].as_u64())
            .unwrap_or(0);
        let [input, output] =
            ["prompt_tokens", "completion_tokens"].map(|key| usage[key].as_u64().unwrap_or(0));
        let sql = "UPDATE sessions SET api_call_count = api_call_count + 1, input_tokens = input_tokens + ?,
                   output_tokens = output_tokens + ?, cache_read_tokens = cache_read_tokens + ? WHERE id = ?";
        self.database.execute(
            sql,
            params![input.saturating_sub(cached), output, cached, self.id],
        )?;
        Ok(())
    }

    /// The first `count` messages give way to the summary. They stay on disk.
    pub fn replace(&mut self, count: usize, summary: Vec<crate::summary::Entry>) -> Result<()> {
        let (state, transaction) = (
            State {
                summary,
                ..self.state.clone()
            },
            self.database.transaction()?,
        );
        let sql = "UPDATE messages SET active = 0
                   WHERE id IN (SELECT id FROM messages WHERE session_id = ?1 AND active ORDER BY id LIMIT ?2)";
        transaction.execute(sql, params![self.id, count])?;
        transaction.execute(
            "UPDATE sessions SET model_config = ? WHERE id = ?",
            params![serde_json::to_string(&state)?, self.id],
        )?;
        transaction.commit()?;
        self.messages.drain(..count);
        self.state = state;
        Ok(())
    }

    /// The calls of the last answer that have no result yet.
    pub fn open_calls(&self) -> Vec<Value> {
        let answered = self
            .messages
            .iter()
            .rev()
            .take_while(|message| message["role"] == "tool")
            .count();
        let calls = self
            .messages
            .iter()
            .rev()
            .nth(answered)
            .and_then(|message| message["tool_calls"].as_array());
        calls
            .into_iter()
            .flatten()
            .skip(answered)
            .cloned()
            .collect()
    }

    pub fn answer(&mut self, call: &Value, result: &str) -> Result<()> {
        self.push(
            json!({"role": "tool", "content": result, "tool_call_id": call["id"]}),
            call["function"]["name"].as_str(),
        )
    }

    /// The messages of a request. Some chat templates refuse two of the user's in a row, so these are joined.
    pub fn for_request(&self) -> Vec<Value> {
        let earlier = format!(
            "[Earlier in this conversation: {}]",
            json!(self.state.summary)
        );
        let summary =
            (!self.state.summary.is_empty()).then(|| json!({"role": "user", "content": earlier}));
        let mut all = vec![json!({"role": "system", "content": self.system})];
        let says_nothing = |message: &Value| {
            message["role"] == "assistant"
                && message["content"] == ""
                && message["tool_calls"].is_null()
        };
        for message in summary
            .iter()
            .chain(&self.messages)
            .filter(|message| !says_nothing(message))
        {
            match all
                .last_mut()
                .filter(|last| last["role"] == "user" && message["role"] == "user")
            {
                Some(last) => {
                    last["content"] = [&last["content"], &message["content"]]
                        .map(|text| text.as_str().unwrap_or(""))
                        .join("\n\n")
                        .into()
                }
                None => all.push(message.clone()),
            }
        }
        // The model has been told of its mistake, and servers refuse a request that repeats it.
        let calls = all
            .iter_mut()
            .filter_map(|message| message.get_mut("tool_calls")?.as_array_mut())
            .flatten();
        for arguments in calls.filter_map(|call| call.pointer_mut("/function/arguments")) {
            if serde_json::from_str::<serde::de::IgnoredAny>(arguments.as_str().unwrap_or(""))
                .is_err()
            {
                *arguments = "{}".into();
            }
        }
        all
    }
}
