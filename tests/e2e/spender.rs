//! A home whose state.db has counts of tokens, as Hermes 0.19 and later keep them.

use crate::sandbox::{Sandbox, days_ago};
use rusqlite::Connection;
use serde_json::{Value, json};

const SCHEMA: &str = "
    PRAGMA synchronous = OFF;
    CREATE TABLE sessions (
        id TEXT PRIMARY KEY, source, started_at, system_prompt, parent_session_id, ended_at,
        end_reason, message_count, model, api_call_count, input_tokens
    );
    CREATE TABLE session_model_usage (
        session_id, model, billing_provider, task, api_call_count, input_tokens, cache_read_tokens,
        output_tokens, estimated_cost_usd, cost_status, first_seen, last_seen
    );
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_name, timestamp
    );";

pub struct Spender {
    pub sandbox: Sandbox,
    database: Connection,
}

pub fn seconds(days: f64) -> i64 {
    days_ago(days).timestamp()
}

impl Spender {
    pub fn new(config: &str) -> Self {
        let sandbox = Sandbox::new(config);
        sandbox.agent(|agent| agent["reads_lists"] = true.into());
        let database = Connection::open(sandbox.home.join("state.db")).unwrap();
        database.execute_batch(SCHEMA).unwrap();
        Self { sandbox, database }
    }

    /// The object's keys are the columns.
    pub fn insert(&self, table: &str, row: Value) {
        let columns = Vec::from_iter(row.as_object().unwrap().keys().cloned());
        let values = Vec::from_iter(columns.iter().map(|name| format!("?1 ->> '{name}'")));
        let sql = format!(
            "INSERT INTO {table} ({}) VALUES ({})",
            columns.join(", "),
            values.join(", ")
        );
        self.database.execute(&sql, [row.to_string()]).unwrap();
    }

    /// Its usage, of two requests, has `more` in place of the usual values.
    pub fn session(&self, id: &str, source: &str, days: f64, tokens: u64, more: Value) {
        let time = seconds(days);
        self.insert(
            "sessions",
            json!({
                "id": id, "source": source, "started_at": time, "api_call_count": 2,
                "parent_session_id": more["parent"],
            }),
        );
        let mut usage = json!({
            "session_id": id, "model": "usual", "task": "", "api_call_count": 2,
            "input_tokens": tokens, "first_seen": time, "last_seen": time,
        });
        for (key, value) in more.as_object().into_iter().flatten() {
            if key != "parent" {
                usage[key] = value.clone();
            }
        }
        self.insert("session_model_usage", usage);
    }

    pub fn reply(&self, session: &str, days: f64, content: &str, tool: Option<&str>) {
        let calls = tool.map(|name| json!([{"function": {"name": name}}]).to_string());
        self.insert(
            "messages",
            json!({
                "session_id": session, "role": "assistant", "content": content,
                "tool_calls": calls, "timestamp": seconds(days),
            }),
        );
    }

    /// One run of the job with that id, which calls one tool. Gives the id of its session.
    pub fn run_of(&self, job: &str, days: f64, tokens: u64, tool: &str) -> String {
        let id = format!("cron_{job}_{}", days_ago(days).format("%Y%m%d_%H%M%S"));
        self.session(&id, "cron", days, tokens, Value::Null);
        self.reply(&id, days, "", Some(tool));
        self.reply(&id, days, "[SILENT]", None);
        id
    }

    /// 20 conversations in 40 days that called this tool alone.
    pub fn with_history(self, platform: &str, tool: &str) -> Self {
        for day in 0..20 {
            let id = format!("{platform}{day}");
            let days = f64::from(40 - day);
            self.session(&id, platform, days, 10_000, Value::Null);
            self.reply(&id, days, "", Some(tool));
        }
        self
    }
}
