//! Reads Hermes's SQLite files without blocking it, and without leaving files behind.

use crate::{Home, Names, Time, files};
use anyhow::{Context, Result};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

/// How long a query waits for a writer's lock.
const BUSY_TIMEOUT: Duration = Duration::from_millis(750);

/// Runs `query` on the database, or gives the default if there is none.
///
/// A read-only open of a database at rest would create `-wal` and `-shm`, and an immutable one of a
/// live database would miss rows. So the way depends on the `-wal`, and the query is repeated if
/// the agent started meanwhile.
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
    query_live_or_at_rest(&real, &before, query)
        // The message alone, since the error's source only says it again.
        .map_err(|error| anyhow::anyhow!("{error}"))
        .with_context(|| files::cannot_read(path))
}

fn query_live_or_at_rest<T>(
    path: &Path,
    before: &Metadata,
    query: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    if !is_live(path) {
        let result = connect(path, "immutable=1").and_then(|connection| query(&connection));
        if !is_live(path) && files::modified(path) == before.modified().ok().map(Time::from) {
            return result;
        }
    }
    query(&connect(path, "mode=ro")?)
}

fn is_live(database: &Path) -> bool {
    let name = files::name(database);
    database.with_file_name(format!("{name}-wal")).exists()
        || database.with_file_name(format!("{name}-journal")).exists()
}

fn connect(path: &Path, uri_parameter: &str) -> rusqlite::Result<Connection> {
    let escaped = percent_encode(path.as_os_str().as_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(format!("file:{escaped}?{uri_parameter}"), flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

/// A table that does not exist has none.
pub fn columns(connection: &Connection, table: &str) -> rusqlite::Result<Names> {
    connection
        .prepare("SELECT name FROM pragma_table_info(?1)")?
        .query_map([table], |row| row.get(0))?
        .collect()
}

/// The column's name for a query, or `fallback` for a release whose table lacks it.
pub(crate) fn column_or<'a>(columns: &Names, name: &'a str, fallback: &'a str) -> &'a str {
    if columns.contains(name) {
        name
    } else {
        fallback
    }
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
        connection
            .prepare("SELECT DISTINCT source FROM sessions WHERE started_at >= ?1")?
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

impl Recorded {
    fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let stored: Option<String> = row.get("pin")?;
        let pin = stored.as_deref().and_then(Pin::parse);
        Ok(Self {
            system: row.get("text")?,
            tools: pin.map(|pin| pin.tools),
        })
    }
}

/// The newest recorded conversation of a platform.
pub fn newest_recorded(home: &Home, platform: &str) -> Result<Option<Recorded>> {
    history(home, |connection| {
        let known = columns(connection, "sessions")?;
        let prompt = text_behind_hash(&known, "system_prompt_hash");
        let pin = text_behind_hash(&known, "tool_names");
        let sql = format!(
            "SELECT coalesce({prompt}, system_prompt) AS text, {pin} AS pin FROM sessions
             WHERE source = ?1 AND text IS NOT NULL ORDER BY started_at DESC LIMIT 1"
        );
        connection
            .query_row(&sql, [platform], Recorded::from_row)
            .optional()
    })
}

/// Later releases keep each long text once, and its hash in a column of `sessions`.
fn text_behind_hash(columns: &Names, column: &str) -> String {
    if columns.contains(column) {
        format!("(SELECT prompt FROM system_prompts WHERE hash = sessions.{column})")
    } else {
        "NULL".to_owned()
    }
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
            "NOT EXISTS(SELECT 1 FROM sessions
                        WHERE id = own.parent_session_id AND end_reason = 'compression')"
        } else {
            "1"
        };
        // The `+` has SQLite go by the index of the start, and not read every session.
        let mut statement = connection.prepare(&format!(
            "SELECT source, prompt FROM system_prompts JOIN (
                 SELECT source, tool_names, max(started_at) FROM sessions AS own
                 WHERE started_at >= ?1 AND tool_names IS NOT NULL AND {is_new} GROUP BY +source
             ) ON hash = tool_names"
        ))?;
        let since_seconds = since.timestamp_millis() as f64 / 1000.0;
        let mut rows = statement.query([since_seconds])?;
        while let Some(row) = rows.next()? {
            let stored: String = row.get("prompt")?;
            if let Some(pin) = Pin::parse(&stored) {
                pins.insert(row.get("source")?, pin);
            }
        }
        Ok(pins)
    })
}
