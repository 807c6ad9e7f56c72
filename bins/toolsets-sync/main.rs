//! Keeps each platform's tools in line with one list.

use anyhow::Result;
use clap::Parser;
use lean_checks::toolsets::{self, Task};
use lean_checks::{Draft, config};
use lean_report::Report;
use lean_runner::{Common, Measuring, Repair, Repairing, Session};
use std::process::ExitCode;

/// Finds tool lists that drifted apart, damaged config and tools that are never used, and repairs them.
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
    /// Limit the sync, or --drop, to this platform
    #[arg(long, value_name = "NAME", conflicts_with_all = ["rollback", "init", "mend"])]
    platform: Vec<String>,
    /// Only remove what is reported as idle
    #[arg(long, conflicts_with = "rollback")]
    drop_idle: bool,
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

fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    lean_runner::run(&cli.common, &|session, report| work(&cli, session, report))
}

impl Cli {
    fn task(&self) -> Task {
        if self.drop_idle || !self.drop.is_empty() {
            Task::Drop {
                names: self.drop.clone(),
                platforms: self.platform.clone(),
                idle: self.drop_idle,
            }
        } else if self.mend {
            Task::Mend
        } else if self.platform.is_empty() {
            Task::SyncAll
        } else {
            Task::Sync {
                platforms: self.platform.clone(),
            }
        }
    }
}

fn work(cli: &Cli, session: &mut Session, report: &mut Report) -> Result<()> {
    let task = cli.task();
    let mut flags = cli.repairing.clone();
    flags.apply |= cli.init && !flags.diff;
    flags.diff |= !flags.apply && !matches!(task, Task::SyncAll);
    if flags.apply && !cli.init {
        session.set_measuring(Measuring::Fresh);
    }
    let plan = |draft: &mut Draft| {
        if cli.init {
            toolsets::init(draft)
        } else {
            toolsets::repair(draft, &task)
        }
    };
    session.repair(
        &flags,
        &Repair {
            tool: "toolsets-sync",
            grant: cli.grant,
            plans: &[&plan],
        },
        report,
    );
    if cli.common.wants_findings(&flags, report) {
        session.check(&[config::CHECKS, toolsets::CHECKS].concat(), report);
    }
    Ok(())
}
