//! The files of the state folder. docs/formats.md has the promise that goes with them.

use crate::{
    Figures, FollowedInventory, Inventory, Names, SpaceBaseline, SpentMonth, Time, ToolGroup,
    Volume,
};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A file byte for byte, so that a plan can tell whether it has changed meanwhile.
#[derive(Clone, Debug, Default)]
pub struct FileText {
    pub path: PathBuf,
    /// `None` if there is no such file.
    pub text: Option<String>,
}

/// The figures that the user has accepted.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Baseline {
    pub format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<PromptBaseline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logs: Option<LogsBaseline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disk: Option<DiskUse>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub space: Option<SpaceBaseline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inventory: Option<Inventory>,
}

impl Baseline {
    pub const FORMAT: u32 = 1;
}

impl Default for Baseline {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            prompt: None,
            logs: None,
            disk: None,
            space: None,
            inventory: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct PromptBaseline {
    #[serde(flatten)]
    pub figures: Figures,
    pub taken: Time,
    /// config.yaml set something.
    #[serde(default)]
    pub had_settings: bool,
    /// For each toolset that joined after the first baseline, the last day on which it was known to
    /// be absent.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub absent_on: BTreeMap<ToolGroup, NaiveDate>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct LogsBaseline {
    pub taken: Time,
    /// Digests of the unknown warnings and errors that had been seen. Their text may be private.
    pub known: Names,
}

/// By the name of each [`HeavyPart`] that has a file.
pub type DiskUse = BTreeMap<String, Weight>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Weight {
    pub bytes: u64,
    pub files: u64,
}

impl std::ops::AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.files += other.files;
    }
}

/// What tends to fill a home, the logs aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeavyPart {
    Database,
    Sessions,
    Snapshots,
    Backups,
    Checkpoints,
    CronOutput,
    Cache,
    OwnBackups,
}

impl HeavyPart {
    pub const ALL: [Self; 8] = [
        Self::Database,
        Self::Sessions,
        Self::Snapshots,
        Self::Backups,
        Self::Checkpoints,
        Self::CronOutput,
        Self::Cache,
        Self::OwnBackups,
    ];

    /// Below the home.
    pub fn paths(self) -> &'static [&'static str] {
        match self {
            Self::Database => &["state.db", "state.db-wal"],
            Self::Sessions => &["sessions"],
            Self::Snapshots => &["state-snapshots"],
            Self::Backups => &["backups"],
            Self::Checkpoints => &["checkpoints"],
            Self::CronOutput => &["cron/output"],
            Self::Cache => &[
                "cache",
                "audio_cache",
                "image_cache",
                "video_cache",
                "document_cache",
                "browser_screenshots",
            ],
            Self::OwnBackups => &["lean/backups"],
        }
    }

    /// It goes by its first path.
    pub fn name(self) -> &'static str {
        self.paths()[0]
    }
}

/// The scheduled runs, and the lowest point since the baseline.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct History {
    pub format: u32,
    pub runs: Vec<Run>,
    pub lowest: Option<LowestPrompt>,
    #[serde(default)]
    pub lowest_disk: Option<LowestDisk>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inventory: Option<FollowedInventory>,
}

impl History {
    pub const FILE: &str = "history.json";
    pub const FORMAT: u32 = 1;

    /// A new baseline starts anew.
    pub fn lowest_prompt_since(&self, baseline: &PromptBaseline) -> Option<&Figures> {
        let lowest = self.lowest.as_ref()?;
        (lowest.baseline_taken == baseline.taken).then_some(&lowest.figures)
    }

    pub fn inventory_since<'a>(&'a self, baseline: Option<&'a Inventory>) -> Option<&'a Inventory> {
        match &self.inventory {
            Some(followed)
                if followed.baseline_taken == baseline.map(|accepted| accepted.taken) =>
            {
                Some(&followed.inventory)
            }
            _ => baseline,
        }
    }

    pub fn lowest_disk_since<'a>(&'a self, baseline: &'a DiskUse) -> &'a DiskUse {
        match &self.lowest_disk {
            Some(known) if known.baseline == *baseline => &known.lowest,
            _ => baseline,
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Run {
    pub time: Time,
    pub problems: u64,
    pub gaps: u64,
    /// Bytes per request, by platform.
    pub totals: BTreeMap<String, u64>,
    /// The bytes of the home's heavy parts.
    pub disk: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub volume: Option<Volume>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spending: Option<SpentMonth>,
}

/// The baseline's figures, less every saving that a scheduled run has seen since.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct LowestPrompt {
    pub baseline_taken: Time,
    pub figures: Figures,
}

/// The baseline's heavy parts, and the least that each has weighed since. Stored as a pair.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(from = "[DiskUse; 2]", into = "[DiskUse; 2]")]
pub struct LowestDisk {
    pub baseline: DiskUse,
    pub lowest: DiskUse,
}

impl From<[DiskUse; 2]> for LowestDisk {
    fn from([baseline, lowest]: [DiskUse; 2]) -> Self {
        Self { baseline, lowest }
    }
}

impl From<LowestDisk> for [DiskUse; 2] {
    fn from(disk: LowestDisk) -> Self {
        [disk.baseline, disk.lowest]
    }
}

/// Tells our entries in `skills.disabled` from the user's.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Ledger {
    pub format: u32,
    pub archived: Names,
    pub woken: BTreeMap<String, Time>,
}

impl Ledger {
    pub const FILE: &str = "tiers.json";
    pub const FORMAT: u32 = 1;

    pub fn wake(&mut self, name: &str, now: Time) {
        self.archived.remove(name);
        self.woken.insert(name.to_owned(), now);
    }
}

/// When a repair last changed something that a gateway does not pick up by itself.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Pending {
    pub reload_mcp: Option<Time>,
    pub restart: Option<Time>,
}

impl Pending {
    pub const FILE: &str = "pending.json";
}
