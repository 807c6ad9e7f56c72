//! `lean-agent sessions`.

use super::database::Database;
use crate::home::AgentHome;
use anyhow::Result;
use chrono::Local;
use lean_text::t;

const OPENING_CHARS: usize = 60;

/// A line for each of the newest conversations, the newest first.
pub fn conversations(home: &AgentHome, limit: u32) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if home.join("state.db").exists() {
        for session in Database::open(home)?.outlines(limit)? {
            let time = lean_home::from_seconds(session.ended_at).with_timezone(&Local);
            let words: Vec<_> = session
                .opening
                .split_whitespace()
                .take(OPENING_CHARS)
                .collect();
            let opening = home.mask(&words.join(" "));
            lines.push(format!(
                "{}  {}  {}  {opening:.OPENING_CHARS$}",
                session.id,
                time.format("%F %R"),
                session.model
            ));
        }
    }
    if lines.is_empty() {
        lines.push(t!("no-conversations"));
    }
    Ok(lines)
}
