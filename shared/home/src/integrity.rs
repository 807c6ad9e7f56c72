//! Whether state.db is damaged, at a cost that does not grow with a large file.

use crate::{Home, database, files};
use anyhow::Result;
use rusqlite::{Connection, ErrorCode};

/// Up to this size, every page of the conversations is checked.
const SMALL: u64 = 32 << 20;
const CONVERSATIONS: [&str; 2] = ["sessions", "messages"];

/// SQLite's own words for the damage, if there is any.
pub fn damage(home: &Home) -> Result<Option<String>> {
    let path = home.join("state.db");
    let Some((_, about)) = files::open(&path)? else {
        return Ok(None);
    };
    database::read(&path, |connection| {
        match examine(connection, about.len() <= SMALL) {
            Err(error) if is_damage(&error) => Ok(Some(error.to_string())),
            outcome => outcome,
        }
    })
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

fn examine(connection: &Connection, is_small: bool) -> rusqlite::Result<Option<String>> {
    // A virtual table has no pages of its own, and may need an extension.
    let tables: Vec<String> = connection
        .prepare(
            "SELECT name FROM sqlite_master
             WHERE type = 'table' AND rootpage > 0 AND sql NOT LIKE '%WITHOUT ROWID%'",
        )?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for table in &tables {
        let quoted = table.replace('"', "\"\"");
        // The way to the last row is the one that each write takes.
        connection
            .prepare(&format!(
                "SELECT 1 FROM \"{quoted}\" ORDER BY rowid DESC LIMIT 1"
            ))?
            .exists([])?;
        if is_small && CONVERSATIONS.contains(&table.as_str()) {
            let check = format!("PRAGMA quick_check('{table}')");
            let verdict: String = connection.query_row(&check, [], |row| row.get(0))?;
            if verdict != "ok" {
                return Ok(verdict.lines().next_back().map(str::to_owned));
            }
        }
    }
    Ok(None)
}
