//! Reads Hermes's SQLite files without blocking it, and without leaving files behind.

use crate::{Home, Names, Time, files};
use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Runs `query` on the database, or gives the default if there is none.
///
/// A read-only open of a database at rest would create `-wal` and `-shm`, and an immutable one of a live database
/// would miss rows. So the way depends on the `-wal`, and the query is repeated if the agent started meanwhile.
pub fn read<T: Default>(
    path: &Path,
    query: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> Result<T> {
    let Some((_, before)) = files::open(path)? else {
        return Ok(T::default());
    };
    // SQLite keeps its other files beside the database itself, not beside a link to it.
    let real = path
        .canonicalize()
        .with_context(|| files::cannot_read(path))?;
    let is_live = || {
        ["-wal", "-journal"]
            .iter()
            .any(|end| real.with_file_name(files::name(&real) + end).exists())
    };
    let run = |mode: &str| {
        let escaped: String = real
            .as_os_str()
            .as_bytes()
            .iter()
            .map(|byte| format!("%{byte:02X}"))
            .collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(format!("file:{escaped}?{mode}"), flags)?;
        connection.busy_timeout(std::time::Duration::from_millis(750))?;
        query(&connection)
    };
    let at_rest = (!is_live()).then(|| run("immutable=1"));
    let unchanged = || {
        !is_live() && path.metadata().and_then(|now| now.modified()).ok() == before.modified().ok()
    };
    let result = at_rest
        .filter(|_| unchanged())
        .unwrap_or_else(|| run("mode=ro"));
    result
        .map_err(|error| anyhow::anyhow!("{error}"))
        .with_context(|| files::cannot_read(path))
}

pub fn columns(connection: &Connection, table: &str) -> rusqlite::Result<Names> {
    connection
        .prepare("SELECT name FROM pragma_table_info(?1)")?
        .query_map([table], |row| row.get(0))?
        .collect()
}

/// Queries state.db. One without a `sessions` table has no history yet.
pub fn history<T: Default>(
    home: &Home,
    query: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> Result<T> {
    read(&home.join("state.db"), |connection| {
        if columns(connection, "sessions")?.is_empty() {
            Ok(T::default())
        } else {
            query(connection)
        }
    })
}

/// The platforms on which a conversation began since then.
pub fn sources_since(home: &Home, since: Time) -> Result<Names> {
    history(home, |connection| {
        let mut statement =
            connection.prepare("SELECT DISTINCT source FROM sessions WHERE started_at >= ?1")?;
        statement
            .query_map([since.timestamp()], |row| row.get(0))?
            .collect()
    })
}

/// What Hermes stored of a conversation's first request.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub system: String,
    /// Stored since 0.21.5.
    pub tools: Option<Vec<serde_json::Value>>,
}

/// The newest recorded conversation of a platform.
pub fn newest_recorded(home: &Home, platform: &str) -> Result<Option<Recorded>> {
    history(home, |connection| {
        let known = columns(connection, "sessions")?;
        let stored = |column: &str| match known.contains(column) {
            true => format!("(SELECT prompt FROM system_prompts WHERE hash = sessions.{column})"),
            false => "NULL".to_owned(),
        };
        let (prompt, tools) = (stored("system_prompt_hash"), stored("tool_names"));
        let sql = format!(
            "SELECT coalesce({prompt}, system_prompt) AS text, {tools} FROM sessions
             WHERE source = ?1 AND text IS NOT NULL ORDER BY started_at DESC LIMIT 1"
        );
        let schemas = |json: String| Some(Pin::parse(&json)?.tools);
        let recorded = |row: &rusqlite::Row| {
            Ok(Recorded {
                system: row.get(0)?,
                tools: row.get::<_, Option<String>>(1)?.and_then(schemas),
            })
        };
        connection.query_row(&sql, [platform], recorded).optional()
    })
}

/// The tools that a conversation began with, which Hermes stores to keep them the same.
#[derive(Clone, Debug)]
pub struct Pin {
    /// The commit or version of the Hermes that built them.
    pub code: Option<String>,
    pub tools: Vec<serde_json::Value>,
}

impl Pin {
    /// Rows of releases before 0.21.5 hold names alone, and give `None`.
    fn parse(json: &str) -> Option<Self> {
        let stored: serde_json::Value = serde_json::from_str(json).ok()?;
        Some(Self {
            code: stored["version"].as_str().map(str::to_owned),
            tools: stored["tools"].as_array()?.clone(),
        })
    }
}

/// By platform, the pin of the newest conversation that began since then.
pub fn newest_pins(home: &Home, since: Time) -> Result<BTreeMap<String, Pin>> {
    history(home, |connection| {
        let mut pins = BTreeMap::new();
        let known = columns(connection, "sessions")?;
        if !known.contains("tool_names") || columns(connection, "system_prompts")?.is_empty() {
            return Ok(pins);
        }
        // What continues a compressed conversation inherits that one's tools, however old they are.
        let is_new = if known.contains("end_reason") {
            "NOT EXISTS(SELECT 1 FROM sessions WHERE id = own.parent_session_id AND end_reason = 'compression')"
        } else {
            "1"
        };
        let mut statement = connection.prepare(&format!(
            "SELECT source, prompt FROM system_prompts JOIN (
                 SELECT source, tool_names, max(started_at) FROM sessions AS own
                 WHERE started_at >= ?1 AND tool_names IS NOT NULL AND {is_new} GROUP BY source
             ) ON hash = tool_names"
        ))?;
        let mut rows = statement.query([since.timestamp_millis() as f64 / 1000.0])?;
        while let Some(row) = rows.next()? {
            if let Some(pin) = Pin::parse(&row.get::<_, String>(1)?) {
                pins.insert(row.get(0)?, pin);
            }
        }
        Ok(pins)
    })
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub platform: String,
    /// Each sends the fixed part again.
    pub requests: u64,
    /// The tokens that the provider says it read from its cache.
    pub cached_tokens: u64,
}

pub fn conversations_since(home: &Home, since: Time) -> Result<Vec<Conversation>> {
    history(home, |connection| {
        let known = columns(connection, "sessions")?;
        let column = |name| if known.contains(name) { name } else { "0" };
        let (calls, cached) = (column("api_call_count"), column("cache_read_tokens"));
        let mut statement = connection.prepare(&format!(
            "SELECT source, coalesce({cached}, 0),
                    coalesce(nullif({calls}, 0), (SELECT count(*) FROM messages WHERE session_id = sessions.id AND role = 'assistant'))
             FROM sessions WHERE started_at >= ?1"
        ))?;
        let conversation = |row: &rusqlite::Row| {
            Ok(Conversation {
                platform: row.get(0)?,
                cached_tokens: row.get(1)?,
                requests: row.get(2)?,
            })
        };
        statement
            .query_map([since.timestamp()], conversation)?
            .collect()
    })
}
