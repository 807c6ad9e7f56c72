//! The flags that the tools share.

use clap::{Args, ValueEnum};
use lean_home::Time;
use lean_text::Language;
use std::path::PathBuf;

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
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// Short for --format json
    #[arg(long, global = true, conflicts_with = "format")]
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
}

impl Common {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// The output has the tables and the notes too.
    pub fn shows_all(&self) -> bool {
        self.show || self.format() != Format::Text
    }

    /// The problems are to be printed, whatever else the run does.
    pub(crate) fn asks_for_problems(&self) -> bool {
        self.gate || self.shows_all()
    }

    /// A home's policy may then choose another.
    pub(crate) fn select_language(&self) {
        self.lang.unwrap_or_else(Language::of_locale).select();
    }

    pub fn names_a_home(&self) -> bool {
        self.home.is_some() || self.profile.is_some() || self.all_profiles
    }

    pub fn now(&self) -> Time {
        self.now.unwrap_or_else(chrono::Utc::now)
    }
}

#[derive(Args, Clone, Debug, Default)]
pub struct Repairing {
    /// Show what --apply would change
    #[arg(long, conflicts_with = "apply")]
    pub diff: bool,
    /// Make the change, after a backup
    #[arg(long)]
    pub apply: bool,
    /// Undo the last change, or the one with this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["diff", "apply"])]
    pub rollback: Option<Option<String>>,
}
