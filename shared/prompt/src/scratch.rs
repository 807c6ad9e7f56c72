//! The private folder in which the probe builds its copy of the home.

use anyhow::Result;
use lean_home::files;
use std::fs::File;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::time::Duration;

const PREFIX: &str = "hermes-lean-probe-";
/// A younger folder may not have its lock yet.
const SETTLED: Duration = Duration::from_secs(5);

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
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir()?;
        let lock = File::open(&dir)?;
        let _ = lock.lock();
        Ok(Self { dir, _lock: lock })
    }

    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.dir.path().canonicalize()?)
    }
}

/// A service stop kills the probe's supervisor too, which would have removed the folder.
fn remove_abandoned() {
    for dir in files::children(&std::env::temp_dir()).unwrap_or_default() {
        if !files::name(&dir).starts_with(PREFIX) {
            continue;
        }
        let Ok(about) = dir.symlink_metadata() else {
            continue;
        };
        let is_ours = about.is_dir() && about.uid() == rustix::process::geteuid().as_raw();
        let is_old = about
            .modified()
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SETTLED));
        if is_ours && is_old && File::open(&dir).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = std::fs::remove_dir_all(&dir);
        }
    }
}
