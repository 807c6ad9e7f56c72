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
    /// Orders the changes, since a clock can be set back. The first release wrote none, and ordered by name.
    #[serde(default)]
    pub sequence: u64,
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

    /// A moved folder or a log's lines, which exist nowhere else. An earlier version of a file has a successor.
    pub fn holds_only_copy(&self, entry: &Entry) -> bool {
        match entry {
            Entry::Replaced { .. } => false,
            Entry::Moved { copy, .. } | Entry::Trimmed { copy, .. } => self.dir.join(copy).exists(),
        }
    }

    pub fn save(&self) -> Result<()> {
        replace(
            &self.dir.join(MANIFEST),
            files::pretty_json(&self.manifest)?.as_bytes(),
            Access::Private,
        )
        .map(drop)
    }
}

/// The folder `backups`.
#[derive(Default)]
pub(crate) struct Backups {
    /// Oldest first.
    pub sound: Vec<Backup>,
    /// Folders whose manifest cannot be read, each with the cause. They are never removed.
    pub damaged: Vec<(PathBuf, anyhow::Error)>,
}

impl Store {
    pub(crate) fn new_backup(&self, tool: &str, time: Time) -> Result<Backup> {
        let folder = self.folder("backups")?;
        let stamp = time.format("%Y%m%d-%H%M%S").to_string();
        let counter = |dir: &PathBuf| {
            Some(
                files::name(dir)
                    .strip_prefix(&stamp)?
                    .trim_start_matches('-')
                    .parse()
                    .unwrap_or(0),
            )
        };
        let taken: Option<u32> = files::children(&folder)?.iter().filter_map(counter).max();
        let dir = folder
            .join(taken.map_or_else(|| stamp.clone(), |last| format!("{stamp}-{:03}", last + 1)));
        let sequence = self
            .backups()?
            .sound
            .last()
            .map_or(0, |last| last.manifest.sequence)
            .saturating_add(1);
        create_dirs(&dir, Access::Private)?;
        let manifest = Manifest {
            format: FORMAT,
            tool: tool.to_owned(),
            sequence,
            time,
            entries: Vec::new(),
            undone: false,
        };
        Ok(Backup { dir, manifest })
    }

    pub(crate) fn backups(&self) -> Result<Backups> {
        let mut backups = Backups::default();
        for dir in files::children(&self.dir.join("backups"))? {
            match files::json(&dir.join(MANIFEST)) {
                Ok(Some(manifest)) => backups.sound.push(Backup { dir, manifest }),
                // Its run was killed before it changed anything.
                Ok(None) => {}
                Err(error) => backups.damaged.push((dir, error)),
            }
        }
        backups.sound.sort_by_key(|backup| backup.manifest.sequence);
        Ok(backups)
    }

    /// Keeps the newest, and every one that holds the only copy of something.
    pub(crate) fn prune_backups(&self) -> Result<()> {
        for old in self.backups()?.sound.iter().rev().skip(KEPT) {
            let is_needed = old
                .manifest
                .entries
                .iter()
                .any(|entry| old.holds_only_copy(entry));
            if !is_needed && old.manifest.format <= FORMAT {
                std::fs::remove_dir_all(&old.dir)?;
            }
        }
        Ok(())
    }
}
