//! The state folder, `<home>/lean` by default.

use crate::atomic::{Access, cannot_write, create_dirs, give_to_folder_owner, replace};
use anyhow::{Context, Result};
use lean_home::files;
use rustix::fs::OFlags;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

const GITIGNORE: &str = "*\n!.gitignore\n!policy.yaml\n!baseline.json\n";

#[derive(Clone, Debug)]
pub struct Store {
    pub dir: PathBuf,
}

impl Store {
    /// Creates the folder, with a `.gitignore` that lets only the policy and the baseline be
    /// committed.
    pub fn prepare(&self) -> Result<()> {
        for child in files::children(&self.dir)? {
            // A folder that the user made may be a repository's root, where ignoring everything
            // would do harm.
            if !child.ends_with("policy.yaml") && !child.ends_with("baseline.json") {
                return Ok(());
            }
        }
        let gitignore = self.dir.join(".gitignore");
        replace(&gitignore, GITIGNORE.as_bytes(), Access::Shared)?;
        Ok(())
    }

    /// A private folder inside, created on first use.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        self.prepare()?;
        let dir = self.dir.join(name);
        create_dirs(&dir, Access::Private)?;
        Ok(dir)
    }

    /// Writes a private file. Its `name` may begin with a folder, as `cache/measurement.json` does.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let folder = match name.rsplit_once('/') {
            Some((folder, _)) => folder,
            None => "",
        };
        self.folder(folder)?;
        replace(&self.dir.join(name), bytes, Access::Private)?;
        Ok(())
    }

    /// Waits for other runs that change something, and keeps them out until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        self.lock_named("lock")
    }

    /// Waits for another scheduled run, from its first check to its last message.
    pub fn lock_schedule(&self) -> Result<File> {
        self.lock_named("schedule.lock")
    }

    fn lock_named(&self, name: &str) -> Result<File> {
        self.prepare()?;
        let path = self.dir.join(name);
        self.open_locked(&path).with_context(|| cannot_write(&path))
    }

    fn open_locked(&self, path: &Path) -> io::Result<File> {
        let file = File::options()
            .create(true)
            .append(true)
            .custom_flags(OFlags::NOFOLLOW.bits() as i32)
            .open(path)?;
        give_to_folder_owner(&file, &self.dir)?;
        file.lock()?;
        Ok(file)
    }
}
