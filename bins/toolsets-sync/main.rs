//! Keeps each platform's tools in line with one list.

use anyhow::Result;
use clap::Parser;
use lean_checks::toolsets::{self, Wishes};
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
    /// Also remove this toolset or MCP server
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "rollback")]
    drop: Vec<String>,
    /// Limit --drop to this platform
    #[arg(long, value_name = "NAME", requires = "drop")]
    platform: Vec<String>,
    /// Also remove what is reported as idle
    #[arg(long, conflicts_with = "rollback")]
    drop_idle: bool,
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

fn work(cli: &Cli, session: &mut Session, report: &mut Report) -> Result<()> {
    let wishes = Wishes { drop: cli.drop.clone(), platforms: cli.platform.clone(), drop_idle: cli.drop_idle };
    let mut flags = cli.repairing.clone();
    flags.apply |= cli.init && !flags.diff;
    flags.diff |= !flags.apply && (cli.drop_idle || !cli.drop.is_empty());
    if flags.apply && !cli.init {
        session.set_measuring(Measuring::Fresh);
    }
    let plan = |draft: &mut Draft| if cli.init { toolsets::init(draft) } else { toolsets::repair(draft, &wishes) };
    session.repair(&flags, &Repair { tool: "toolsets-sync", grant: cli.grant, plan: &plan }, report);
    if cli.common.wants_findings(&flags, report) {
        session.check(&[config::CHECKS, toolsets::CHECKS].concat(), report);
    }
    Ok(())
}
