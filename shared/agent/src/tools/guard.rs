//! The files that no tool may touch: the config and the secrets, by whatever path.

use crate::home::AgentHome;
use anyhow::{Context, Result, bail};
use lean_home::Home;
use lean_home::install::LEAN_AGENT_MARK;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

/// The config may hold keys, and its backups too.
const SECRET: &[&str] = &[
    ".env",
    "config.yaml",
    "auth.json",
    "lean/backups",
    "profiles",
];
const READ_ONLY: &[&str] = &[
    "lean",
    "models",
    "engines",
    "state.db",
    "state.db-wal",
    "state.db-shm",
    LEAN_AGENT_MARK,
];

pub(super) struct Guard {
    guarded: Vec<Location>,
}

impl Guard {
    pub fn for_reading(home: &AgentHome) -> Self {
        Self::new(home, SECRET)
    }

    pub fn for_writing(home: &AgentHome) -> Self {
        Self::new(home, &[SECRET, READ_ONLY].concat())
    }

    fn new(home: &AgentHome, names: &[&str]) -> Self {
        // /proc has the agent's own environment.
        let mut paths = vec![PathBuf::from("/proc"), lean_home::settings::managed_path()];
        // A Hermes beside the agent has the same kinds of secrets.
        for layout in [&home.layout, &Home::standard()] {
            for name in names {
                let path = layout.join(name);
                // The agent's own home may be one of Hermes's profiles.
                if !home.layout.dir.starts_with(&path) {
                    paths.push(path);
                }
            }
        }
        let mut guarded = Vec::new();
        for path in paths {
            // What cannot be resolved is still guarded by its name.
            let real = resolve(&path).unwrap_or(path);
            guarded.push(Location::of(&real));
        }
        Self { guarded }
    }

    /// Fails for a guarded path. Otherwise gives the path to use, which has no links in it.
    pub fn admit(&self, path: &Path) -> Result<PathBuf> {
        let real = resolve(path)?;
        let location = Location::of(&real);
        if self.guarded.iter().any(|guarded| guarded.covers(&location)) {
            bail!(
                "{} belongs to the agent's own config or secrets, which no tool may touch",
                path.display()
            );
        }
        Ok(real)
    }
}

/// The two ways to recognise a file.
struct Location {
    /// Some file systems ignore case.
    lowercase_path: PathBuf,
    /// A hard link has another path, but the same id. `None` if the file does not exist.
    id: Option<FileId>,
}

#[derive(PartialEq)]
struct FileId {
    device: u64,
    inode: u64,
}

impl Location {
    fn of(path: &Path) -> Self {
        let id = path.metadata().ok().map(|metadata| FileId {
            device: metadata.dev(),
            inode: metadata.ino(),
        });
        Self {
            lowercase_path: path.to_string_lossy().to_lowercase().into(),
            id,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let is_same_file = self.id.is_some() && self.id == other.id;
        is_same_file || other.lowercase_path.starts_with(&self.lowercase_path)
    }
}

/// Where the path really leads, though its end need not exist. A dangling link is refused.
fn resolve(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let existing = path
        .ancestors()
        .find(|ancestor| ancestor.symlink_metadata().is_ok())
        .unwrap_or(&path);
    let rest = path.strip_prefix(existing)?;
    // Once the missing folders were made, `..` could lead anywhere.
    if rest.components().any(|part| part == Component::ParentDir) {
        bail!("{} does not exist", path.display());
    }
    let mut real = existing
        .canonicalize()
        .with_context(|| path.display().to_string())?;
    real.extend(rest);
    Ok(real)
}
