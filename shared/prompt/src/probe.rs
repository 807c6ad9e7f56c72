//! Asks the installed agent what it would send.

use crate::child;
use crate::environment::{Environment, Launch};
use crate::facts::{Facts, Source};
use crate::job::{self, Job};
use crate::measurement::Unmeasured;
use crate::scratch::Scratch;
use crate::sharing::{LocalServer, Recordings, SharedServers};
use anyhow::{Context, Result, anyhow, bail};
use lean_home::cron::JobShape;
use lean_home::dotenv::Variables;
use lean_home::install::{Install, Runtime};
use lean_home::{Home, Names, Settings, files};
use lean_text::t;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Lets a test hold the shortcuts against a run without them.
const NO_SHORTCUTS: &str = "HERMES_LEAN_NO_SHORTCUTS";
/// The part of the time limit that MCP servers may take. One that hangs must leave time to measure
/// the rest.
const SERVERS_SHARE_OF_TIME: f64 = 0.25;

#[derive(Clone)]
pub struct Probe<'a> {
    pub home: &'a Home,
    pub install: &'a Install,
    /// Need not be what is on disk: an edited config answers "what if".
    pub settings: &'a Settings,
    pub variables: &'a Variables,
    pub platforms: &'a Names,
    /// Of the cron jobs that have a list of their own.
    pub job_shapes: BTreeSet<JobShape>,
    /// MCP servers that the policy keeps from being started.
    pub not_contacted: &'a [String],
    pub launch: &'a Launch,
    /// Where to keep bytecode for an install that has none.
    pub bytecode: Option<PathBuf>,
    pub time_limit: Duration,
    /// First bring the copy of the config up to this release, as an upgrade does.
    pub migrates: bool,
}

/// The Python that Hermes runs in.
struct Interpreter<'a> {
    program: PathBuf,
    checkout: Option<&'a Path>,
}

/// How one try differs from another. See the fields of [`Job`].
struct Attempt {
    shortcuts: bool,
    recordings: Option<Recordings>,
}

/// Has either facts or an error.
#[derive(Deserialize)]
struct Answer {
    facts: Option<Facts>,
    error: Option<String>,
    /// Of the servers that this probe has started.
    #[serde(default)]
    recordings: Recordings,
}

impl Probe<'_> {
    pub fn run(&self) -> Result<Facts> {
        self.ask_agent(None)
    }

    /// Gives what [`Probe::run`] does, but starts no local MCP server that has already answered
    /// another probe.
    ///
    /// It waits while another probe is the first to start one of its servers.
    pub fn run_sharing(&self, shared: &SharedServers) -> Result<Facts> {
        let _claim = shared.claim(self.local_servers());
        self.ask_agent(Some(shared))
    }

    /// The enabled servers that the facts leave out.
    pub fn unmeasured(&self, facts: &Facts) -> BTreeMap<String, Unmeasured> {
        let mut unmeasured = BTreeMap::new();
        // lean-agent's request does not depend on any server.
        if facts.agent != Source::Hermes {
            return unmeasured;
        }
        for name in self.settings.enabled_servers() {
            if !facts.servers.contains_key(&name) {
                let reason = self.reason_not_to_start(&name).unwrap_or(Unmeasured::Down);
                unmeasured.insert(name, reason);
            }
        }
        unmeasured
    }

    /// A command in the agent's environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.environment().variables())
            .current_dir("/");
        command
    }

    pub(crate) fn environment(&self) -> Environment<'_> {
        Environment {
            home: self.home,
            install: self.install,
            settings: self.settings,
            launch: self.launch,
            gateway: &self.variables.gateway,
        }
    }

    fn reason_not_to_start(&self, name: &str) -> Option<Unmeasured> {
        if self.not_contacted.iter().any(|listed| listed == name) {
            Some(Unmeasured::Policy)
        } else if self.settings.server(name)?.uses_oauth() {
            Some(Unmeasured::Oauth)
        } else {
            None
        }
    }

    fn servers_to_start(&self) -> Names {
        let mut names = self.settings.enabled_servers();
        names.retain(|name| self.reason_not_to_start(name).is_none());
        names
    }

    /// The servers that this probe will have Hermes start as programs.
    fn local_servers(&self) -> BTreeSet<LocalServer> {
        let mut servers = BTreeSet::new();
        if self.platforms.is_empty() || self.install.runtime == Runtime::LeanAgent {
            return servers;
        }
        let to_start = self.servers_to_start();
        for server in self.settings.servers() {
            if to_start.contains(&server.name)
                && let Some(local) = LocalServer::of(&server)
            {
                servers.insert(local);
            }
        }
        servers
    }

    fn ask_agent(&self, shared: Option<&SharedServers>) -> Result<Facts> {
        let _turn = self.wait_for_turn()?;
        let interpreter = match &self.install.runtime {
            Runtime::LeanAgent => return self.ask_lean_agent(),
            Runtime::Python(python) => Interpreter {
                program: python.clone(),
                checkout: None,
            },
            Runtime::Managed { script, checkout } => Interpreter {
                program: self.managed_python(script)?,
                checkout: Some(checkout),
            },
        };
        self.ask_hermes(&interpreter, shared)
    }

    /// Probes of one home queue on its folder, which needs no lock file and works when it is
    /// read-only.
    fn wait_for_turn(&self) -> Result<File> {
        let dir = &self.home.dir;
        let folder = File::open(dir).with_context(|| files::cannot_read(dir))?;
        // The queue only spares the machine, so a file system without locks does without it.
        let _ = folder.lock();
        Ok(folder)
    }

    fn ask_lean_agent(&self) -> Result<Facts> {
        let mut command = self.command(&self.install.launcher);
        command.args(["prompt-size", "--json", "--config", "-", "--home"]);
        command.arg(&self.home.dir);
        self.exchange(&mut command, serde_json::to_vec(&self.settings.text)?)
    }

    fn managed_python(&self, script: &Path) -> Result<PathBuf> {
        let mut command = self.command(script);
        command.arg("--print-runtime-command");
        let words: Vec<PathBuf> = self.exchange(&mut command, Vec::new())?;
        words.into_iter().next().context(t!("agent-gibberish"))
    }

    fn ask_hermes(
        &self,
        interpreter: &Interpreter,
        shared: Option<&SharedServers>,
    ) -> Result<Facts> {
        let shortcuts = std::env::var_os(NO_SHORTCUTS).is_none();
        // Sharing is one of the shortcuts.
        let shared = if shortcuts { shared } else { None };

        let first = Attempt {
            shortcuts,
            recordings: shared.map(SharedServers::recordings),
        };
        let mut answer = self.attempt(interpreter, first)?;
        // The shortcuts touch private names, and a recording may lack a reply. So there is a
        // second, plain try.
        if shortcuts && answer.error.is_some() {
            let mut plain = Attempt {
                shortcuts: false,
                recordings: None,
            };
            if shared.is_some() {
                // Nothing is played back, but later probes can use what this one hears.
                plain.recordings = Some(Recordings::new());
            }
            answer = self.attempt(interpreter, plain)?;
        }

        if let Some(cause) = answer.error {
            bail!(t!("agent-failed", cause));
        }
        if let Some(shared) = shared {
            shared.add(answer.recordings);
        }
        answer.facts.context(t!("agent-gibberish"))
    }

    fn attempt(&self, interpreter: &Interpreter, attempt: Attempt) -> Result<Answer> {
        let scratch = Scratch::new()?;
        let job = Job {
            modules: job::MODULES,
            home: &self.home.dir,
            root: &self.home.root,
            scratch: scratch.path()?,
            config: &self.settings.text,
            copied: job::files_to_copy(self.home),
            linked: job::folders_to_link(self.home, self.settings),
            platforms: self.platforms,
            job_shapes: &self.job_shapes,
            servers: self.servers_to_start(),
            not_contacted: self.not_contacted,
            server_seconds: self.time_limit.as_secs_f64() * SERVERS_SHARE_OF_TIME,
            recordings: attempt.recordings,
            checkout: interpreter.checkout,
            bytecode: self.bytecode.as_deref(),
            install_switch: self.environment().install_switch(),
            shortcuts: attempt.shortcuts,
            migrates: self.migrates,
        };
        let mut command = self.command(&interpreter.program);
        // Isolated from the user's Python settings, and writing no bytecode into the install.
        command.args(["-I", "-B", "-c", job::BOOTSTRAP]);
        self.exchange(&mut command, serde_json::to_vec(&job)?)
    }

    /// Sends one line, and reads JSON back.
    fn exchange<T: DeserializeOwned>(&self, command: &mut Command, mut line: Vec<u8>) -> Result<T> {
        line.push(b'\n');
        let answer = child::ask(command, line, self.time_limit)?;
        // The parser's own error could quote a secret from the answer.
        serde_json::from_slice(&answer).map_err(|_| anyhow!(t!("agent-gibberish")))
    }
}
