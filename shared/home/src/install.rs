//! Finds the agent's code, and the interpreter behind its launcher.

use crate::{Home, Time, files};
use anyhow::{Context, Result};
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

/// A file by which lean-agent marks a home as its own.
pub const LEAN_AGENT_MARK: &str = ".lean-agent";
const DOCKER_CODE: &str = "/opt/hermes";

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
        let launcher = which::which(launcher)
            .ok()
            .with_context(|| t!("agent-not-executable", path = shown(launcher)))?;
        let runtime = follow(&launcher, 0)
            .with_context(|| t!("agent-no-interpreter", path = shown(&launcher)))?;
        Ok(Self {
            launcher: std::path::absolute(launcher)?,
            runtime,
        })
    }

    /// `hints` are where Hermes was seen before; under cron, PATH rarely has it.
    pub fn find(home: &Home, hints: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        if home.join(LEAN_AGENT_MARK).exists() {
            return Self::at(&std::env::current_exe()?.with_file_name("lean-agent"))
                .or_else(|_| Self::at(Path::new("lean-agent")));
        }
        let user = crate::owner::user_dir();
        let usual = [
            home.root.join("hermes-agent/.hermes/bin/hermes"),
            home.root.join("hermes-agent/venv/bin/hermes"),
            Path::new(DOCKER_CODE).join(".venv/bin/hermes"),
            "/usr/local/lib/hermes-agent/venv/bin/hermes".into(),
            "/usr/local/bin/hermes".into(),
            user.join(".local/bin/hermes"),
            user.join(".local/share/uv/tools/hermes-agent/bin/hermes"),
            user.join(".local/share/pipx/venvs/hermes-agent/bin/hermes"),
            user.join(".local/pipx/venvs/hermes-agent/bin/hermes"),
        ];
        let candidates: Vec<_> = which::which_all("hermes")
            .into_iter()
            .flatten()
            .chain(hints)
            .chain(usual)
            .collect();
        match candidates
            .iter()
            .find_map(|launcher| Self::at(launcher).ok())
        {
            Some(install) => Ok(install),
            None => Self::at(
                candidates
                    .iter()
                    .find(|launcher| launcher.exists())
                    .context(t!("agent-not-found"))?,
            ),
        }
    }

    /// The words that start Hermes, given that HERMES_HOME names this home.
    pub fn words(&self, home: &Home) -> Vec<String> {
        let module = if is_python(&self.launcher) {
            &["-m", "hermes_cli.main"][..]
        } else {
            &[]
        };
        // The active profile wins even over HERMES_HOME.
        let profile = if home.dir == home.root && home.join("profiles").exists() {
            &["-p", "default"][..]
        } else {
            &[]
        };
        [shown(&self.launcher)]
            .into_iter()
            .chain(module.iter().chain(profile).map(|word| (*word).to_owned()))
            .collect()
    }

    /// In the official image, every process has the container's environment.
    pub fn is_docker_image(&self) -> bool {
        matches!(&self.runtime, Runtime::Python(python) if python.starts_with(DOCKER_CODE))
    }

    fn package_dirs(&self) -> Vec<PathBuf> {
        let Runtime::Python(python) = &self.runtime else {
            return Vec::new();
        };
        let lib = python.ancestors().nth(2).unwrap_or(python).join("lib");
        files::children(&lib)
            .unwrap_or_default()
            .iter()
            .map(|dir| dir.join("site-packages"))
            .collect()
    }

    /// The folder with Hermes's source, if it was installed from one.
    fn checkout(&self) -> Option<&Path> {
        match &self.runtime {
            Runtime::Python(python) => python.ancestors().nth(3),
            Runtime::Managed { checkout, .. } => Some(checkout),
            Runtime::LeanAgent => None,
        }
    }

    /// The skills that come with Hermes. Its wheels have none.
    pub fn bundled_skills(&self) -> Option<PathBuf> {
        Some(
            self.checkout()
                .filter(|dir| dir.join("run_agent.py").exists())?
                .join("skills"),
        )
    }

    /// Files that an upgrade rewrites: the package's record, and a checkout's main sources.
    fn code_files(&self) -> Vec<PathBuf> {
        let Some(checkout) = self.checkout() else {
            return vec![self.launcher.clone()];
        };
        let packages = self
            .package_dirs()
            .into_iter()
            .flat_map(|dir| files::children(&dir).unwrap_or_default());
        let records = packages
            .filter(|dir| files::name(dir).starts_with("hermes_agent"))
            .map(|dir| dir.join("RECORD"));
        let sources = [
            "run_agent.py",
            "toolsets.py",
            "hermes_cli/__init__.py",
            "gateway/run.py",
        ];
        records
            .chain(sources.map(|name| checkout.join(name)))
            .collect()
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
        [
            vec![self.launcher.clone()],
            self.package_dirs(),
            self.code_files(),
        ]
        .concat()
    }
}

fn is_python(path: &Path) -> bool {
    files::name(path).starts_with("python")
}

/// Reads a launcher, and the launchers that it hands over to.
fn follow(launcher: &Path, depth: usize) -> Option<Runtime> {
    if files::name(launcher) == "lean-agent" {
        return Some(Runtime::LeanAgent);
    }
    // A virtual environment is known by the path of its interpreter, so that link is not resolved.
    if is_python(launcher) {
        return launcher
            .is_file()
            .then(|| Runtime::Python(launcher.to_owned()));
    }
    let script = launcher.canonicalize().ok().filter(|_| depth < 5)?;
    let text = files::text(&script).ok()?;
    if script.ends_with(".hermes/bin/hermes") {
        return Some(Runtime::Managed {
            checkout: script.ancestors().nth(3)?.to_owned(),
            script,
        });
    }
    let shebang = text.lines().next()?.strip_prefix("#!")?;
    if let Some(python) = shebang
        .split_whitespace()
        .map(Path::new)
        .find(|word| is_python(word))
    {
        let whole = Path::new(shebang.trim());
        return Some(Runtime::Python(if whole.is_file() {
            whole.to_owned()
        } else {
            which::which(python).ok()?
        }));
    }
    let words = text.lines().rev().filter_map(shlex::split).flatten();
    let paths = words.map(|word| {
        crate::dotenv::Variables::default().expand(word.rsplit('=').next().unwrap_or(""))
    });
    let named = paths
        .map(PathBuf::from)
        .filter(|path| path.is_absolute() && (is_python(path) || path.ends_with("hermes")));
    // Such a launcher computes the path of its interpreter. In the Docker image it is a link out of the environment.
    let links = std::iter::successors(Some(launcher.to_owned()), |link| {
        Some(link.with_file_name(link.read_link().ok()?))
    });
    let beside = links.filter_map(|link| python_beside(&link));
    named
        .chain(beside)
        .filter(|path| *path != script)
        .find_map(|path| follow(&path, depth + 1))
}

/// The interpreter of the virtual environment whose `bin` holds this file.
fn python_beside(program: &Path) -> Option<PathBuf> {
    program
        .parent()?
        .with_file_name("pyvenv.cfg")
        .exists()
        .then(|| program.with_file_name("python"))
}

pub fn is_in_container() -> bool {
    ["/.dockerenv", "/run/.containerenv"]
        .iter()
        .any(|mark| Path::new(mark).exists())
        || std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}
