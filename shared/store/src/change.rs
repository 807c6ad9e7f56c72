//! Carries out plans: for each, its backups first, then each step.

use crate::atomic::{Access, Written, replace, replace_unchanged};
use crate::backup::{Backup, Entry};
use crate::moving::move_dir;
use crate::{Store, rollback, trim};
use anyhow::{Context, Result, ensure};
use lean_home::skills::digest_of_tree;
use lean_home::{Home, Time, files};
use lean_report::Step;
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

/// Plans that succeed or fail each on its own, and that one rollback undoes together. The caller holds the lock.
pub struct Change<'a> {
    store: &'a Store,
    home: &'a Home,
    tool: &'a str,
    time: Time,
    /// Made by the first plan.
    backup: Option<Backup>,
}

pub struct Committed {
    pub id: String,
    pub backup: PathBuf,
}

impl Store {
    pub fn begin<'a>(&'a self, home: &'a Home, tool: &'a str, time: Time) -> Change<'a> {
        Change {
            store: self,
            home,
            tool,
            time,
            backup: None,
        }
    }

    /// A change of one plan.
    pub fn commit(&self, home: &Home, tool: &str, time: Time, steps: &[Step]) -> Result<()> {
        let mut change = self.begin(home, tool, time);
        let outcome = change.carry_out(steps);
        change.finish();
        outcome.map(drop)
    }
}

impl Change<'_> {
    /// Gives the files that could not be replaced atomically. If a step fails, those before it are undone.
    pub fn carry_out(&mut self, steps: &[Step]) -> Result<Vec<PathBuf>> {
        let backup = match &mut self.backup {
            Some(backup) => backup,
            none => none.insert(
                self.store
                    .new_backup(self.tool, self.time)
                    .with_context(|| t!("no-backup"))?,
            ),
        };
        let first = backup.manifest.entries.len();
        if let Err(error) = prepare(backup, self.home, steps) {
            backup.manifest.entries.truncate(first);
            return Err(error.context(t!("no-backup")));
        }
        let mut in_place = Vec::new();
        for (step, index) in steps.iter().zip(first..) {
            match take_step(step, &backup.dir.join(copy_name(index, step))) {
                Ok(Written::Atomically) => {}
                Ok(Written::InPlace) => in_place.push(target(step).to_owned()),
                Err(error) => return Err(undo_failed(backup, self.home, first..index, error)),
            }
        }
        Ok(in_place)
    }

    /// `None` if nothing was changed.
    pub fn finish(self) -> Option<Committed> {
        let backup = self.backup?;
        if backup.manifest.entries.is_empty() {
            let _ = std::fs::remove_dir_all(&backup.dir);
            return None;
        }
        // The change is made; an old backup that will not go is no reason to say otherwise.
        let _ = self.store.prune_backups();
        Some(Committed {
            id: backup.id(),
            backup: backup.dir,
        })
    }
}

/// Undoes the steps that were `done` before the one that failed. Whatever may still be needed stays in the manifest.
fn undo_failed(
    backup: &mut Backup,
    home: &Home,
    done: std::ops::Range<usize>,
    error: anyhow::Error,
) -> anyhow::Error {
    // A move between devices can fail after its folder has arrived.
    let has_arrived = backup.holds_only_copy(&backup.manifest.entries[done.end]);
    backup
        .manifest
        .entries
        .truncate(done.end + usize::from(has_arrived));
    let is_undone =
        rollback::restore(&backup.dir, &backup.manifest.entries[done.start..], home).is_ok();
    // A log's copy stays, as after any rollback.
    let has_copies = backup.manifest.entries[done.start..]
        .iter()
        .any(|entry| backup.holds_only_copy(entry));
    if is_undone && !has_copies {
        backup.manifest.entries.truncate(done.start);
    }
    // The manifest on disk lists more, which a rollback finds not done and passes over.
    let _ = backup.save();
    if is_undone {
        error
    } else {
        error.context(t!("partly-done", path = shown(&backup.dir)))
    }
}

fn target(step: &Step) -> &Path {
    let (Step::Replace { path, .. } | Step::Retire { path, .. } | Step::Trim { path, .. }) = step;
    path
}

fn copy_name(index: usize, step: &Step) -> String {
    format!(
        "{index}-{}{}",
        files::name(target(step)),
        if matches!(step, Step::Trim { .. }) {
            ".gz"
        } else {
            ""
        }
    )
}

fn prepare(backup: &mut Backup, home: &Home, steps: &[Step]) -> Result<()> {
    for step in steps {
        let absolute = std::path::absolute(target(step))?;
        let path = absolute
            .strip_prefix(&home.dir)
            .unwrap_or(&absolute)
            .to_owned();
        let copy = copy_name(backup.manifest.entries.len(), step);
        backup.manifest.entries.push(match step {
            Step::Replace { old, new, .. } => {
                if let Some(old) = old {
                    replace(&backup.dir.join(&copy), old.as_bytes(), Access::Private)?;
                }
                Entry::Replaced {
                    path,
                    copy: old.as_ref().map(|_| copy),
                    digest: files::digest(new.as_bytes()),
                }
            }
            Step::Retire { .. } => Entry::Moved { path, copy },
            Step::Trim { .. } => Entry::Trimmed { path, copy },
        });
    }
    backup.save()
}

fn take_step(step: &Step, copy: &Path) -> Result<Written> {
    match step {
        Step::Replace { path, old, new } => {
            return replace_unchanged(path, old.as_deref().map(str::as_bytes), new.as_bytes());
        }
        Step::Retire { path, twin, digest } => {
            for dir in [path, twin] {
                ensure!(
                    digest_of_tree(dir)? == *digest,
                    t!("changed-meanwhile", path = shown(dir))
                );
            }
            move_dir(path, copy)?;
        }
        Step::Trim { path, keep_tail } => trim::trim(path, copy, *keep_tail)?,
    }
    Ok(Written::Atomically)
}
