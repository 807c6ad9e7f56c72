//! Where a run looks and how it measures, settled once from the flags.

use crate::flags::Common;
use anyhow::Result;
use lean_analysis::{Shell, Tool};
use lean_gather::{Agent, LogOptions, Measuring, Requests};
use lean_home::Home;
use lean_home::owner::{self, Root};
use lean_home::secrets::Secrets;
use lean_prompt::Tokenizer;
use lean_snapshot::StatePaths;
use lean_store::Store;
use lean_task::BaselinePart;
use lean_text::path as shown;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Setup {
    pub tool: Tool,
    pub flags: Common,
    /// Files or folders to examine instead of a home.
    pub inputs: Vec<PathBuf>,
    pub measuring: Measuring,
    pub requests: Option<Requests>,
    /// The launcher that `--against` names.
    pub candidate: Option<PathBuf>,
    pub tokenizer: Option<Tokenizer>,
    /// Only a baseline and a diff read those of a saved or captured request.
    pub keeps_descriptions: bool,
    pub logs: LogOptions,
    /// Nobody is at a shell: the commands in the report will be typed in another one.
    pub is_unattended: bool,
    /// The user reads and answers in a chat, through `/lean`.
    pub is_in_chat: bool,
    /// Each problem says how to accept it.
    pub offers_accept: bool,
    /// Gives a line for the head of the report, once the language is known.
    pub caveat: Option<fn() -> String>,
    pub root: Root,
    /// Profiles may be examined at the same time, since the run edits no file that they could
    /// share.
    pub is_side_by_side: bool,
}

impl Setup {
    pub fn new(tool: Tool, flags: Common) -> Self {
        Self {
            tool,
            // A gate's answer must not depend on what another tool has left in the cache.
            measuring: if flags.fresh || flags.gate {
                Measuring::Fresh
            } else {
                Measuring::CachedOrFresh
            },
            flags,
            inputs: Vec::new(),
            requests: None,
            candidate: None,
            tokenizer: None,
            keeps_descriptions: true,
            logs: LogOptions::default(),
            is_unattended: false,
            is_in_chat: false,
            offers_accept: false,
            caveat: None,
            root: Root::GivenUp,
            is_side_by_side: false,
        }
    }

    /// All that can be taken. With no agent there is no request to measure.
    pub fn baseline_parts(&self) -> Vec<BaselinePart> {
        let mut parts = BaselinePart::ALL.to_vec();
        if self.agent() == Agent::None {
            parts.retain(|part| *part != BaselinePart::Prompt);
        }
        parts
    }

    pub fn agent(&self) -> Agent {
        match &self.flags.agent {
            None if self.inputs.is_empty() => Agent::Find,
            None => Agent::None,
            Some(path) if path == Path::new("none") => Agent::None,
            Some(path) => Agent::At(path.clone()),
        }
    }

    /// From here on, root acts as the home's owner.
    pub fn enter_home(&self) -> Result<Home> {
        let Common {
            home,
            profile,
            all_profiles,
            ..
        } = &self.flags;
        if home.is_none() && profile.is_none() && !self.inputs.is_empty() {
            return Ok(Home::none());
        }
        // Choosing the profile reads a file of the home.
        owner::become_owner_of(&Home::given(home.as_deref()).root, self.root)?;
        let home = Home::locate(home.as_deref(), profile.as_deref())?;
        if !all_profiles {
            owner::become_owner_of(&home.dir, self.root)?;
        }
        Ok(home)
    }

    /// One report can cover all profiles. It then belongs to the default one.
    pub(crate) fn home_of_the_report(&self) -> Result<Home> {
        let mut home = self.enter_home()?;
        if self.flags.all_profiles {
            home = Home::at(&home.root);
        }
        home.require()?;
        Ok(home)
    }

    pub(crate) fn store(&self, home: &Home) -> Store {
        Store {
            dir: self.paths(home).dir,
        }
    }

    pub(crate) fn paths(&self, home: &Home) -> StatePaths {
        let flags = &self.flags;
        let dir = match &flags.state_dir {
            Some(dir) if flags.all_profiles && home.dir != home.root => {
                dir.join("profiles").join(home.profile())
            }
            Some(dir) => dir.clone(),
            None if *home == Home::none() => ".lean".into(),
            None => home.join("lean"),
        };
        StatePaths {
            policy: flags.policy.clone().unwrap_or(dir.join("policy.yaml")),
            baseline: flags.baseline.clone().unwrap_or(dir.join("baseline.json")),
            dir,
        }
    }

    /// How to spell a command that acts on the same home, or measures the same requests, as this
    /// run.
    pub(crate) fn shell(&self, home: &Home) -> Shell {
        let flags = &self.flags;
        let mut shell = Shell::default();
        // Without the path of this program, its bare name is the best that can be said.
        if let Ok(own) = std::env::current_exe()
            && (self.is_unattended || !is_on_path(&own))
        {
            shell.bin_dir = own.parent().map(Path::to_owned);
        }
        if (flags.names_a_home() || self.is_unattended) && !is_default(home) {
            shell.add_flag("--home", shown(&home.dir));
        }
        if flags.state_dir.is_some() {
            shell.add_flag("--state-dir", shown(self.paths(home).dir));
        }
        for (flag, path) in [
            ("--policy", &flags.policy),
            ("--baseline", &flags.baseline),
            ("--agent", &flags.agent),
        ] {
            if let Some(path) = path {
                shell.add_flag(flag, shown(path));
            }
        }
        if let Some(requests) = &self.requests {
            name_requests(&mut shell, requests);
        }
        shell
    }
}

fn is_on_path(program: &Path) -> bool {
    let Some(name) = program.file_name() else {
        return false;
    };
    let Ok(found) = which::which(name) else {
        return false;
    };
    found.canonicalize().is_ok_and(|real| real == program)
}

/// A command with no flag would pick it too, here and in any other shell.
fn is_default(home: &Home) -> bool {
    *home == Home::standard() && Home::locate(None, None).is_ok_and(|found| found == *home)
}

fn name_requests(shell: &mut Shell, requests: &Requests) {
    match requests {
        Requests::Saved(paths) => {
            for path in paths {
                shell.add_flag("--request", shown(path));
            }
        }
        Requests::Captured { command, port } => {
            if let Some(port) = port {
                shell.add_flag("--port", port.to_string());
            }
            shell.tail.push("--".to_owned());
            // A key in the user's own command line must not be printed, and a masked one would not
            // work.
            let line = command.join(" ");
            if Secrets::default().mask_with_shapes(&line) == line {
                shell.tail.extend_from_slice(command);
            } else {
                shell.tail.push("COMMAND".to_owned());
            }
        }
    }
}
