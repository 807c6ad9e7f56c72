//! The files that no tool may touch: the config and the secrets, by whatever path.

use crate::AgentHome;
use anyhow::{Context, Result, ensure};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The config may hold keys, and its backups too.
const SECRET: [&str; 5] = [
    ".env",
    "config.yaml",
    "auth.json",
    "lean/backups",
    "profiles",
];
const READ_ONLY: [&str; 6] = [
    "lean",
    "models",
    "state.db",
    "state.db-wal",
    "state.db-shm",
    lean_home::install::LEAN_AGENT_MARK,
];

/// Where the path really leads, though its end need not exist. A dangling link is refused.
fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let existing = path
        .ancestors()
        .find(|ancestor| ancestor.symlink_metadata().is_ok())
        .unwrap_or(&path);
    let rest = path.strip_prefix(existing)?;
    ensure!(
        rest.iter().all(|part| part != ".."),
        "{} does not exist",
        path.display()
    );
    Ok(existing
        .canonicalize()
        .with_context(|| path.display().to_string())?
        .components()
        .chain(rest.components())
        .collect())
}

pub(crate) struct Guard(Vec<(PathBuf, Option<(u64, u64)>)>);

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|about| (about.dev(), about.ino()))
}

/// Some file systems ignore case.
fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

impl Guard {
    fn of(home: &AgentHome, names: &[&str]) -> Self {
        // A Hermes beside it has the same kinds of secrets, and /proc has the agent's own environment.
        let homes = [home.home.clone(), lean_home::Home::standard()];
        let own = homes
            .iter()
            .flat_map(|home| names.iter().map(|name| home.join(name)));
        let paths = own
            .filter(|path| !home.home.dir.starts_with(path))
            .chain(["/proc".into(), lean_home::settings::managed_path()]);
        Self(
            paths
                .map(|path| {
                    (
                        folded(&resolved(&path).unwrap_or(path.clone())),
                        identity(&path),
                    )
                })
                .collect(),
        )
    }

    pub fn reading(home: &AgentHome) -> Self {
        Self::of(home, &SECRET)
    }

    pub fn writing(home: &AgentHome) -> Self {
        Self::of(home, &[&SECRET[..], &READ_ONLY].concat())
    }

    /// The path to use.
    pub fn admit(&self, path: &Path) -> Result<PathBuf> {
        let real = resolved(path)?;
        let (spelled, own) = (folded(&real), identity(&real));
        let is_guarded = self
            .0
            .iter()
            .any(|(guarded, other)| spelled.starts_with(guarded) || own.is_some() && own == *other);
        ensure!(
            !is_guarded,
            "{} belongs to the agent's own config or secrets, which no tool may touch",
            path.display()
        );
        Ok(real)
    }
}
