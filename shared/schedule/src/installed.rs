//! install.json: what the last `install` set up.

use crate::chat::owner::OwnerChat;
use crate::cron_line::CronLine;
use anyhow::Result;
use chrono_tz::Tz;
use lean_home::{Time, files};
use lean_snapshot::Snapshot;
use lean_store::Store;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

pub(crate) const FILE: &str = "install.json";
pub(crate) const FORMAT: u32 = 1;
/// The target that is no chat.
pub(crate) const LOCAL: &str = "local";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Via {
    Hermes,
    Crontab,
    Systemd,
}

impl Via {
    pub fn label(self) -> &'static str {
        match self {
            Self::Hermes => "Hermes cron",
            Self::Crontab => "crontab",
            Self::Systemd => "systemd",
        }
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Installed {
    pub format: u32,
    pub via: Via,
    pub schedule: CronLine,
    /// Targets, with commas between them.
    pub deliver: String,
    /// The script that the scheduler runs.
    pub wrapper: PathBuf,
    /// What the script runs.
    pub program: PathBuf,
    pub since: Time,
    #[serde(default)]
    pub all_profiles: bool,
    /// Where `/lean` answers.
    #[serde(default)]
    pub owner_chats: Vec<OwnerChat>,
    /// The users that `--owner` has named.
    #[serde(default)]
    pub owners: Vec<String>,
}

impl Installed {
    pub fn read(store: &Store) -> Result<Option<Self>> {
        files::versioned(&store.dir.join(FILE), FORMAT)
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.save(FILE, files::pretty_json(self)?.as_bytes())
    }

    pub fn chats(&self) -> Vec<String> {
        self.deliver
            .split(',')
            .filter(|target| *target != LOCAL)
            .map(str::to_owned)
            .collect()
    }

    /// Hermes's jobs follow its `timezone` setting. Without a valid one, and for the others, the
    /// machine's zone holds.
    pub fn zone(&self, snapshot: &Snapshot) -> Option<Tz> {
        if self.via != Via::Hermes {
            return None;
        }
        let name = match snapshot.variables.if_readable()?.get("HERMES_TIMEZONE") {
            Some(name) => name,
            None => snapshot
                .settings
                .if_readable()?
                .at(&["timezone"])
                .str()?
                .to_owned(),
        };
        name.trim().parse().ok()
    }
}
