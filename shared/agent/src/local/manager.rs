//! Installs an engine into the home, with a package manager that the machine has.

use super::engine::Engine;
use crate::home::AgentHome;
use crate::log;
use crate::process::{self, Process};
use anyhow::{Result, bail};
use lean_home::files;
use lean_text::{path as shown, t};
use std::fs;
use std::path::{Path, PathBuf};
use tokio::process::Command;

const LOG: &str = "engines.log";
/// They take the same arguments. The fastest comes first.
const CONDAS: [&str; 3] = ["micromamba", "mamba", "conda"];
/// An activated conda is a function of the shell, and names its program here.
const CONDA_VARIABLES: [&str; 2] = ["MAMBA_EXE", "CONDA_EXE"];
/// How the package managers' own variables start.
const OWN_PREFIXES: [&str; 4] = ["CONDA_", "MAMBA_", "PIP_", "UV_"];
/// Its makers' installer. It needs no root, and puts the program into ~/.local/bin.
const GET_MICROMAMBA: &str = r#"bash -c "$(curl -fL https://micro.mamba.pm/install.sh)""#;
/// One for which Piper and ONNX Runtime both have wheels.
const PYTHON: &str = "python=3.12";

pub(crate) enum Manager {
    Conda(PathBuf),
    Uv(PathBuf),
}

impl Manager {
    /// If there is none, the error names the command to run.
    pub fn find_for(engine: Engine) -> Result<Self> {
        if let Some(conda) = find_conda() {
            return Ok(Self::Conda(conda));
        }
        if engine == Engine::Piper
            && let Some(uv) = find_program("uv")
        {
            return Ok(Self::Uv(uv));
        }
        // Homebrew would install outside the home, so that is left to the user.
        let command = match (which::which("brew"), engine) {
            (Err(_), _) => GET_MICROMAMBA,
            (Ok(_), Engine::Piper) => "brew install uv",
            (Ok(_), _) => "brew install llama.cpp whisper-cpp ffmpeg uv",
        };
        bail!(t!(
            "no-package-manager",
            program = engine.program(),
            command
        ))
    }

    pub fn program(&self) -> &Path {
        let (Self::Conda(program) | Self::Uv(program)) = self;
        program
    }

    pub async fn install(&self, home: &AgentHome, engine: Engine) -> Result<()> {
        let folder = std::path::absolute(engine.folder(home))?;
        // What is there does not start.
        files::if_present(fs::remove_dir_all(&folder), &folder)?;
        let engines = folder.parent().expect("it lies below engines/");
        fs::create_dir_all(engines)?;
        // Packages are linked out of it, so it lies on the same disk, and can go afterwards.
        let cache = tempfile::tempdir_in(engines)?;

        for mut command in self.commands(home, engine, &folder) {
            // A mirror's address may have a password in it.
            for (name, value) in std::env::vars_os() {
                let text = name.to_string_lossy();
                if OWN_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
                    command.env(&name, value);
                }
            }
            for name in ["CONDA_PKGS_DIRS", "PIP_CACHE_DIR", "UV_CACHE_DIR"] {
                if std::env::var_os(name).is_none() {
                    command.env(name, cache.path());
                }
            }
            let log = log::open(home, LOG)?;
            command.stdout(log.try_clone()?).stderr(log);
            if !Process::spawn(&mut command)?.child.wait().await?.success() {
                files::if_present(fs::remove_dir_all(&folder), &folder)?;
                let path = shown(log::path(home, LOG));
                bail!(t!("engine-not-installed", package = engine.package(), path));
            }
        }
        engine.check(home).await
    }

    fn commands(&self, home: &AgentHome, engine: Engine, folder: &Path) -> Vec<Command> {
        let python = folder.join("bin/python");
        let mut create = process::command(home, self.program());
        match self {
            Self::Conda(_) => {
                create.args(["create", "--yes", "--override-channels"]);
                create
                    .args(["--channel", "conda-forge", "--prefix"])
                    .arg(folder);
                if engine != Engine::Piper {
                    create.arg(engine.package());
                    return vec![create];
                }
                create.args([PYTHON, "pip"]);
                let mut add = process::command(home, python);
                add.args(["-m", "pip", "install", engine.package()]);
                vec![create, add]
            }
            Self::Uv(uv) => {
                create.args(["venv", "--no-project"]).arg(folder);
                let mut add = process::command(home, uv);
                add.args(["pip", "install", engine.package(), "--python"])
                    .arg(python);
                vec![create, add]
            }
        }
    }
}

fn find_conda() -> Option<PathBuf> {
    for name in CONDAS {
        if let Some(program) = find_program(name) {
            return Some(program);
        }
    }
    for variable in CONDA_VARIABLES {
        if let Some(path) = std::env::var_os(variable)
            && let Ok(program) = which::which(path)
        {
            return Some(program);
        }
    }
    None
}

/// A program that was installed a moment ago is not on this shell's PATH yet.
fn find_program(name: &str) -> Option<PathBuf> {
    let in_home = std::env::home_dir()?.join(".local/bin").join(name);
    which::which(name).or_else(|_| which::which(in_home)).ok()
}
