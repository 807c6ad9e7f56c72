//! Which home, by the rules of the `hermes` command.

use crate::{files, owner};
use anyhow::{Context, Result, bail, ensure};
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

/// The profile whose home is the root.
const DEFAULT_PROFILE: &str = "default";
const LONGEST_PROFILE_NAME: usize = 64;
/// A folder in which an agent lives has at least one of these.
const MARKS_OF_A_HOME: [&str; 7] = [
    "config.yaml",
    ".env",
    "state.db",
    "SOUL.md",
    "skills",
    "logs",
    "cron",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    pub dir: PathBuf,
    /// The default profile's home, which holds `profiles/` and the kanban boards.
    pub root: PathBuf,
}

impl Default for Home {
    fn default() -> Self {
        Self::none()
    }
}

impl Home {
    pub fn at(dir: &Path) -> Self {
        // Without a working directory, the path can only stay as it was given.
        let absolute = std::path::absolute(dir).unwrap_or(dir.to_owned());
        // This drops a trailing slash, so that one home has one spelling.
        let dir: PathBuf = absolute.components().collect();
        let root = match dir.parent() {
            Some(parent) if parent.ends_with("profiles") => parent.parent().unwrap_or(&dir),
            _ => &dir,
        };
        Self {
            root: root.to_owned(),
            dir,
        }
    }

    /// For a run over named files. Every file below it reads as absent, and none can be written.
    pub fn none() -> Self {
        Self::at(Path::new("/dev/null"))
    }

    /// `~/.hermes`.
    pub fn standard() -> Self {
        Self::at(&std::env::home_dir().unwrap_or_default().join(".hermes"))
    }

    /// The home that the flag or the environment names, before any profile is chosen.
    /// Reads no file.
    pub fn given(named: Option<&Path>) -> Self {
        if let Some(dir) = named {
            return Self::at(dir);
        }
        match std::env::var("HERMES_HOME") {
            Ok(dir) if !dir.trim().is_empty() => Self::at(Path::new(dir.trim())),
            _ => Self::standard(),
        }
    }

    /// A home that is named is taken as given; only an unnamed one follows `active_profile`.
    pub fn locate(named: Option<&Path>, profile: Option<&str>) -> Result<Self> {
        let home = Self::given(named);
        if let Some(profile) = profile {
            return home.sibling(profile);
        }
        let is_a_profile = home.dir != home.root;
        let is_supervised = std::env::var_os("HERMES_S6_SUPERVISED_CHILD").is_some();
        if named.is_some() || is_a_profile || is_supervised {
            return Ok(home);
        }
        match files::text(&home.root.join("active_profile"))?.trim() {
            "" => Ok(home),
            active => home.sibling(active),
        }
    }

    fn sibling(&self, profile: &str) -> Result<Self> {
        let profile = profile.to_lowercase();
        ensure!(
            is_profile_name(&profile),
            t!("bad-profile-name", profile = &profile)
        );
        if profile == DEFAULT_PROFILE {
            return Ok(Self::at(&self.root));
        }
        Ok(Self::at(&self.root.join("profiles").join(profile)))
    }

    pub fn profile(&self) -> String {
        if self.dir == self.root {
            DEFAULT_PROFILE.to_owned()
        } else {
            files::name(&self.dir)
        }
    }

    /// The default profile first, then the others by name.
    pub fn all_profiles(&self) -> Result<Vec<Self>> {
        let mut homes = vec![Self::at(&self.root)];
        for dir in files::children(&self.root.join("profiles"))? {
            if dir.is_dir() && is_profile_name(&files::name(&dir)) {
                homes.push(Self::at(&dir));
            }
        }
        Ok(homes)
    }

    /// Fails for a folder that no agent lives in, so that a wrong path cannot pass as a clean home.
    pub fn require(&self) -> Result<()> {
        let mut entries = files::children(&self.dir);
        if owner::is_assumed() {
            entries = entries.with_context(|| t!("acting-as-owner"));
        }
        for entry in entries? {
            if MARKS_OF_A_HOME.contains(&files::name(&entry).as_str()) {
                return Ok(());
            }
        }
        bail!(t!("no-home", path = shown(&self.dir)))
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.dir.join(name)
    }

    pub fn config_path(&self) -> PathBuf {
        self.join("config.yaml")
    }

    /// A package manager owns the config, and Hermes itself refuses to write it.
    pub fn is_managed(&self) -> bool {
        std::env::var("HERMES_MANAGED").is_ok_and(|value| !value.trim().is_empty())
            || self.join(".managed").exists()
    }

    /// A path as short as it can be for the home's owner to read.
    pub fn relative(&self, path: &Path) -> String {
        shown(path.strip_prefix(&self.dir).unwrap_or(path))
    }
}

fn is_profile_name(name: &str) -> bool {
    (1..=LONGEST_PROFILE_NAME).contains(&name.len())
        && name
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'))
        && !name.starts_with(['_', '-'])
}
