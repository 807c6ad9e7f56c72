//! Runs every check over one snapshot, by hand or on a schedule.

mod accept;
mod channels;
mod install;
mod memory;
mod scheduled;

use anyhow::Result;
use clap::{ArgGroup, Parser, Subcommand};
use lean_checks::baseline::Update;
use lean_checks::{disk, logs, prompt, skills, toolsets};
use lean_report::Report;
use lean_runner::{Common, Measuring, Planner, Repair, Repairing, Session, isolated};
use std::process::ExitCode;

const BASELINE_PARTS: [Update; 3] = [
    prompt::update_baseline,
    logs::update_baseline,
    disk::update_baseline,
];

/// Runs every check, and prints only when something is wrong.
#[derive(Parser)]
#[command(name = "weekly-checkup", version)]
#[command(group = ArgGroup::new("task").conflicts_with_all(["diff", "apply", "rollback"]))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Accept today's figures
    #[arg(long, group = "task")]
    update_baseline: bool,
    #[command(flatten)]
    repairing: Repairing,
    /// Run as the scheduler does: tell only what is new or worse, deliver it, and keep the history
    #[arg(long, group = "task")]
    scheduled: bool,
    /// Report only what this other install's `hermes` would do differently
    #[arg(long, value_name = "PATH", group = "task")]
    against: Option<std::path::PathBuf>,
    /// Send a sample through each channel
    #[arg(long, group = "task")]
    test_delivery: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Schedule the checkup
    Install(install::Options),
    /// Show the schedule, and whether it works
    Status,
    /// Remove the schedule; the policy, baseline and history stay
    Uninstall,
    /// Record in the policy that a finding is as you want it
    Accept(accept::Exception),
}

fn main() -> ExitCode {
    let mut cli = lean_runner::parse::<Cli>();
    (cli.common.unattended, cli.common.offers_accept) = (cli.scheduled, cli.against.is_none());
    if cli.scheduled && cli.command.is_none() {
        return lean_runner::guarded(&cli.common, || scheduled::run(&cli.common));
    }
    cli.common.keeps_root = matches!(
        cli.command,
        Some(Command::Install(_) | Command::Status | Command::Uninstall)
    );
    // One job serves all profiles, and belongs to the default one.
    let is_about_the_job = cli.test_delivery || cli.common.keeps_root;
    lean_runner::run(&cli.common, &|session, report| {
        if is_about_the_job
            && cli.common.all_profiles
            && session.snapshot.home.dir != session.snapshot.home.root
        {
            return Ok(());
        }
        match &cli.command {
            Some(Command::Install(options)) => isolated("install", report, |report| {
                install::install(options, &cli.common, session, report)
            }),
            Some(Command::Status) => isolated("schedule", report, |report| {
                install::status(session, report)
            }),
            Some(Command::Uninstall) => isolated("uninstall", report, |report| {
                install::uninstall(session, report)
            }),
            Some(Command::Accept(exception)) => {
                isolated("accept", report, |report| exception.record(session, report))
            }
            None if cli.test_delivery => {
                isolated("delivery", report, |report| channels::test(session, report))
            }
            None => return by_hand(&cli, session, report),
        };
        Ok(())
    })
}

const REPAIRS: &[Planner] = &[
    &|draft| toolsets::repair(draft, &toolsets::Task::Unasked),
    &|draft| skills::repair(draft, &[]),
    &|draft| logs::repair(draft, &[], None),
];

fn by_hand(cli: &Cli, session: &mut Session, report: &mut Report) -> Result<()> {
    if cli.update_baseline {
        session.update_baseline(&BASELINE_PARTS, report);
        return Ok(());
    }
    if let Some(candidate) = &cli.against {
        session.check_upgrade(candidate, report);
        return Ok(());
    }
    if cli.repairing.apply {
        session.set_measuring(Measuring::Fresh);
    }
    session.repair(
        &cli.repairing,
        &Repair {
            tool: "weekly-checkup",
            grant: false,
            plans: REPAIRS,
        },
        report,
    );
    if cli.common.wants_findings(&cli.repairing, report) {
        session.check(&lean_checks::all(), report);
    }
    Ok(())
}
