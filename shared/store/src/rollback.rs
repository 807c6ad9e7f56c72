//! Undoes a change, unless that would discard edits made since.

use crate::atomic::{Access, cannot_write, create_dirs, replace_unchanged};
use crate::backup::{Backup, Entry, FORMAT};
use crate::moving::{clear_aside, move_dir};
use crate::{Store, trim};
use anyhow::{Context, Result, bail, ensure};
use lean_home::skills::digest_of_tree;
use lean_home::{Home, files};
use lean_text::{path as shown, t};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The maker of a change that only records a choice, such as an exception. It is undone by its id alone.
pub const POLICY: &str = "policy";

pub struct Undone {
    pub id: String,
    pub tool: String,
    /// What happened to each file.
    pub lines: Vec<String>,
}

impl Store {
    /// The change with that id, or else the last one that `tool` made; with no tool, the last repair.
    pub fn rollback(&self, home: &Home, tool: Option<&str>, id: Option<&str>) -> Result<Undone> {
        let is_meant = |backup: &Backup| match id {
            Some(id) => backup.id() == id,
            None => {
                !backup.manifest.undone
                    && tool.map_or(backup.manifest.tool != POLICY, |tool| {
                        [tool, "weekly-checkup"].contains(&backup.manifest.tool.as_str())
                    })
            }
        };
        let backups = self.backups()?;
        let mut passed_over = Vec::new();
        for (dir, error) in backups.damaged {
            match id {
                Some(id) if files::name(&dir) == id => return Err(error),
                Some(_) => {}
                None => passed_over.push(t!("backup-damaged", path = shown(&dir))),
            }
        }
        let Some(mut backup) = backups.sound.into_iter().rfind(is_meant) else {
            bail!(
                [vec![t!("nothing-to-undo")], passed_over]
                    .concat()
                    .join(". ")
            );
        };
        ensure!(
            backup.manifest.format <= FORMAT,
            t!("newer-format", path = shown(&backup.dir))
        );
        ensure!(
            !backup.manifest.undone,
            t!("already-undone", id = backup.id())
        );
        let mut lines = restore(&backup.dir, &backup.manifest.entries, home)?;
        lines.extend(passed_over);
        backup.manifest.undone = true;
        backup.save()?;
        Ok(Undone {
            id: backup.id(),
            tool: backup.manifest.tool,
            lines,
        })
    }
}

/// Our own files follow the user's. One that has moved on is left as it is, and does not block the rest.
fn is_bookkeeping(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "json")
}

enum Undo {
    /// `None` stands for no file.
    Replace {
        path: PathBuf,
        current: Option<Vec<u8>>,
        old: Option<Vec<u8>>,
    },
    MoveBack {
        path: PathBuf,
        copy: PathBuf,
    },
    Refill {
        path: PathBuf,
        copy: PathBuf,
    },
}

/// Everything is checked before anything is touched. A step that never happened, after a kill, is passed over.
pub(crate) fn restore(backup: &Path, entries: &[Entry], home: &Home) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let mut work = Vec::new();
    // One change may have replaced a file twice.
    let mut restored: HashMap<PathBuf, Option<Vec<u8>>> = HashMap::new();
    for entry in entries.iter().rev() {
        let (Entry::Replaced { path, .. }
        | Entry::Moved { path, .. }
        | Entry::Trimmed { path, .. }) = entry;
        let name = shown(path);
        let path = home.join(path);
        match entry {
            Entry::Replaced { copy, digest, .. } => {
                let copy = copy.as_ref().map(|copy| backup.join(copy));
                let old = copy
                    .as_ref()
                    .map(|copy| files::read_required(copy, files::DATA_LIMIT))
                    .transpose()?;
                let current = match restored.get(&path) {
                    Some(bytes) => bytes.clone(),
                    None => files::read(&path, files::DATA_LIMIT)?,
                };
                if current == old {
                    continue;
                }
                if current.as_deref().map(files::digest).as_ref() != Some(digest) {
                    if is_earlier_version(current.as_deref(), entries, backup, entry) {
                        continue;
                    }
                    let copy = shown(copy.unwrap_or_default());
                    ensure!(is_bookkeeping(&path), t!("edited-since", path = name, copy));
                    lines.push(t!("left-as-is", path = name));
                    continue;
                }
                restored.insert(path.clone(), old.clone());
                work.push(Undo::Replace { path, current, old });
            }
            Entry::Moved { copy, .. } => {
                let copy = backup.join(copy);
                clear_aside(&path)?;
                if !copy.exists() {
                    continue;
                }
                if path.symlink_metadata().is_ok() {
                    // A move between devices that was killed leaves the folder in both places.
                    let is_same = digest_of_tree(&path)? == digest_of_tree(&copy)?;
                    ensure!(
                        is_same,
                        t!("edited-since", path = name, copy = shown(&copy))
                    );
                    continue;
                }
                work.push(Undo::MoveBack { path, copy });
            }
            Entry::Trimmed { copy, .. } => {
                let copy = backup.join(copy);
                if !copy.exists() {
                    continue;
                }
                work.push(Undo::Refill { path, copy });
            }
        }
        lines.push(t!("restored", path = name));
    }
    // A log may need more room than there is, and must not keep the config from coming back.
    work.sort_by_key(|undo| matches!(undo, Undo::Refill { .. }));
    work.into_iter().try_for_each(Undo::carry_out)?;
    lines.dedup();
    Ok(lines)
}

/// The file is as an earlier entry found it, because a rollback that broke off has already gone back that far.
fn is_earlier_version(
    current: Option<&[u8]>,
    entries: &[Entry],
    backup: &Path,
    later: &Entry,
) -> bool {
    let Entry::Replaced { path: own, .. } = later else {
        return false;
    };
    entries.iter().any(|entry| match entry {
        Entry::Replaced {
            path, copy: None, ..
        } => path == own && current.is_none(),
        Entry::Replaced {
            path,
            copy: Some(copy),
            ..
        } if path == own => files::read_required(&backup.join(copy), files::DATA_LIMIT)
            .is_ok_and(|old| Some(&old[..]) == current),
        _ => false,
    })
}

impl Undo {
    fn carry_out(self) -> Result<()> {
        match self {
            Self::Replace {
                path,
                current,
                old: Some(old),
            } => replace_unchanged(&path, current.as_deref(), &old).map(drop),
            Self::Replace {
                path, old: None, ..
            } => std::fs::remove_file(&path).with_context(|| cannot_write(&path)),
            Self::MoveBack { path, copy } => {
                create_dirs(path.parent().unwrap_or(&path), Access::Shared)?;
                move_dir(&copy, &path)
            }
            Self::Refill { path, copy } => {
                create_dirs(path.parent().unwrap_or(&path), Access::Shared)?;
                trim::refill(&path, &copy)
            }
        }
    }
}
