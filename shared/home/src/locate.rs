//! Which home, by the rules of the `hermes` command.

use crate::files;
use anyhow::{Context, Result, ensure};
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    pub dir: PathBuf,
    /// The default profile's home, which holds `profiles/` and the kanban boards.
    pub root: PathBuf,
}

impl Home {
    pub fn at(dir: &Path) -> Self {
        let dir: PathBuf = std::path::absolute(dir)
            .unwrap_or_else(|_| dir.to_owned())
            .components()
            .collect();
        let root = dir
            .parent()
            .filter(|parent| parent.ends_with("profiles"))
            .and_then(Path::parent)
            .unwrap_or(&dir);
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

    /// The home that the flag or the environment names, before any profile is chosen. Reads no file.
    pub fn given(named: Option<&Path>) -> Self {
        let from_environment = std::env::var("HERMES_HOME")
            .ok()
            .filter(|dir| !dir.trim().is_empty());
        match (named, from_environment) {
            (Some(dir), _) => Self::at(dir),
            (None, Some(dir)) => Self::at(Path::new(dir.trim())),
            (None, None) => Self::standard(),
        }
    }

    /// A home that is named is taken as given; only an unnamed one follows `active_profile`.
    pub fn locate(named: Option<&Path>, profile: Option<&str>) -> Result<Self> {
        let home = Self::given(named);
        if let Some(profile) = profile {
            return home.sibling(profile);
        }
        if named.is_some()
            || home.dir != home.root
            || std::env::var_os("HERMES_S6_SUPERVISED_CHILD").is_some()
        {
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
        Ok(Self::at(&if profile == "default" {
            self.root.clone()
        } else {
            self.root.join("profiles").join(profile)
        }))
    }

    pub fn profile(&self) -> String {
        if self.dir == self.root {
            "default".to_owned()
        } else {
            files::name(&self.dir)
        }
    }

    pub fn all_profiles(&self) -> Result<Vec<Self>> {
        let named = files::children(&self.root.join("profiles"))?.into_iter();
        let named = named.filter(|dir| dir.is_dir() && is_profile_name(&files::name(dir)));
        Ok([self.root.clone()]
            .into_iter()
            .chain(named)
            .map(|dir| Self::at(&dir))
            .collect())
    }

    /// Fails for a folder that no agent lives in, so that a wrong path cannot pass as a clean home.
    pub fn require(&self) -> Result<()> {
        let marks = [
            "config.yaml",
            ".env",
            "state.db",
            "SOUL.md",
            "skills",
            "logs",
            "cron",
        ];
        let is_mark = |path: &PathBuf| marks.iter().any(|mark| path.ends_with(mark));
        let mut entries = files::children(&self.dir);
        if crate::owner::is_assumed() {
            entries = entries.with_context(|| t!("acting-as-owner"));
        }
        ensure!(
            entries?.iter().any(is_mark),
            t!("no-home", path = shown(&self.dir))
        );
        Ok(())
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
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c);
    (1..=64).contains(&name.len()) && name.chars().all(allowed) && !name.starts_with(['_', '-'])
}
