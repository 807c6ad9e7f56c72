//! changes.json: what each repair took away or gave back, and what it was expected to save.

use crate::{Starter, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// It outlives the backups, of which only the newest are kept.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Journal {
    pub format: u32,
    /// The oldest first.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Change {
    /// That of its backup. Empty if no file had to change.
    pub id: String,
    pub time: Time,
    pub tool: String,
    /// It was rolled back.
    pub undone: bool,
    pub paths: Vec<PathBuf>,
    /// The headlines of the items that it was made for, by their numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    #[serde(flatten)]
    pub effects: Effects,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Effects {
    pub cuts: BTreeSet<Cut>,
    /// The cuts of earlier changes that it took back.
    pub restored: BTreeSet<Cut>,
    pub predictions: Vec<Prediction>,
}

/// One thing that was taken out of the requests. `group` is a toolset or an MCP server.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Cut {
    /// By a key for all platforms. Each that lost it has a cut of its own as well.
    SwitchedOff {
        group: String,
    },
    FromPlatform {
        group: String,
        platform: String,
    },
    FromJob {
        group: String,
        /// Its id.
        job: String,
    },
    FromServer {
        group: String,
        tool: String,
        /// As the server and the config spell the tool.
        own_name: String,
    },
    Deferral {
        group: String,
        tool: String,
    },
}

/// For one job or platform, as things stood at the change.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Prediction {
    pub starter: Starter,
    /// Saved on each request. Negative where it grew.
    pub bytes: i64,
    pub requests_a_month: u64,
    /// Their mean, as Hermes had counted them.
    pub tokens_a_request: u64,
}

impl Cut {
    pub fn group(&self) -> &str {
        match self {
            Self::SwitchedOff { group }
            | Self::FromPlatform { group, .. }
            | Self::FromJob { group, .. }
            | Self::FromServer { group, .. }
            | Self::Deferral { group, .. } => group,
        }
    }

    /// `None` where the whole group went.
    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::SwitchedOff { .. } | Self::FromPlatform { .. } | Self::FromJob { .. } => None,
            Self::FromServer { tool, .. } | Self::Deferral { tool, .. } => Some(tool),
        }
    }
}

impl Effects {
    pub fn absorb(&mut self, other: Self) {
        self.cuts.extend(other.cuts);
        self.restored.extend(other.restored);
        // All were made from the same month, so the first has the mean of the time before.
        for prediction in other.predictions {
            let mut known = self.predictions.iter_mut();
            match known.find(|known| known.starter == prediction.starter) {
                Some(known) => known.bytes += prediction.bytes,
                None => self.predictions.push(prediction),
            }
        }
    }
}

impl Journal {
    pub const FILE: &str = "changes.json";
    pub const FORMAT: u32 = 1;

    /// Those that were not rolled back.
    pub fn in_force(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| !change.undone)
    }

    /// The cuts that were not taken back.
    pub fn standing_cuts(&self) -> BTreeSet<&Cut> {
        let mut standing = BTreeSet::<&Cut>::new();
        for change in self.in_force() {
            standing.retain(|cut| !change.effects.restored.contains(*cut));
            standing.extend(&change.effects.cuts);
        }
        standing
    }

    /// What the user has asked back, and not cut again since.
    pub fn restored(&self) -> BTreeSet<&Cut> {
        let mut restored = BTreeSet::<&Cut>::new();
        for change in self.in_force() {
            restored.retain(|cut| !change.effects.cuts.contains(*cut));
            restored.extend(&change.effects.restored);
        }
        restored
    }
}
