//! The flags that every tool takes.

use clap::{Args, ValueEnum};
use lean_checks::{Agent, Shell};
use lean_home::owner::{self, Root};
use lean_home::{Home, Time};
use lean_text::Language;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Github,
    Html,
    Prometheus,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The agent's home [default: the one that `hermes` would pick]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// A profile of that home
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
    /// Every profile, in one report
    #[arg(long, global = true, conflicts_with_all = ["profile", "baseline"])]
    pub all_profiles: bool,
    /// The `hermes` or `lean-agent` executable to ask; `none` judges the files alone
    #[arg(long, global = true, value_name = "PATH")]
    pub agent: Option<PathBuf>,
    /// Where the policy, baseline, backups and cache live [default: <home>/lean]
    #[arg(long, global = true, value_name = "DIR")]
    pub state_dir: Option<PathBuf>,
    /// Another place for policy.yaml
    #[arg(long, global = true, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Another place for baseline.json
    #[arg(long, global = true, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Print the full picture, also when all is well
    #[arg(long)]
    pub show: bool,
    /// Formats other than text always print
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Exit 2 on gaps, else 1 on errors or warnings
    #[arg(long, global = true)]
    pub gate: bool,
    /// Ignore the cached measurement
    #[arg(long)]
    pub fresh: bool,
    /// The language of the report [default: the policy's, then the locale's]
    #[arg(long, global = true, value_name = "en|zh")]
    pub lang: Option<Language>,
    /// Stands in for the clock, in tests
    #[arg(long, global = true, hide = true)]
    pub now: Option<Time>,
    /// Nobody is at a shell: the commands in the report will be typed in another one.
    #[arg(skip)]
    pub unattended: bool,
    /// Each problem says how to accept it.
    #[arg(skip)]
    pub offers_accept: bool,
    /// A step may need root, which is otherwise given up for good.
    #[arg(skip)]
    pub keeps_root: bool,
    /// Files or folders to examine instead of a home.
    #[arg(skip)]
    pub inputs: Vec<PathBuf>,
}

impl Common {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// A change is followed by a check. A preview or an undo speaks only of itself, unless more is asked for.
    pub fn wants_findings(&self, flags: &crate::Repairing, report: &lean_report::Report) -> bool {
        let only_itself = flags.diff || flags.rollback.is_some();
        !only_itself
            || self.gate
            || self.show
            || self.format() != Format::Text
            || report.actions.is_empty() && flags.diff
    }

    pub fn names_a_home(&self) -> bool {
        self.home.is_some() || self.profile.is_some() || self.all_profiles
    }

    pub fn now(&self) -> Time {
        self.now.unwrap_or_else(chrono::Utc::now)
    }

    pub(crate) fn agent(&self) -> Agent {
        match &self.agent {
            None if !self.inputs.is_empty() => Agent::None,
            None => Agent::Find,
            Some(path) if path == Path::new("none") => Agent::None,
            Some(path) => Agent::At(path.clone()),
        }
    }

    /// From here on, root acts as the home's owner.
    pub fn enter_home(&self) -> anyhow::Result<Home> {
        if self.home.is_none() && self.profile.is_none() && !self.inputs.is_empty() {
            return Ok(Home::none());
        }
        let root = if self.keeps_root {
            Root::Kept
        } else {
            Root::GivenUp
        };
        // Choosing the profile reads a file of the home.
        owner::become_owner_of(&Home::given(self.home.as_deref()).root, root)?;
        let home = Home::locate(self.home.as_deref(), self.profile.as_deref())?;
        if !self.all_profiles {
            owner::become_owner_of(&home.dir, root)?;
        }
        Ok(home)
    }

    pub fn state_dir(&self, home: &Home) -> PathBuf {
        match &self.state_dir {
            Some(dir) if self.all_profiles && home.dir != home.root => {
                dir.join("profiles").join(home.profile())
            }
            Some(dir) => dir.clone(),
            None if *home == Home::none() => ".lean".into(),
            None => home.join("lean"),
        }
    }

    /// How to spell a command that acts on the same home as this run.
    pub fn shell(&self, home: &Home) -> Shell {
        let own = std::env::current_exe().unwrap_or_default();
        let on_path = own
            .file_name()
            .and_then(|name| which::which(name).ok()?.canonicalize().ok())
            .is_some_and(|found| found == own);
        let is_chosen = self.names_a_home() || self.unattended;
        let is_default =
            *home == Home::standard() && Home::locate(None, None).is_ok_and(|found| found == *home);
        let places = [
            (
                "--home",
                (is_chosen && !is_default).then(|| home.dir.clone()),
            ),
            (
                "--state-dir",
                self.state_dir.as_ref().map(|_| self.state_dir(home)),
            ),
            ("--policy", self.policy.clone()),
            ("--baseline", self.baseline.clone()),
            ("--agent", self.agent.clone()),
        ];
        let flags = places
            .into_iter()
            .filter_map(|(flag, path)| Some([flag.to_owned(), lean_text::path(path?)]));
        Shell {
            bin_dir: own
                .parent()
                .filter(|_| self.unattended || !on_path)
                .map(Path::to_owned),
            flags: flags.flatten().collect(),
            ..Shell::default()
        }
    }
}

/// Whether something is piped in, however late it starts. Cron hands over a pipe too, but closes it with nothing in it.
pub fn has_piped_input() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdin = std::io::stdin();
    if std::io::IsTerminal::is_terminal(&stdin) {
        return false;
    }
    // A socket is no shell's pipe, and may stay open and empty for the whole run.
    let is_pipe = rustix::fs::fstat(&stdin)
        .is_ok_and(|about| rustix::fs::FileType::from_raw_mode(about.st_mode).is_fifo());
    let patience = if is_pipe {
        None
    } else {
        Some(Timespec {
            tv_sec: 1,
            tv_nsec: 0,
        })
    };
    let waited = rustix::io::retry_on_intr(|| {
        poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.as_ref())
    });
    waited.is_ok() && rustix::io::ioctl_fionread(&stdin).is_ok_and(|waiting| waiting != 0)
}
