//! Keeps each platform's tools in line with one list.

use clap::Parser;
use lean_analysis::Tool;
use lean_checks::{config, gateway, toolsets};
use lean_gather::Measuring;
use lean_runner::{Common, Mode, Repairing, Setup, Work};
use lean_task::{Removals, Restoring, Task};
use std::process::ExitCode;

/// Finds tool lists that drifted apart, damaged config and tools that are never used, and repairs
/// them.
#[derive(Parser)]
#[command(name = "toolsets-sync", version)]
struct Cli {
    #[command(flatten)]
    repairing: Repairing,
    /// Only remove this toolset or MCP server; several with commas
    #[arg(
        long,
        value_name = "NAME",
        allow_hyphen_values = true,
        conflicts_with = "rollback"
    )]
    drop: Vec<String>,
    /// Limit the sync, --drop, --drop-idle or --restore to this platform
    #[arg(long, value_name = "NAME", conflicts_with_all = ["rollback", "init", "mend"])]
    platform: Vec<String>,
    /// Only remove what is reported as idle
    #[arg(long, conflicts_with = "rollback")]
    drop_idle: bool,
    /// Only put the tools that were never called behind tool search, where they stay in reach
    #[arg(long, conflicts_with_all = ["drop", "drop_idle", "platform", "mend", "rollback", "init"])]
    defer_idle: bool,
    /// Only give this cron job the toolsets that it needs, and no others
    #[arg(
        long,
        value_name = "NAME",
        allow_hyphen_values = true,
        conflicts_with_all = ["drop", "drop_idle", "defer_idle", "platform", "mend", "rollback", "init"]
    )]
    job: Vec<String>,
    /// Only undo the removal or deferral of this toolset, MCP server or tool; with --job, for that job
    #[arg(
        long,
        value_name = "NAME",
        allow_hyphen_values = true,
        conflicts_with_all = ["drop", "drop_idle", "defer_idle", "mend", "rollback", "init"]
    )]
    restore: Vec<String>,
    /// Only mend damaged lists
    #[arg(long, conflicts_with_all = ["drop", "drop_idle", "rollback", "init"])]
    mend: bool,
    /// Let the repair give a platform tools that it does not have
    #[arg(long)]
    grant: bool,
    /// Write the policy's `toolsets` section from the lists as they stand
    #[arg(long, conflicts_with_all = ["drop", "drop_idle", "rollback"])]
    init: bool,
    #[command(flatten)]
    common: Common,
}

impl Cli {
    fn task(&self) -> Task {
        if self.init {
            Task::InitPolicy
        } else if !self.restore.is_empty() {
            Task::Restore(Restoring {
                names: self.restore.clone(),
                platforms: self.platform.clone(),
                jobs: self.job.clone(),
            })
        } else if !self.job.is_empty() {
            Task::FitJobs(self.job.clone())
        } else if self.defer_idle {
            Task::DeferIdle
        } else if self.drop_idle || !self.drop.is_empty() {
            Task::Drop(Removals {
                names: self.drop.clone(),
                platforms: self.platform.clone(),
                idle: self.drop_idle,
            })
        } else if self.mend {
            Task::MendLists
        } else if self.platform.is_empty() {
            Task::SyncAll
        } else {
            Task::SyncPlatforms(self.platform.clone())
        }
    }
}

fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    let task = cli.task();
    let mode = Mode::of(&cli.repairing).unwrap_or(match task {
        Task::SyncAll => Mode::Check,
        // It writes only the policy, and so needs no `--apply`.
        Task::InitPolicy => Mode::Apply,
        _ => Mode::Preview,
    });
    let mut setup = Setup::new(Tool::ToolsetsSync, cli.common);
    if mode == Mode::Apply && !cli.init {
        setup.measuring = Measuring::Fresh;
    }
    let work = Work {
        mode,
        checks: [config::CHECKS, toolsets::CHECKS, &[gateway::CHECK]].concat(),
        views: lean_views::TOOLSETS.to_vec(),
        repairs: vec![task],
        may_grant: cli.grant,
        ..Work::default()
    };
    lean_runner::run(setup, &work)
}
