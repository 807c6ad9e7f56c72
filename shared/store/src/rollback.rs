//! Finds the change that the user means, and marks it as undone once it is.

use crate::backup::{Backup, BackupSummary, Backups, FORMAT, Manifest};
use crate::restore::restore;
use crate::state::Store;
use anyhow::{Result, bail, ensure};
use lean_home::{Home, files};
use lean_text::{path as shown, t};

/// The maker of a change that only records a choice, such as an exception. It is undone by its id
/// alone.
pub const POLICY_TOOL: &str = "policy";
/// It makes the repairs of all other tools, so each of them can undo its changes.
const CHECKUP: &str = "weekly-checkup";

pub struct Undone {
    pub id: String,
    pub tool: String,
    /// What happened to each file.
    pub lines: Vec<String>,
}

impl Store {
    /// Of those that have not been undone.
    pub fn last_change_by(&self, tool: &str) -> Result<Option<BackupSummary>> {
        let mut sound = Backups::read(self)?.sound.into_iter();
        let last = sound.rfind(|backup| backup.manifest.tool == tool && !backup.manifest.undone);
        Ok(last.map(|backup| backup.summary()))
    }

    /// The change with that id, or else the last one that `tool` made; with no tool, the last
    /// repair.
    pub fn rollback(&self, home: &Home, tool: Option<&str>, id: Option<&str>) -> Result<Undone> {
        let backups = Backups::read(self)?;
        let mut warnings = Vec::new();
        let chosen = match id {
            Some(id) => with_id(backups, id)?,
            None => {
                // One of these may have been the last change.
                for damaged in &backups.damaged {
                    warnings.push(t!("backup-damaged", path = shown(&damaged.dir)));
                }
                let mut sound = backups.sound.into_iter();
                sound.rfind(|backup| can_be_undone_by(tool, &backup.manifest))
            }
        };
        let Some(mut backup) = chosen else {
            warnings.insert(0, t!("nothing-to-undo"));
            bail!(warnings.join(". "));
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
        lines.extend(warnings);
        backup.manifest.undone = true;
        backup.save()?;
        Ok(Undone {
            id: backup.id(),
            tool: backup.manifest.tool,
            lines,
        })
    }
}

fn with_id(backups: Backups, id: &str) -> Result<Option<Backup>> {
    for damaged in backups.damaged {
        if files::name(&damaged.dir) == id {
            return Err(damaged.cause);
        }
    }
    Ok(backups.sound.into_iter().find(|backup| backup.id() == id))
}

fn can_be_undone_by(tool: Option<&str>, change: &Manifest) -> bool {
    if change.undone {
        return false;
    }
    match tool {
        Some(tool) => change.tool == tool || change.tool == CHECKUP,
        None => change.tool != POLICY_TOOL,
    }
}
