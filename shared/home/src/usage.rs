//! Which tools were called, where and when.

use crate::toolsets::current_name;
use crate::{Home, Time, database, files, from_seconds};
use anyhow::Result;
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;

/// Conversations that no person takes part in.
const AUTOMATIC: [&str; 8] = [
    "cron",
    "subagent",
    "webhook",
    "msgraph_webhook",
    "kanban",
    "curator",
    "tool",
    "batch",
];

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// By each tool's newest name.
    pub tools: HashMap<String, ToolUse>,
    /// When each skill was loaded, in Unix seconds.
    pub skills: HashMap<String, Vec<f64>>,
    /// A person's conversations, and the start of the first.
    pub conversations: u64,
    pub since: Option<Time>,
}

#[derive(Clone, Debug, Default)]
pub struct ToolUse {
    pub calls: u64,
    /// The latest use on each platform, in Unix seconds.
    last: BTreeMap<String, f64>,
}

impl ToolUse {
    pub fn last_on(&self, platform: &str) -> Option<Time> {
        self.last.get(platform).copied().map(from_seconds)
    }
}

/// Stored nested or flat.
#[derive(Deserialize)]
struct Call<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    function: Option<Function<'a>>,
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Function<'a> {
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

/// Models pass JSON inside a string.
fn unwrapped(value: Value) -> Value {
    value
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or(value)
}

/// The skill that a call of `skill_view` loads. Reading one of its other files is part of the same use.
fn viewed(arguments: &RawValue) -> Option<String> {
    let arguments = unwrapped(serde_json::from_str(arguments.get()).ok()?);
    let name = arguments["name"]
        .as_str()
        .filter(|_| arguments["file_path"].as_str().is_none_or(str::is_empty))?;
    name.rsplit(['/', ':']).next().map(str::to_owned)
}

/// The tools that a call of the tool-search bridge stands for.
fn bridged(arguments: &RawValue) -> Option<Vec<String>> {
    let arguments = unwrapped(serde_json::from_str(arguments.get()).ok()?);
    let calls = unwrapped(arguments["calls"].clone());
    let calls = calls
        .as_array()
        .map_or(std::slice::from_ref(&arguments), Vec::as_slice);
    Some(
        calls
            .iter()
            .filter_map(|call| call["name"].as_str().map(str::to_owned))
            .collect(),
    )
}

impl Usage {
    pub fn read(home: &Home) -> Result<Self> {
        database::history(home, |connection| {
            let mut usage = Self::default();
            let platforms = usage.read_sessions(connection)?;
            let known = database::columns(connection, "messages")?;
            let active = if known.contains("active") {
                "active"
            } else {
                "1"
            };
            let mut statement = connection.prepare(&format!(
                "SELECT id, session_id, tool_calls, tool_name, timestamp, {active} FROM messages
                 WHERE id > ?1 AND (tool_calls IS NOT NULL OR tool_name IS NOT NULL) ORDER BY id LIMIT 50000"
            ))?;
            // Compaction keeps old rows as inactive and inserts copies.
            let mut compacted = HashSet::new();
            let (mut done, mut reached) = (i64::MIN, i64::MIN + 1);
            // In pages, since a reader that stays long stalls Hermes's checkpoints.
            while reached > done {
                done = reached;
                let mut rows = statement.query([done])?;
                while let Some(row) = rows.next()? {
                    let text = |column| {
                        row.get_ref(column)
                            .map(|value| value.as_str().unwrap_or(""))
                    };
                    let (session, time) = (text(1)?, row.get(4).unwrap_or(0.0));
                    let platform = platforms.get(session).map_or("", String::as_str);
                    reached = row.get(0)?;
                    usage.record(text(3)?, platform, time, 0);
                    let is_active = row.get(5).unwrap_or(true);
                    let calls = Some(text(2)?).filter(|calls| !calls.is_empty());
                    for call in calls
                        .and_then(|calls| serde_json::from_str::<Vec<Call>>(calls).ok())
                        .unwrap_or_default()
                    {
                        let id = call.id.filter(|_| !is_active || !compacted.is_empty());
                        let id = id.map(|id| platforms.hasher().hash_one((session, id.get())));
                        if id.is_none_or(|id| {
                            if is_active {
                                !compacted.contains(&id)
                            } else {
                                compacted.insert(id)
                            }
                        }) {
                            usage.record_call(call, platform, time);
                        }
                    }
                }
            }
            Ok(usage)
        })
    }

    /// Counts the conversations, and gives each one's platform. A subagent works for its parent's.
    fn read_sessions(
        &mut self,
        connection: &Connection,
    ) -> rusqlite::Result<HashMap<String, String>> {
        let has_parents = database::columns(connection, "sessions")?.contains("parent_session_id");
        let parent = if has_parents {
            "parent_session_id"
        } else {
            "NULL"
        };
        let mut statement = connection.prepare(&format!(
            "SELECT id, source, started_at, {parent} FROM sessions"
        ))?;
        let (mut rows, mut platforms) = (statement.query([])?, HashMap::<String, String>::new());
        while let Some(row) = rows.next()? {
            let (source, parent): (String, Option<String>) = (row.get(1)?, row.get(3)?);
            if parent.is_none() && !AUTOMATIC.contains(&source.as_str()) {
                let started = from_seconds(row.get(2)?);
                self.conversations += 1;
                self.since = Some(self.since.map_or(started, |since| since.min(started)));
            }
            let inherited = parent
                .filter(|_| source == "subagent")
                .and_then(|parent| platforms.get(&parent).cloned());
            platforms.insert(row.get(0)?, inherited.unwrap_or(source));
        }
        Ok(platforms)
    }

    fn record_call(&mut self, call: Call, platform: &str, time: f64) {
        let Function { name, arguments } = call.function.unwrap_or(Function {
            name: call.name,
            arguments: call.arguments,
        });
        self.record(&name, platform, time, 1);
        if let Some(skill) = arguments.filter(|_| name == "skill_view").and_then(viewed) {
            self.skills.entry(skill).or_default().push(time);
        }
        for inner in arguments
            .filter(|_| name == "tool_call")
            .and_then(bridged)
            .unwrap_or_default()
        {
            self.record(&inner, platform, time, 1);
        }
    }

    fn record(&mut self, tool: &str, platform: &str, time: f64, calls: u64) {
        if tool.is_empty() {
            return;
        }
        let tool = current_name(tool);
        let Some(known) = self.tools.get_mut(tool) else {
            self.tools.insert(
                tool.to_owned(),
                ToolUse {
                    calls,
                    last: BTreeMap::from([(platform.to_owned(), time)]),
                },
            );
            return;
        };
        known.calls += calls;
        match known.last.get_mut(platform) {
            Some(last) => *last = last.max(time),
            None => known.last.extend([(platform.to_owned(), time)]),
        }
    }
}

/// The tasks on all kanban boards. A gateway creates an empty board by itself, so only rows are a sign of use.
pub fn kanban_tasks(home: &Home, variables: &crate::dotenv::Variables) -> Result<u64> {
    let root = variables
        .get("HERMES_KANBAN_HOME")
        .map_or_else(|| home.root.clone(), Into::into);
    let named = files::children(&root.join("kanban/boards"))?;
    let boards = named.iter().chain([&root]).map(|dir| dir.join("kanban.db"));
    let count = |connection: &Connection| match database::columns(connection, "tasks")?.is_empty() {
        true => Ok(0),
        false => connection.query_row("SELECT count(*) FROM tasks", [], |row| row.get::<_, u64>(0)),
    };
    boards
        .chain(variables.get("HERMES_KANBAN_DB").map(Into::into))
        .map(|board| database::read(&board, count))
        .sum()
}

/// Whether someone has sent `/reload-mcp` since then. The gateway notes that in the conversation.
pub fn mcp_reloaded_since(home: &Home, since: Time) -> Result<bool> {
    database::history(home, |connection| {
        let sql = "SELECT EXISTS(SELECT 1 FROM messages WHERE role = 'user' AND timestamp >= ?1
                   AND content LIKE '%MCP servers have been reloaded%')";
        connection.query_row(sql, [since.timestamp()], |row| row.get(0))
    })
}
