//! What Hermes keeps about the skills in the home's own folder.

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
    pub is_pinned: bool,
    pub by_agent: bool,
}

fn record(fields: &Value) -> Record {
    let time = |key: &str| fields[key].as_str().and_then(parse_time);
    Record {
        uses: fields["use_count"]
            .as_u64()
            .max(fields["view_count"].as_u64())
            .unwrap_or(0),
        last_used: time("last_used_at").max(time("last_viewed_at")),
        recent_uses: fields["recent_uses"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|time| parse_time(time.as_str()?))
            .collect(),
        created: time("created_at"),
        is_pinned: fields["pinned"] == true,
        by_agent: fields["created_by"] == "agent",
    }
}

impl Records {
    pub fn of(&self, skill: &super::Skill) -> Option<&Record> {
        self.usage
            .get(&skill.name)
            .or_else(|| self.usage.get(&skill.dir_name))
    }

    /// The hash of the version that Hermes last copied in, if the skill is one of its own.
    pub fn bundled_hash(&self, skill: &super::Skill) -> Option<&str> {
        let is_from_hub = self.hub.iter().any(|dir| skill.dir.starts_with(dir));
        self.bundled
            .get(&skill.name)
            .filter(|_| skill.root == 0 && !is_from_hub)
            .map(String::as_str)
    }

    pub fn read(dir: &Path) -> Result<Self> {
        let usage: Map<String, Value> = files::json(&dir.join(".usage.json"))?.unwrap_or_default();
        let lock: Value = files::json(&dir.join(".hub/lock.json"))?.unwrap_or_default();
        let installed = lock["installed"]
            .as_object()
            .into_iter()
            .flat_map(Map::values);
        let manifest = files::text(&dir.join(".bundled_manifest"))?;
        let lines = manifest
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let archived = super::Scan::of(&dir.join(".archive")).skills;
        Ok(Self {
            usage: usage
                .iter()
                .map(|(name, fields)| (name.clone(), record(fields)))
                .collect(),
            bundled: lines
                .map(|line| line.split_once(':').unwrap_or((line, "")))
                .map(|(name, hash)| (name.into(), hash.into()))
                .collect(),
            hub: installed
                .filter_map(|entry| Some(dir.join(entry["install_path"].as_str()?)))
                .collect(),
            archived: archived
                .iter()
                .filter_map(|file| file.parent())
                .map(files::name)
                .collect(),
        })
    }
}
