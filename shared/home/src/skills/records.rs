//! What Hermes keeps about the skills in the home's own folder.

use super::scan::Scan;
use super::skill::Skill;
use crate::{Names, Time, files, parse_time};
use anyhow::Result;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Records {
    /// No record means that no use was seen, not that there was none.
    pub usage: HashMap<String, Record>,
    /// For each bundled skill, the hash of the version last copied in. Empty in the oldest format.
    pub bundled: BTreeMap<String, String>,
    /// The folders of skills installed from a hub.
    pub hub: Vec<PathBuf>,
    /// The folder names below `.archive`.
    pub archived: Names,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub uses: u64,
    pub last_used: Option<Time>,
    /// Only lean-agent records these.
    pub recent_uses: Vec<Time>,
    pub created: Option<Time>,
    /// When it was last changed, or the user said to keep it.
    pub last_tended: Option<Time>,
    pub is_pinned: bool,
    pub by_agent: bool,
}

fn time(value: &Value) -> Option<Time> {
    parse_time(value.as_str()?)
}

fn record(fields: &Value) -> Record {
    let recent_uses = fields["recent_uses"].as_array().into_iter().flatten();
    Record {
        uses: fields["use_count"]
            .as_u64()
            .max(fields["view_count"].as_u64())
            .unwrap_or(0),
        last_used: time(&fields["last_used_at"]).max(time(&fields["last_viewed_at"])),
        recent_uses: recent_uses.filter_map(time).collect(),
        created: time(&fields["created_at"]),
        last_tended: time(&fields["last_patched_at"]).max(time(&fields["kept_at"])),
        is_pinned: fields["pinned"] == true,
        by_agent: fields["created_by"] == "agent",
    }
}

impl Records {
    pub fn of(&self, skill: &Skill) -> Option<&Record> {
        self.usage
            .get(&skill.name)
            .or(self.usage.get(&skill.dir_name))
    }

    /// The hash of the version that Hermes last copied in, if the skill is one of its own.
    pub fn bundled_hash(&self, skill: &Skill) -> Option<&str> {
        let hash = self.bundled.get(&skill.name)?;
        let is_from_hub = self.hub.iter().any(|dir| skill.dir.starts_with(dir));
        if skill.is_own() && !is_from_hub {
            Some(hash)
        } else {
            None
        }
    }

    pub fn read(dir: &Path) -> Result<Self> {
        let mut records = Self::default();
        let usage: Map<String, Value> = files::json(&dir.join(".usage.json"))?.unwrap_or_default();
        for (name, fields) in usage {
            records.usage.insert(name, record(&fields));
        }
        let lock: Value = files::json(&dir.join(".hub/lock.json"))?.unwrap_or_default();
        for entry in lock["installed"]
            .as_object()
            .into_iter()
            .flat_map(Map::values)
        {
            if let Some(path) = entry["install_path"].as_str() {
                records.hub.push(dir.join(path));
            }
        }
        for line in files::text(&dir.join(".bundled_manifest"))?
            .lines()
            .map(str::trim)
        {
            if !line.is_empty() {
                let (name, hash) = line.split_once(':').unwrap_or((line, ""));
                records.bundled.insert(name.to_owned(), hash.to_owned());
            }
        }
        for file in Scan::of(&dir.join(".archive")).skills {
            records.archived.extend(file.parent().map(files::name));
        }
        Ok(records)
    }
}
