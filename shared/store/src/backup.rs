//! One folder per change, with a manifest that says how to undo it.

use crate::Store;
use crate::atomic::{Access, create_dirs, replace};
use anyhow::Result;
use lean_home::{Time, files};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

pub(crate) const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const KEPT: usize = 20;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Manifest {
    pub format: u32,
    pub tool: String,
    pub time: Time,
    pub entries: Vec<Entry>,
    pub undone: bool,
}

/// A path inside the home is stored relative to it, so that a copy of the home never undoes the original.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Entry {
    /// `copy` is absent for a file that the change created. `digest` is of what the change wrote.
    Replaced {
        path: PathBuf,
        copy: Option<String>,
        digest: String,
    },
    Moved {
        path: PathBuf,
        copy: String,
    },
    Trimmed {
        path: PathBuf,
        copy: String,
    },
}

pub(crate) struct Backup {
    pub dir: PathBuf,
    pub manifest: Manifest,
}

impl Backup {
    pub fn id(&self) -> String {
        files::name(&self.dir)
    }

    pub fn save(&self) -> Result<()> {
        replace(&self.dir.join(MANIFEST), files::pretty_json(&self.manifest)?.as_bytes(), Access::Private).map(drop)
    }
}

impl Store {
    pub(crate) fn new_backup(&self, tool: &str, time: Time) -> Result<Backup> {
        let folder = self.folder("backups")?;
        let stamp = time.format("%Y%m%d-%H%M%S").to_string();
        let counter =
            |dir: &PathBuf| Some(files::name(dir).strip_prefix(&stamp)?.trim_start_matches('-').parse().unwrap_or(0));
        let taken: Option<u32> = files::children(&folder)?.iter().filter_map(counter).max();
        let dir = folder.join(taken.map_or_else(|| stamp.clone(), |last| format!("{stamp}-{:03}", last + 1)));
        create_dirs(&dir, Access::Private)?;
        Ok(Backup {
            dir,
            manifest: Manifest { format: FORMAT, tool: tool.to_owned(), time, entries: Vec::new(), undone: false },
        })
    }

    /// Oldest first. A folder without a manifest is from a run that was killed before it changed anything.
    pub(crate) fn backups(&self) -> Result<Vec<Backup>> {
        let read = |dir: PathBuf| Ok(files::json(&dir.join(MANIFEST))?.map(|manifest| Backup { dir, manifest }));
        files::children(&self.dir.join("backups"))?.into_iter().map(read).filter_map(Result::transpose).collect()
    }

    /// Keeps the newest, and every one that holds a moved folder.
    pub(crate) fn prune_backups(&self) -> Result<()> {
        let is_move = |entry: &Entry| matches!(entry, Entry::Moved { .. });
        for old in self.backups()?.iter().rev().skip(KEPT) {
            if old.manifest.undone || !old.manifest.entries.iter().any(is_move) {
                std::fs::remove_dir_all(&old.dir)?;
            }
        }
        Ok(())
    }
}
