//! Sets one job's list in jobs.json, under the lock that Hermes takes for that file.
//!
//! Hermes rewrites the file at every run of a job, so neither a change nor its undoing can go by
//! the whole text.

use crate::atomic::{Written, cannot_write, give_to_folder_owner, replace_unchanged};
use anyhow::{Context, Result, bail};
use backon::{BlockingRetryable, ConstantBuilder};
use lean_home::cron::ListPlace;
use lean_home::files;
use lean_text::{path as shown, t};
use rustix::fs::OFlags;
use std::fs::{File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

const LOCK_FILE: &str = ".jobs.lock";
/// Together, the 30 s that Hermes itself waits.
const PAUSE: Duration = Duration::from_millis(100);
const TRIES: usize = 300;

/// How a job's list stands to a change of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListState {
    AsBefore,
    AsChanged,
    EditedSince,
    JobIsGone,
}

/// `old` and `new` are JSON.
pub(crate) fn state(path: &Path, job: &str, old: &str, new: &str) -> Result<ListState> {
    let Some(text) = files::exact_text(path)? else {
        return Ok(ListState::JobIsGone);
    };
    Ok(match ListPlace::find(&text, job)? {
        None => ListState::JobIsGone,
        Some(place) if place.holds(old) => ListState::AsBefore,
        Some(place) if place.holds(new) => ListState::AsChanged,
        Some(_) => ListState::EditedSince,
    })
}

/// Fails unless the list is still `expected`.
pub(crate) fn set(path: &Path, job: &str, expected: &str, new: &str) -> Result<Written> {
    let _lock = lock(path)?;
    let text = files::exact_text(path)?.unwrap_or_default();
    match ListPlace::find(&text, job)? {
        Some(place) if place.holds(expected) => {
            replace_unchanged(path, Some(text.as_bytes()), place.replaced(new).as_bytes())
        }
        _ => bail!(t!("changed-meanwhile", path = shown(path))),
    }
}

fn lock(jobs_file: &Path) -> Result<File> {
    let path = jobs_file.with_file_name(LOCK_FILE);
    let file = open_lock(&path).with_context(|| cannot_write(&path))?;
    let pauses = ConstantBuilder::new()
        .with_delay(PAUSE)
        .with_max_times(TRIES);
    let locked = (|| file.try_lock())
        .retry(pauses)
        .when(|error| matches!(error, TryLockError::WouldBlock))
        .call();
    locked.with_context(|| t!("jobs-locked", path = shown(&path)))?;
    Ok(file)
}

fn open_lock(path: &Path) -> std::io::Result<File> {
    let file = File::options()
        .create(true)
        .append(true)
        .custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits() as i32)
        .open(path)?;
    if let Some(folder) = path.parent() {
        give_to_folder_owner(&file, folder)?;
    }
    Ok(file)
}
