//! Which tools were called, where and when.

pub(crate) mod calls;

use crate::dialect::current_name;
use crate::dotenv::Variables;
use crate::sessions::{Session, Sessions, Starter};
use crate::{Home, Names, Time, database, files, from_seconds};
use anyhow::Result;
use calls::{Call, Function};
use rusqlite::{Connection, Row};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::PathBuf;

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
/// Messages are read in pages, since a reader that stays long stalls Hermes's checkpoints.
const PAGE_ROWS: usize = 50_000;

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// By each tool's newest name.
    pub tools: HashMap<String, ToolUse>,
    /// When each skill was loaded, in Unix seconds.
    pub skills: HashMap<String, Vec<f64>>,
    /// A person's conversations, and the start of the first.
    pub conversations: u64,
    pub since: Option<Time>,
    /// All conversations of each platform, also those with no person in them.
    pub platforms: BTreeMap<String, Experience>,
    /// By id.
    pub jobs: HashMap<String, JobUse>,
}

/// How much history there is to judge by.
#[derive(Clone, Copy, Debug)]
pub struct Experience {
    pub conversations: u64,
    pub since: Time,
}

#[derive(Clone, Debug, Default)]
pub struct JobUse {
    /// Those that reached the model, counted up to [`JobUse::ENOUGH_RUNS`].
    pub runs: u64,
    /// All that it or its subagents ever called, by their newest names.
    pub tools: Names,
}

impl JobUse {
    /// With fewer, "never called" says little.
    pub const ENOUGH_RUNS: u64 = 10;
}

#[derive(Clone, Debug, Default)]
pub struct ToolUse {
    pub calls: u64,
    /// The latest use on each platform, in Unix seconds.
    pub last: BTreeMap<String, f64>,
    /// The days on which it was called, counted from 1970.
    pub days: BTreeSet<i64>,
}

impl ToolUse {
    pub fn day_of(seconds: f64) -> i64 {
        const SECONDS_IN_A_DAY: f64 = 86_400.0;
        (seconds / SECONDS_IN_A_DAY) as i64
    }

    pub fn days_used_since(&self, since: Time) -> usize {
        let first_day = Self::day_of(since.timestamp() as f64);
        self.days.range(first_day..).count()
    }

    pub fn last_on(&self, platform: &str) -> Option<Time> {
        self.last.get(platform).copied().map(from_seconds)
    }
}

/// A row of `messages` that calls tools, or holds the result of one.
struct Message<'row> {
    id: i64,
    session: &'row str,
    calls: &'row str,
    /// The tool whose result it holds.
    tool: &'row str,
    time: f64,
    is_active: bool,
}

impl<'row> Message<'row> {
    fn query(connection: &Connection) -> rusqlite::Result<String> {
        let known = database::columns(connection, "messages")?;
        let active = database::column_or(&known, "active", "1");
        Ok(format!(
            "SELECT id, session_id, tool_calls, tool_name, timestamp, {active} FROM messages
             WHERE id > ?1 AND (tool_calls IS NOT NULL OR tool_name IS NOT NULL)
             ORDER BY id LIMIT {PAGE_ROWS}"
        ))
    }

    /// A column may be NULL or of any type, and one odd row must not hide the others.
    fn from_row(row: &'row Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            session: row.get_ref(1)?.as_str().unwrap_or(""),
            calls: row.get_ref(2)?.as_str().unwrap_or(""),
            tool: row.get_ref(3)?.as_str().unwrap_or(""),
            time: row.get(4).unwrap_or(0.0),
            is_active: row.get(5).unwrap_or(true),
        })
    }
}

/// Compaction keeps old rows as inactive, and inserts copies of them.
#[derive(Default)]
struct CompactedCalls {
    /// Of each call's session and id, which would take much more memory themselves.
    hashes: HashSet<u64>,
}

impl CompactedCalls {
    /// Also notes the call, if its message is inactive.
    fn is_copy(&mut self, message: &Message, call: &Call) -> bool {
        let Some(id) = call.id else {
            return false;
        };
        if message.is_active && self.hashes.is_empty() {
            return false;
        }
        let hash = self.hashes.hasher().hash_one((message.session, id.get()));
        if message.is_active {
            self.hashes.contains(&hash)
        } else {
            !self.hashes.insert(hash)
        }
    }
}

impl Usage {
    pub fn read(home: &Home, sessions: &Sessions) -> Result<Self> {
        database::history(home, |connection| {
            let mut usage = Self::default();
            for session in sessions.beginnings() {
                usage.count_conversation(session);
                usage.count_run(connection, session)?;
            }
            usage.read_messages(connection, sessions)?;
            Ok(usage)
        })
    }

    /// They come in the order of their start.
    fn count_conversation(&mut self, session: &Session) {
        let platform = session.starter.platform();
        let since = from_seconds(session.started);
        if !AUTOMATIC.contains(&platform) {
            self.conversations += 1;
            self.since.get_or_insert(since);
        }
        let none_yet = Experience {
            conversations: 0,
            since,
        };
        let experience = self.platforms.entry(platform.to_owned());
        experience.or_insert(none_yet).conversations += 1;
    }

    fn count_run(&mut self, connection: &Connection, session: &Session) -> rusqlite::Result<()> {
        let Starter::Job(id) = &session.starter else {
            return Ok(());
        };
        if self
            .jobs
            .get(id)
            .is_some_and(|job| job.runs == JobUse::ENOUGH_RUNS)
        {
            return Ok(());
        }
        let has_reply = connection
            .prepare_cached("SELECT 1 FROM messages WHERE session_id = ?1 AND role = 'assistant'")?
            .exists([&session.id])?;
        if has_reply {
            self.jobs.entry(id.clone()).or_default().runs += 1;
        }
        Ok(())
    }

    fn read_messages(
        &mut self,
        connection: &Connection,
        sessions: &Sessions,
    ) -> rusqlite::Result<()> {
        let mut statement = connection.prepare(&Message::query(connection)?)?;
        let mut compacted = CompactedCalls::default();
        let unknown = Starter::Platform(String::new());
        let mut last_id = i64::MIN;
        loop {
            let page_start = last_id;
            let mut rows = statement.query([page_start])?;
            while let Some(row) = rows.next()? {
                let message = Message::from_row(row)?;
                last_id = message.id;
                let session = sessions.get(message.session);
                let starter = session.map_or(&unknown, |session| &session.starter);
                // A result shows that its tool was used, but it is the call that is counted.
                self.record(message.tool, starter, message.time, 0);
                for call in calls::parse(message.calls) {
                    if !compacted.is_copy(&message, &call) {
                        self.record_call(&call.into_function(), starter, message.time);
                    }
                }
            }
            if last_id == page_start {
                return Ok(());
            }
        }
    }

    fn record_call(&mut self, function: &Function, starter: &Starter, time: f64) {
        self.record(&function.name, starter, time, 1);
        if let Some(skill) = function.viewed_skill() {
            self.skills.entry(skill).or_default().push(time);
        }
        for tool in function.imported_tools() {
            self.record(tool, starter, time, 1);
        }
        for tool in function.bridged_tools() {
            self.record(&tool, starter, time, 1);
        }
    }

    /// Does without the maps' `entry`, which would copy the names for every row.
    fn record(&mut self, tool: &str, starter: &Starter, time: f64, calls: u64) {
        if tool.is_empty() {
            return;
        }
        let tool = current_name(tool);
        let known = match self.tools.get_mut(tool) {
            Some(known) => known,
            None => self.tools.entry(tool.to_owned()).or_default(),
        };
        known.calls += calls;
        if calls > 0 {
            known.days.insert(ToolUse::day_of(time));
        }
        if let Some(last) = known.last.get_mut(starter.platform()) {
            *last = last.max(time);
        } else {
            known.last.insert(starter.platform().to_owned(), time);
        }
        if let Starter::Job(id) = starter {
            let job = match self.jobs.get_mut(id) {
                Some(job) => job,
                None => self.jobs.entry(id.clone()).or_default(),
            };
            if !job.tools.contains(tool) {
                job.tools.insert(tool.to_owned());
            }
        }
    }
}

/// The tasks on all kanban boards.
/// A gateway creates an empty board by itself, so only rows are a sign of use.
pub fn kanban_tasks(home: &Home, variables: &Variables) -> Result<u64> {
    let root = match variables.get("HERMES_KANBAN_HOME") {
        Some(dir) => PathBuf::from(dir),
        None => home.root.clone(),
    };
    let mut boards = Vec::new();
    for dir in files::children(&root.join("kanban/boards"))? {
        boards.push(dir.join("kanban.db"));
    }
    boards.push(root.join("kanban.db"));
    if let Some(board) = variables.get("HERMES_KANBAN_DB") {
        boards.push(board.into());
    }

    let mut tasks = 0;
    for board in &boards {
        tasks += database::read(board, count_tasks)?;
    }
    Ok(tasks)
}

fn count_tasks(board: &Connection) -> rusqlite::Result<u64> {
    if database::columns(board, "tasks")?.is_empty() {
        return Ok(0);
    }
    board.query_row("SELECT count(*) FROM tasks", [], |row| row.get(0))
}

/// Whether someone has sent `/reload-mcp` since then. The gateway notes that in the conversation.
pub fn mcp_reloaded_since(home: &Home, since: Time) -> Result<bool> {
    database::history(home, |connection| {
        let sql = "SELECT EXISTS(SELECT 1 FROM messages WHERE role = 'user' AND timestamp >= ?1
                   AND content LIKE '%MCP servers have been reloaded%')";
        connection.query_row(sql, [since.timestamp()], |row| row.get(0))
    })
}
