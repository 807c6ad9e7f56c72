//! Asks the installed agent what it would send. The Python half is in `probe/`.

use crate::scratch::Scratch;
use crate::{Facts, Launch, Source, Unmeasured, child};
use anyhow::{Context, Result, bail};
use lean_home::dotenv::Variables;
use lean_home::install::{Install, Runtime};
use lean_home::{Home, Names, Settings};
use lean_text::t;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

macro_rules! modules {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../probe/", $name, ".py")))),*] };
}

/// Each imports only those before it.
pub(crate) const MODULES: &[(&str, &str)] = modules!(
    "lean_supervisor" "lean_hermes" "lean_scratch" "lean_guard" "lean_runtime" "lean_shortcuts" "lean_mcp"
    "lean_request" "lean_dialect" "lean_migration" "lean_main"
);

/// Files that Hermes may rewrite while it reads them.
pub(crate) const COPIED: [&str; 13] = [
    ".env",
    "SOUL.md",
    "auth.json",
    "honcho.json",
    "mem0.json",
    "memories/MEMORY.md",
    "memories/USER.md",
    "context_length_cache.yaml",
    "models_dev_cache.json",
    "cache/discord_capabilities.json",
    "cache/endpoint_model_metadata.json",
    "cache/openrouter_model_metadata.json",
    "cache/tool_discovery_cache.json",
];
const LINKED: [&str; 7] = [
    "skills",
    "plugins",
    "node",
    "node_modules",
    "bin",
    "installs",
    "tools",
];

/// Lets a test hold the shortcuts against a run without them.
const NO_SHORTCUTS: &str = "HERMES_LEAN_NO_SHORTCUTS";

#[derive(Clone)]
pub struct Probe<'a> {
    pub home: &'a Home,
    pub install: &'a Install,
    /// Need not be what is on disk: an edited config answers "what if".
    pub settings: &'a Settings,
    pub variables: &'a Variables,
    pub platforms: &'a Names,
    /// MCP servers that the policy keeps from being started.
    pub not_contacted: &'a [String],
    pub launch: &'a Launch,
    /// Where to keep bytecode for an install that has none.
    pub bytecode: Option<PathBuf>,
    pub time_limit: Duration,
    /// First bring the copy of the config up to this release, as an upgrade does.
    pub migrates: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Facts(Box<Facts>),
    Error(String),
}

impl Probe<'_> {
    pub fn run(&self) -> Result<Facts> {
        // Probes queue on the home folder itself, which needs no file and works when it is read-only.
        let turn = std::fs::File::open(&self.home.dir)
            .with_context(|| lean_home::files::cannot_read(&self.home.dir))?;
        let _ = turn.lock();
        let (python, checkout) = match &self.install.runtime {
            Runtime::LeanAgent => {
                let arguments = ["prompt-size", "--json", "--config", "-", "--home"];
                let config = serde_json::to_vec(&self.settings.text)?;
                return self.ask(
                    self.command(&self.install.launcher)
                        .args(arguments)
                        .arg(&self.home.dir),
                    config,
                );
            }
            Runtime::Python(python) => (python.clone(), None),
            Runtime::Managed { script, checkout } => {
                let argv: Vec<PathBuf> = self.ask(
                    self.command(script).arg("--print-runtime-command"),
                    Vec::new(),
                )?;
                (
                    argv.into_iter().next().context(t!("agent-gibberish"))?,
                    Some(checkout.as_path()),
                )
            }
        };
        // The shortcuts touch private names, so a Hermes that dislikes them gets a second, plain try.
        let shortcuts = std::env::var_os(NO_SHORTCUTS).is_none();
        let answer = match self.ask_hermes(&python, checkout, shortcuts)? {
            Answer::Error(_) if shortcuts => self.ask_hermes(&python, checkout, false)?,
            facts => facts,
        };
        match answer {
            Answer::Facts(facts) => Ok(*facts),
            Answer::Error(cause) => bail!(t!("agent-failed", cause)),
        }
    }

    /// The enabled servers that the facts leave out. lean-agent's request does not depend on any.
    pub fn unmeasured(&self, facts: &Facts) -> BTreeMap<String, Unmeasured> {
        let servers = self
            .settings
            .enabled_servers()
            .into_iter()
            .filter(|_| facts.agent == Source::Hermes);
        let missing = servers.filter(|name| !facts.servers.contains_key(name));
        missing
            .map(|name| (name.clone(), self.spared(&name).unwrap_or(Unmeasured::Down)))
            .collect()
    }

    fn spared(&self, name: &str) -> Option<Unmeasured> {
        let by_policy = self
            .not_contacted
            .iter()
            .any(|spared| spared == name)
            .then_some(Unmeasured::Policy);
        by_policy.or_else(|| {
            self.settings
                .server(name)?
                .uses_oauth()
                .then_some(Unmeasured::Oauth)
        })
    }

    /// A command in the agent's environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.environment())
            .current_dir("/");
        command
    }

    fn ask<T: serde::de::DeserializeOwned>(
        &self,
        command: &mut Command,
        mut question: Vec<u8>,
    ) -> Result<T> {
        question.push(b'\n');
        serde_json::from_slice(&child::ask(command, question, self.time_limit)?)
            .ok()
            .context(t!("agent-gibberish"))
    }

    fn ask_hermes(
        &self,
        python: &Path,
        checkout: Option<&Path>,
        shortcuts: bool,
    ) -> Result<Answer> {
        let scratch = Scratch::new()?;
        let external = self.settings.at(&["skills", "external_dirs"]).one_or_many();
        let relative = external
            .iter()
            .map(|dir| dir.trim())
            .filter(|dir| !dir.starts_with(['/', '~', '$']));
        let present = |name: &&str| self.home.join(name).exists();
        let job = serde_json::json!({
            "modules": MODULES,
            "home": self.home.dir,
            "root": self.home.root,
            "scratch": scratch.path()?,
            "config": self.settings.text,
            "copied": COPIED.into_iter().filter(present).collect::<Vec<_>>(),
            "linked": LINKED.into_iter().chain(relative).filter(present).collect::<Vec<_>>(),
            "platforms": self.platforms,
            "servers": self.settings.enabled_servers().iter().filter(|name| self.spared(name).is_none()).collect::<Vec<_>>(),
            "not_contacted": self.not_contacted,
            "server_seconds": self.time_limit.as_secs_f64() / 4.0,
            "checkout": checkout,
            "bytecode": self.bytecode,
            "install_switch": self.install_switch(),
            "shortcuts": shortcuts,
            "migrates": self.migrates,
        });
        let arguments = ["-I", "-B", "-c", include_str!("../probe/bootstrap.py")];
        self.ask(
            self.command(python).args(arguments),
            serde_json::to_vec(&job)?,
        )
    }
}
