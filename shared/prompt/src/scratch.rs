//! The private folder in which the probe builds its copy of the home.

use anyhow::Result;
use lean_home::files;
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

const PREFIX: &str = "hermes-lean-probe-";
const OWNER_ONLY: u32 = 0o700;
/// A younger folder may not have its lock yet.
const SETTLING_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Scratch {
    dir: tempfile::TempDir,
    /// Tells later runs that the folder is in use.
    _lock: File,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        remove_abandoned();
        let dir = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(Permissions::from_mode(OWNER_ONLY))
            .tempdir()?;
        let lock = File::open(&dir)?;
        // Where there are no locks, no later run gets one either, and so it leaves the folder
        // alone.
        let _ = lock.lock();
        Ok(Self { dir, _lock: lock })
    }

    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.dir.path().canonicalize()?)
    }
}

/// A service stop kills the probe's supervisor too, which would have removed the folder.
///
/// This is only tidying, so nothing that fails here stops the measurement.
fn remove_abandoned() {
    let Ok(dirs) = files::children(&std::env::temp_dir()) else {
        return;
    };
    for dir in dirs {
        if files::name(&dir).starts_with(PREFIX) && is_abandoned(&dir).unwrap_or(false) {
            let _ = std::fs::remove_dir_all(&dir);
        }
    }
}

fn is_abandoned(dir: &Path) -> io::Result<bool> {
    let metadata = dir.symlink_metadata()?;
    if !metadata.is_dir() || metadata.uid() != rustix::process::geteuid().as_raw() {
        return Ok(false);
    }
    // A time in the future has no age.
    let age = metadata.modified()?.elapsed().unwrap_or(Duration::ZERO);
    Ok(age > SETTLING_TIME && File::open(dir)?.try_lock().is_ok())
}
