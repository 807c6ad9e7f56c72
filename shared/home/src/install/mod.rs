//! Finds the agent's code, and the interpreter behind its launcher.

mod launcher;

use crate::{Home, Time, files, owner};
use anyhow::{Context, Result, bail};
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

/// A file by which lean-agent marks a home as its own.
pub const LEAN_AGENT_MARK: &str = ".lean-agent";
const DOCKER_CODE: &str = "/opt/hermes";
/// An upgrade of a checkout rewrites at least one of these.
const MAIN_SOURCES: [&str; 4] = [
    "run_agent.py",
    "toolsets.py",
    "hermes_cli/__init__.py",
    "gateway/run.py",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Install {
    /// What a person would run.
    pub launcher: PathBuf,
    pub runtime: Runtime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// An interpreter that has Hermes among its packages: pip, uv, pipx, the git installer, Docker.
    Python(PathBuf),
    /// Hermes manages its own runtime; this script knows the interpreter.
    Managed {
        script: PathBuf,
        checkout: PathBuf,
    },
    LeanAgent,
}

impl Install {
    pub fn at(launcher: &Path) -> Result<Self> {
        let Ok(launcher) = which::which(launcher) else {
            bail!(t!("agent-not-executable", path = shown(launcher)));
        };
        let Some(runtime) = launcher::runtime_of(&launcher) else {
            bail!(t!("agent-no-interpreter", path = shown(&launcher)));
        };
        Ok(Self {
            launcher: std::path::absolute(launcher)?,
            runtime,
        })
    }

    /// `hints` are where Hermes was seen before; under cron, PATH rarely has it.
    pub fn find(home: &Home, hints: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        if home.join(LEAN_AGENT_MARK).exists() {
            let beside_this_tool = std::env::current_exe()?.with_file_name("lean-agent");
            return Self::at(&beside_this_tool).or_else(|_| Self::at(Path::new("lean-agent")));
        }

        let mut launchers = Vec::new();
        if let Ok(on_path) = which::which_all("hermes") {
            launchers.extend(on_path);
        }
        launchers.extend(hints);
        launchers.extend(usual_launchers(home));
        for launcher in &launchers {
            if let Ok(install) = Self::at(launcher) {
                return Ok(install);
            }
        }
        // None works. The fault of the first one that exists tells the most.
        let existing = launchers.iter().find(|launcher| launcher.exists());
        Self::at(existing.context(t!("agent-not-found"))?)
    }

    /// The words that start Hermes, given that HERMES_HOME names this home.
    pub fn words(&self, home: &Home) -> Vec<String> {
        let mut words = vec![shown(&self.launcher)];
        if launcher::is_python(&self.launcher) {
            words.extend(["-m".to_owned(), "hermes_cli.main".to_owned()]);
        }
        // The active profile wins even over HERMES_HOME.
        if home.dir == home.root && home.join("profiles").exists() {
            words.extend(["-p".to_owned(), "default".to_owned()]);
        }
        words
    }

    /// In the official image, every process has the container's environment.
    pub fn is_docker_image(&self) -> bool {
        matches!(&self.runtime, Runtime::Python(python) if python.starts_with(DOCKER_CODE))
    }

    /// The skills that come with Hermes. Its wheels have none.
    pub fn bundled_skills(&self) -> Option<PathBuf> {
        let checkout = self.checkout()?;
        if !checkout.join("run_agent.py").exists() {
            return None;
        }
        Some(checkout.join("skills"))
    }

    /// When the code was last installed or updated.
    pub fn changed(&self) -> Option<Time> {
        self.code_files()
            .iter()
            .filter_map(|path| files::modified(path))
            .max()
    }

    /// Paths whose change can change a request. A new package can open a gate.
    pub fn watched(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.launcher.clone()];
        paths.extend(self.package_dirs());
        paths.extend(self.code_files());
        paths
    }

    /// The folder with Hermes's source, if it was installed from one.
    fn checkout(&self) -> Option<&Path> {
        match &self.runtime {
            Runtime::Python(python) => environment_of(python)?.parent(),
            Runtime::Managed { checkout, .. } => Some(checkout),
            Runtime::LeanAgent => None,
        }
    }

    fn package_dirs(&self) -> Vec<PathBuf> {
        let Runtime::Python(python) = &self.runtime else {
            return Vec::new();
        };
        let lib = environment_of(python).unwrap_or(python).join("lib");
        let mut dirs = Vec::new();
        for python_version in readable_children(&lib) {
            dirs.push(python_version.join("site-packages"));
        }
        dirs
    }

    /// Files that an upgrade rewrites: the package's record, and a checkout's main sources.
    fn code_files(&self) -> Vec<PathBuf> {
        let Some(checkout) = self.checkout() else {
            return vec![self.launcher.clone()];
        };
        let mut paths = Vec::new();
        for dir in self.package_dirs() {
            for package in readable_children(&dir) {
                if files::name(&package).starts_with("hermes_agent") {
                    paths.push(package.join("RECORD"));
                }
            }
        }
        for source in MAIN_SOURCES {
            paths.push(checkout.join(source));
        }
        paths
    }
}

/// Where the installers put it.
fn usual_launchers(home: &Home) -> Vec<PathBuf> {
    let user = owner::user_dir();
    vec![
        home.root.join("hermes-agent/.hermes/bin/hermes"),
        home.root.join("hermes-agent/venv/bin/hermes"),
        Path::new(DOCKER_CODE).join(".venv/bin/hermes"),
        "/usr/local/lib/hermes-agent/venv/bin/hermes".into(),
        "/usr/local/bin/hermes".into(),
        user.join(".local/bin/hermes"),
        user.join(".local/share/uv/tools/hermes-agent/bin/hermes"),
        user.join(".local/share/pipx/venvs/hermes-agent/bin/hermes"),
        user.join(".local/pipx/venvs/hermes-agent/bin/hermes"),
    ]
}

/// The interpreter is `ENVIRONMENT/bin/python`.
fn environment_of(python: &Path) -> Option<&Path> {
    python.parent()?.parent()
}

/// Packages that cannot be listed cannot be imported either, and starting the agent reports that.
fn readable_children(dir: &Path) -> Vec<PathBuf> {
    files::children(dir).unwrap_or_default()
}

pub fn is_in_container() -> bool {
    Path::new("/.dockerenv").exists()
        || Path::new("/run/.containerenv").exists()
        || std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}
