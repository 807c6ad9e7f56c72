//! Notes in skills/.usage.json when a skill was made, changed or used.
//!
//! The records stay loose JSON, since Hermes has fields there that must be kept.

use super::own_folder;
use crate::home::AgentHome;
use anyhow::Result;
use lean_home::files;
use lean_store::Access;
use serde_json::{Map, Value, json};

/// Enough to reach back to the week in which a skill was promoted.
const MAX_RECENT_USES: usize = 50;

pub(crate) enum Event {
    Created,
    Patched,
    Used,
    /// The user has declined to delete it, or has brought it back.
    Kept,
}

pub(crate) fn record(home: &AgentHome, skill_name: &str, event: Event) -> Result<()> {
    let _lock = home.store().lock()?;
    let path = own_folder(home).join(".usage.json");
    let mut records: Map<String, Value> = files::json(&path)?.unwrap_or_default();
    let record = records.entry(skill_name).or_insert(Value::Null);
    if !record.is_object() {
        *record = json!({});
    }

    let now = Value::from(chrono::Utc::now().to_rfc3339());
    match event {
        Event::Created => {
            record["created_at"] = now;
            record["created_by"] = "agent".into();
        }
        Event::Patched => record["last_patched_at"] = now,
        Event::Used => add_use(record, now),
        Event::Kept => record["kept_at"] = now,
    }

    let text = files::pretty_json(&records)?;
    lean_store::replace(&path, text.as_bytes(), Access::Private)?;
    Ok(())
}

fn add_use(record: &mut Value, now: Value) {
    let mut recent_uses = vec![now.clone()];
    if let Some(earlier) = record["recent_uses"].as_array() {
        recent_uses.extend_from_slice(earlier);
    }
    recent_uses.truncate(MAX_RECENT_USES);
    let use_count = record["use_count"].as_u64().unwrap_or(0) + 1;

    record["recent_uses"] = recent_uses.into();
    record["use_count"] = use_count.into();
    record["last_used_at"] = now;
}
