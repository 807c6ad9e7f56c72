//! Undoes a change, unless that would discard edits made since.

use crate::Store;
use crate::atomic::{Access, cannot_write, create_dirs, replace_unchanged};
use crate::backup::{Backup, Entry, FORMAT};
use crate::change::move_dir;
use anyhow::{Context, Result, ensure};
use lean_home::{Home, files};
use lean_text::{path as shown, t};
use std::path::Path;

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
        let mut backup = self.backups()?.into_iter().rfind(is_meant).with_context(|| t!("nothing-to-undo"))?;
        ensure!(backup.manifest.format <= FORMAT, t!("newer-format", path = shown(&backup.dir)));
        ensure!(!backup.manifest.undone, t!("already-undone", id = backup.id()));
        let lines = restore(&backup, home)?;
        backup.manifest.undone = true;
        backup.save()?;
        Ok(Undone { id: backup.id(), tool: backup.manifest.tool, lines })
    }
}

/// Our own files follow the user's. One that has moved on is left as it is, and does not block the rest.
fn is_bookkeeping(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

/// Everything is checked before anything is touched. A step that never happened, after a kill, is passed over.
pub(crate) fn restore(backup: &Backup, home: &Home) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let mut work: Vec<Box<dyn FnOnce() -> Result<()>>> = Vec::new();
    for entry in backup.manifest.entries.iter().rev() {
        let (Entry::Replaced { path, .. } | Entry::Moved { path, .. } | Entry::Trimmed { path, .. }) = entry;
        let (name, path) = (shown(path), home.join(path));
        match entry {
            Entry::Replaced { copy, digest, .. } => {
                let copy = copy.as_ref().map(|copy| backup.dir.join(copy));
                let read = |copy: &Path| files::read_required(copy, files::DATA_LIMIT);
                let (old, current) = (copy.as_deref().map(read).transpose()?, files::read(&path, files::DATA_LIMIT)?);
                if current == old {
                    continue;
                }
                if current.as_deref().map(files::digest).as_ref() != Some(digest) {
                    ensure!(
                        is_bookkeeping(&path),
                        t!("edited-since", path = name, copy = shown(copy.unwrap_or_default()))
                    );
                    lines.push(t!("left-as-is", path = name));
                    continue;
                }
                work.push(Box::new(move || match old {
                    Some(old) => replace_unchanged(&path, current.as_deref(), &old).map(drop),
                    None => std::fs::remove_file(&path).with_context(|| cannot_write(&path)),
                }));
            }
            Entry::Moved { copy, .. } => {
                let copy = backup.dir.join(copy);
                if !copy.exists() {
                    continue;
                }
                ensure!(path.symlink_metadata().is_err(), t!("edited-since", path = name, copy = shown(&copy)));
                work.push(Box::new(move || {
                    create_dirs(path.parent().unwrap_or(&path), Access::Shared)?;
                    move_dir(&copy, &path)
                }));
            }
            Entry::Trimmed { copy, .. } => {
                lines.push(t!("log-stays-trimmed", path = name, copy = shown(backup.dir.join(copy))));
                continue;
            }
        }
        lines.push(t!("restored", path = name));
    }
    work.into_iter().try_for_each(|step| step())?;
    Ok(lines)
}
