//! One folder per change, with a manifest that says how to undo it.

use crate::atomic::{Access, create_dirs, replace};
use crate::state::Store;
use anyhow::Result;
use lean_home::{Time, files};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The newest that is understood. Only a change of a job needs it.
pub(crate) const FORMAT: u32 = 2;
const FORMAT_WITHOUT_JOBS: u32 = 1;
const FOLDER: &str = "backups";
const MANIFEST: &str = "manifest.json";
const BACKUPS_KEPT: usize = 20;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Manifest {
    pub format: u32,
    pub tool: String,
    /// Orders the changes, since a clock can be set back. The first release wrote none, and ordered
    /// by name.
    #[serde(default)]
    pub sequence: u64,
    pub time: Time,
    pub entries: Vec<Entry>,
    pub undone: bool,
}

/// A path inside the home is stored relative to it, so that a copy of the home never undoes the
/// original. `copy` is a name in the backup's folder.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Entry {
    /// `copy` is absent for a file that the change created. `digest` is of what the change wrote.
    Replaced {
        path: PathBuf,
        copy: Option<String>,
        digest: String,
        /// Of a YAML file, a copy of what the change wrote. With it, the change can be told from
        /// later ones.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        written: Option<String>,
    },
    Moved {
        path: PathBuf,
        copy: String,
    },
    Trimmed {
        path: PathBuf,
        copy: String,
    },
    /// `old` and `new` are JSON. The `copy` of the whole file is for people, and not for undoing.
    #[serde(rename = "job-list")]
    JobList {
        path: PathBuf,
        copy: String,
        job: String,
        old: String,
        new: String,
    },
}

impl Entry {
    fn path(&self) -> &Path {
        match self {
            Self::Replaced { path, .. }
            | Self::Moved { path, .. }
            | Self::Trimmed { path, .. }
            | Self::JobList { path, .. } => path,
        }
    }
}

/// What a backup tells of its change.
#[derive(Clone)]
pub struct BackupSummary {
    pub id: String,
    pub time: Time,
    pub tool: String,
    pub undone: bool,
    /// Relative to the home, where they are inside it.
    pub paths: Vec<PathBuf>,
}

impl Store {
    /// Those whose manifest can be read, the oldest first.
    pub fn backups(&self) -> Result<Vec<BackupSummary>> {
        Ok(Backups::read(self)?
            .sound
            .iter()
            .map(Backup::summary)
            .collect())
    }
}

pub(crate) struct Backup {
    pub dir: PathBuf,
    pub manifest: Manifest,
}

impl Backup {
    /// An empty folder. Its manifest is not saved yet.
    pub fn create(store: &Store, tool: &str, time: Time) -> Result<Self> {
        let folder = store.folder(FOLDER)?;
        let dir = folder.join(free_name(&folder, time)?);
        let last_sequence = match Backups::read(store)?.sound.last() {
            Some(last) => last.manifest.sequence,
            None => 0,
        };
        create_dirs(&dir, Access::Private)?;
        let manifest = Manifest {
            format: FORMAT_WITHOUT_JOBS,
            tool: tool.to_owned(),
            sequence: last_sequence.saturating_add(1),
            time,
            entries: Vec::new(),
            undone: false,
        };
        Ok(Self { dir, manifest })
    }

    pub fn id(&self) -> String {
        files::name(&self.dir)
    }

    pub fn summary(&self) -> BackupSummary {
        let mut paths = Vec::from_iter(
            self.manifest
                .entries
                .iter()
                .map(|entry| entry.path().to_owned()),
        );
        paths.dedup();
        BackupSummary {
            id: self.id(),
            time: self.manifest.time,
            tool: self.manifest.tool.clone(),
            undone: self.manifest.undone,
            paths,
        }
    }

    /// Whether it has, for any of the entries, a moved folder or a log's lines, which exist nowhere
    /// else.
    pub fn holds_only_copy(&self, entries: &[Entry]) -> bool {
        entries.iter().any(|entry| match entry {
            // An earlier version of a file has a successor.
            Entry::Replaced { .. } | Entry::JobList { .. } => false,
            Entry::Moved { copy, .. } | Entry::Trimmed { copy, .. } => self.dir.join(copy).exists(),
        })
    }

    pub fn save(&self) -> Result<()> {
        let json = files::pretty_json(&self.manifest)?;
        replace(&self.dir.join(MANIFEST), json.as_bytes(), Access::Private)?;
        Ok(())
    }
}

/// The time, as in `20270228-120000`. Further backups of the same second add `-001`, `-002` and so
/// on.
fn free_name(folder: &Path, time: Time) -> Result<String> {
    let stamp = time.format("%Y%m%d-%H%M%S").to_string();
    let mut taken = Vec::new();
    for dir in files::children(folder)? {
        if let Some(suffix) = files::name(&dir).strip_prefix(&stamp) {
            // The first of its second has no number.
            let number: u32 = suffix.trim_start_matches('-').parse().unwrap_or(0);
            taken.push(number);
        }
    }
    Ok(match taken.iter().max() {
        Some(highest) => format!("{stamp}-{:03}", highest + 1),
        None => stamp,
    })
}

/// A folder whose manifest cannot be read. It is never removed.
pub(crate) struct DamagedBackup {
    pub dir: PathBuf,
    pub cause: anyhow::Error,
}

/// All backups of a store.
#[derive(Default)]
pub(crate) struct Backups {
    /// Oldest first.
    pub sound: Vec<Backup>,
    pub damaged: Vec<DamagedBackup>,
}

impl Backups {
    pub fn read(store: &Store) -> Result<Self> {
        let mut backups = Self::default();
        for dir in files::children(&store.dir.join(FOLDER))? {
            match files::json(&dir.join(MANIFEST)) {
                Ok(Some(manifest)) => backups.sound.push(Backup { dir, manifest }),
                // Its run was killed before it changed anything.
                Ok(None) => {}
                Err(cause) => backups.damaged.push(DamagedBackup { dir, cause }),
            }
        }
        backups.sound.sort_by_key(|backup| backup.manifest.sequence);
        Ok(backups)
    }

    /// Keeps the newest, and every one that holds the only copy of something.
    pub fn prune(store: &Store) -> Result<()> {
        let backups = Self::read(store)?;
        for old in backups.sound.iter().rev().skip(BACKUPS_KEPT) {
            let is_understood = old.manifest.format <= FORMAT;
            if is_understood && !old.holds_only_copy(&old.manifest.entries) {
                std::fs::remove_dir_all(&old.dir)?;
            }
        }
        Ok(())
    }
}
