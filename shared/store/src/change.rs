//! Carries out a plan: every backup first, then each step.

use crate::atomic::{Access, Written, cannot_write, replace, replace_unchanged};
use crate::backup::{Backup, Entry};
use crate::{Store, trim};
use anyhow::{Context, Result, ensure};
use lean_home::skills::digest_of_tree;
use lean_home::{Home, Time, files};
use lean_report::Step;
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

pub struct Committed {
    pub id: String,
    pub backup: PathBuf,
    /// Files that could not be replaced atomically.
    pub in_place: Vec<PathBuf>,
}

impl Store {
    /// The caller holds the lock. If a step fails, those before it are undone.
    pub fn commit(&self, home: &Home, tool: &str, time: Time, steps: &[Step]) -> Result<Committed> {
        let mut backup = self.new_backup(tool, time).with_context(|| t!("no-backup"))?;
        if let Err(error) = prepare(&mut backup, home, steps) {
            let _ = std::fs::remove_dir_all(&backup.dir);
            return Err(error.context(t!("no-backup")));
        }
        let mut in_place = Vec::new();
        for (done, step) in steps.iter().enumerate() {
            match carry_out(step, &backup.dir.join(copy_name(done, step))) {
                Ok(Written::Atomically) => {}
                Ok(Written::InPlace) => in_place.push(target(step).to_owned()),
                Err(error) => {
                    backup.manifest.entries.truncate(done);
                    let has_logs = steps[..done].iter().any(|step| matches!(step, Step::Trim { .. }));
                    if crate::rollback::restore(&backup, home).is_ok() && !has_logs {
                        let _ = std::fs::remove_dir_all(&backup.dir);
                        return Err(error);
                    }
                    return Err(error.context(t!("partly-done", path = shown(&backup.dir))));
                }
            }
        }
        // The change is made; an old backup that will not go is no reason to say otherwise.
        let _ = self.prune_backups();
        Ok(Committed { id: backup.id(), backup: backup.dir, in_place })
    }
}

fn target(step: &Step) -> &Path {
    let (Step::Replace { path, .. } | Step::Retire { path, .. } | Step::Trim { path, .. }) = step;
    path
}

fn copy_name(index: usize, step: &Step) -> String {
    format!("{index}-{}{}", files::name(target(step)), if matches!(step, Step::Trim { .. }) { ".gz" } else { "" })
}

fn prepare(backup: &mut Backup, home: &Home, steps: &[Step]) -> Result<()> {
    for (index, step) in steps.iter().enumerate() {
        let absolute = std::path::absolute(target(step))?;
        let (path, copy) = (absolute.strip_prefix(&home.dir).unwrap_or(&absolute).to_owned(), copy_name(index, step));
        backup.manifest.entries.push(match step {
            Step::Replace { old, new, .. } => {
                if let Some(old) = old {
                    replace(&backup.dir.join(&copy), old.as_bytes(), Access::Private)?;
                }
                Entry::Replaced { path, copy: old.as_ref().map(|_| copy), digest: files::digest(new.as_bytes()) }
            }
            Step::Retire { .. } => Entry::Moved { path, copy },
            Step::Trim { .. } => Entry::Trimmed { path, copy },
        });
    }
    backup.save()
}

fn carry_out(step: &Step, copy: &Path) -> Result<Written> {
    match step {
        Step::Replace { path, old, new } => {
            return replace_unchanged(path, old.as_deref().map(str::as_bytes), new.as_bytes());
        }
        Step::Retire { path, twin, digest } => {
            for dir in [path, twin] {
                ensure!(digest_of_tree(dir)? == *digest, t!("changed-meanwhile", path = shown(dir)));
            }
            move_dir(path, copy)?;
        }
        Step::Trim { path, keep_tail } => trim::trim(path, copy, *keep_tail)?,
    }
    Ok(Written::Atomically)
}

/// Between file systems, as from a Docker volume to another, the source goes only once the copy is known to be whole.
pub(crate) fn move_dir(from: &Path, to: &Path) -> Result<()> {
    match std::fs::rename(from, to) {
        Err(error) if error.kind() == std::io::ErrorKind::CrossesDevices => {
            let status = std::process::Command::new("cp")
                .arg("-PRp")
                .args([from, to])
                .stderr(std::process::Stdio::null())
                .status();
            if !(status.is_ok_and(|status| status.success()) && digest_of_tree(from).ok() == Some(digest_of_tree(to)?))
            {
                let _ = std::fs::remove_dir_all(to);
                anyhow::bail!(cannot_write(to));
            }
            std::fs::remove_dir_all(from).with_context(|| cannot_write(from))
        }
        moved => moved.with_context(|| cannot_write(to)),
    }
}
