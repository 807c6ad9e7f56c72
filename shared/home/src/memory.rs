//! The two memory files, against their caps.

use crate::{Home, Settings, Time, database, files};
use anyhow::Result;

#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
pub struct MemoryFile {
    pub name: &'static str,
    pub cap_setting: &'static str,
    pub characters: u64,
    pub cap: u64,
}

/// Between two notes.
pub const SEPARATOR: &str = "\n§\n";

/// Oldest first.
pub fn notes(path: &std::path::Path) -> Result<Vec<String>> {
    let text = files::text(path)?.replace("\r\n", "\n");
    Ok(text
        .trim()
        .split(SEPARATOR)
        .filter(|note| !note.is_empty())
        .map(str::to_owned)
        .collect())
}

pub fn read(home: &Home, settings: &Settings) -> Result<Vec<MemoryFile>> {
    Ok(vec![
        read_one(home, settings, "MEMORY.md", "memory_char_limit", 2200)?,
        read_one(home, settings, "USER.md", "user_char_limit", 1375)?,
    ])
}

fn read_one(
    home: &Home,
    settings: &Settings,
    name: &'static str,
    cap_setting: &'static str,
    default_cap: u64,
) -> Result<MemoryFile> {
    let text = files::text(&home.join("memories").join(name))?;
    Ok(MemoryFile {
        name,
        cap_setting,
        characters: text.trim().chars().count() as u64,
        cap: settings
            .at(&["memory", cap_setting])
            .count()
            .unwrap_or(default_cap),
    })
}

/// How many writes failed since then, with no later success to show that the agent made room.
pub fn refused_writes(home: &Home, since: Time) -> Result<u64> {
    let results: Vec<bool> = database::history(home, |connection| {
        let mut statement = connection.prepare(
            "SELECT coalesce(content LIKE '%\"success\": false%' OR content LIKE '%\"success\":false%'
                    OR content LIKE '{\"error\"%', 0) FROM messages
             WHERE id > (SELECT max(id) FROM messages) - 20000 AND tool_name = 'memory' AND timestamp >= ?1
             ORDER BY id DESC",
        )?;
        statement
            .query_map([since.timestamp()], |row| row.get(0))?
            .collect()
    })?;
    Ok(results.into_iter().take_while(|refused| *refused).count() as u64)
}
