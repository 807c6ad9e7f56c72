//! Carries out plans: for each, its backups first, then each step.

use crate::atomic::{Access, Written, replace, replace_unchanged};
use crate::backup::{Backup, BackupSummary, Backups, Entry, FORMAT};
use crate::job_list;
use crate::moving::move_dir;
use crate::restore::restore;
use crate::state::Store;
use crate::step::Step;
use crate::trim::trim;
use anyhow::{Context, Result, ensure};
use lean_home::skills::digest_of_tree;
use lean_home::{Home, Time, files};
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

/// Plans that succeed or fail each on its own, and that one rollback undoes together. The caller
/// holds the lock.
pub struct Change<'a> {
    store: &'a Store,
    home: &'a Home,
    tool: &'a str,
    time: Time,
    /// Made by the first plan.
    backup: Option<Backup>,
}

pub struct Committed {
    pub summary: BackupSummary,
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
        // Also after a failure, which may have left an empty backup.
        change.finish();
        outcome?;
        Ok(())
    }
}

impl Change<'_> {
    /// Gives the files that could not be replaced atomically. If a step fails, those before it are
    /// undone.
    ///
    /// Each call saves the whole manifest, so pass all steps of a plan at once.
    pub fn carry_out(&mut self, steps: &[Step]) -> Result<Vec<PathBuf>> {
        let home = self.home;
        let backup = self.backup().with_context(|| t!("no-backup"))?;
        let first = backup.manifest.entries.len();
        if let Err(error) = add_entries(backup, home, steps) {
            backup.manifest.entries.truncate(first);
            return Err(error.context(t!("no-backup")));
        }

        let mut written_in_place = Vec::new();
        for (offset, step) in steps.iter().enumerate() {
            let index = first + offset;
            let copy = backup.dir.join(copy_name(index, step));
            match take_step(step, &copy) {
                Ok(Written::Atomically) => {}
                Ok(Written::InPlace) => written_in_place.push(step.path().to_owned()),
                Err(error) => {
                    return match undo_plan(backup, home, first, index) {
                        Ok(()) => Err(error),
                        Err(_) => Err(error.context(t!("partly-done", path = shown(&backup.dir)))),
                    };
                }
            }
        }
        Ok(written_in_place)
    }

    /// `None` if nothing was changed.
    pub fn finish(self) -> Option<Committed> {
        let backup = self.backup?;
        if backup.manifest.entries.is_empty() {
            // If it stays, it does no harm: a rollback finds nothing done.
            let _ = std::fs::remove_dir_all(&backup.dir);
            return None;
        }
        // The change is made; an old backup that will not go is no reason to say otherwise.
        let _ = Backups::prune(self.store);
        Some(Committed {
            summary: backup.summary(),
            backup: backup.dir,
        })
    }

    fn backup(&mut self) -> Result<&mut Backup> {
        let backup = match self.backup.take() {
            Some(backup) => backup,
            None => Backup::create(self.store, self.tool, self.time)?,
        };
        Ok(self.backup.insert(backup))
    }
}

/// `index` is that of the step's entry in the manifest, which keeps equal names apart.
fn copy_name(index: usize, step: &Step) -> String {
    let name = files::name(step.path());
    match step {
        Step::Replace { .. } | Step::SetJobList { .. } | Step::Retire { .. } => {
            format!("{index}-{name}")
        }
        Step::Trim { .. } => format!("{index}-{name}.gz"),
    }
}

/// Saves how to undo the steps before any is taken, so that a rollback works after a kill.
fn add_entries(backup: &mut Backup, home: &Home, steps: &[Step]) -> Result<()> {
    for step in steps {
        let path = stored_path(step.path(), home)?;
        let copy = copy_name(backup.manifest.entries.len(), step);
        let entry = match step {
            Step::Replace { old, new, .. } => {
                let digest = files::digest(new.as_bytes());
                let mut written = None;
                if path.extension() == Some("yaml".as_ref()) {
                    let name = written.insert(format!("{}.written", backup.manifest.entries.len()));
                    replace(&backup.dir.join(name), new.as_bytes(), Access::Private)?;
                }
                let copy = match old {
                    Some(old) => {
                        replace(&backup.dir.join(&copy), old.as_bytes(), Access::Private)?;
                        Some(copy)
                    }
                    None => None,
                };
                Entry::Replaced {
                    path,
                    copy,
                    digest,
                    written,
                }
            }
            Step::SetJobList { job, old, new, .. } => {
                let whole = files::read_required(step.path(), files::DATA_LIMIT)?;
                replace(&backup.dir.join(&copy), &whole, Access::Private)?;
                backup.manifest.format = FORMAT;
                Entry::JobList {
                    path,
                    copy,
                    job: job.clone(),
                    old: old.clone(),
                    new: new.clone(),
                }
            }
            Step::Retire { .. } => Entry::Moved { path, copy },
            Step::Trim { .. } => Entry::Trimmed { path, copy },
        };
        backup.manifest.entries.push(entry);
    }
    backup.save()
}

/// Relative for what is inside the home, and absolute for the rest.
fn stored_path(path: &Path, home: &Home) -> Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match absolute.strip_prefix(&home.dir) {
        Ok(inside) => Ok(inside.to_owned()),
        Err(_) => Ok(absolute),
    }
}

fn take_step(step: &Step, copy: &Path) -> Result<Written> {
    match step {
        Step::Replace { path, old, new } => {
            let expected = old.as_deref().map(str::as_bytes);
            replace_unchanged(path, expected, new.as_bytes())
        }
        Step::SetJobList {
            path,
            job,
            old,
            new,
        } => job_list::set(path, job, old, new),
        Step::Retire { path, twin, digest } => {
            ensure_unchanged(path, digest)?;
            ensure_unchanged(twin, digest)?;
            move_dir(path, copy)?;
            Ok(Written::Atomically)
        }
        Step::Trim { path, keep_tail } => {
            trim(path, copy, *keep_tail)?;
            Ok(Written::Atomically)
        }
    }
}

fn ensure_unchanged(dir: &Path, digest: &str) -> Result<()> {
    ensure!(
        digest_of_tree(dir)? == digest,
        t!("changed-meanwhile", path = shown(dir))
    );
    Ok(())
}

/// Undoes the entries from `first` up to the one that `failed`. Whatever may still be needed stays
/// in the manifest.
fn undo_plan(backup: &mut Backup, home: &Home, first: usize, failed: usize) -> Result<()> {
    // A move between devices can fail after its folder has arrived.
    let has_arrived = backup.holds_only_copy(&backup.manifest.entries[failed..=failed]);
    let end = if has_arrived { failed + 1 } else { failed };
    backup.manifest.entries.truncate(end);

    let taken = &backup.manifest.entries[first..];
    let outcome = restore(&backup.dir, taken, home);
    // A log's copy stays, as after any rollback.
    if outcome.is_ok() && !backup.holds_only_copy(taken) {
        backup.manifest.entries.truncate(first);
    }
    // If this fails, the manifest on disk lists more, which a rollback finds not done and passes
    // over.
    let _ = backup.save();
    outcome?;
    Ok(())
}
