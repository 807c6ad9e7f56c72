//! The state folder, `<home>/lean` by default.

use crate::atomic::{Access, adopt, cannot_write, create_dirs, replace};
use anyhow::{Context, Result};

use std::fs::File;
use std::path::{Path, PathBuf};

const GITIGNORE: &str = "*\n!.gitignore\n!policy.yaml\n!baseline.json\n";

#[derive(Clone, Debug)]
pub struct Store {
    pub dir: PathBuf,
}

impl Store {
    pub fn prepare(&self) -> Result<()> {
        // A folder that the user made may be a repository's root, where ignoring everything would do harm.
        let ours = |path: &PathBuf| {
            ["policy.yaml", "baseline.json"]
                .iter()
                .any(|name| path.ends_with(name))
        };
        if lean_home::files::children(&self.dir)?.iter().all(ours) {
            replace(
                &self.dir.join(".gitignore"),
                GITIGNORE.as_bytes(),
                Access::Shared,
            )?;
        }
        Ok(())
    }

    /// A private folder inside, created on first use.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        self.prepare()?;
        let dir = self.dir.join(name);
        create_dirs(&dir, Access::Private).map(|()| dir)
    }

    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.folder(&lean_text::path(
            Path::new(name).parent().unwrap_or(Path::new("")),
        ))?;
        replace(&self.dir.join(name), bytes, Access::Private).map(drop)
    }

    /// Waits for other runs that change something, and keeps them out until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        self.prepare()?;
        let path = self.dir.join("lock");
        let open = || {
            let no_link = rustix::fs::OFlags::NOFOLLOW.bits() as i32;
            let file = std::os::unix::fs::OpenOptionsExt::custom_flags(
                File::options().create(true).append(true),
                no_link,
            )
            .open(&path)?;
            adopt(&file, &self.dir)?;
            file.lock().map(|()| file)
        };
        open().with_context(|| cannot_write(&path))
    }
}
