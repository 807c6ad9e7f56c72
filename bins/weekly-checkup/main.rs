//! Runs every check over one snapshot, by hand or on a schedule.

use clap::{ArgGroup, Parser};
use lean_analysis::Tool;
use lean_gather::Measuring;
use lean_runner::{Common, Mode, Repairing, Setup, Work};
use lean_schedule::Command;
use lean_task::Task;
use std::path::PathBuf;
use std::process::ExitCode;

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
    against: Option<PathBuf>,
    /// Send a sample through each channel
    #[arg(long, group = "task")]
    test_delivery: bool,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    let mut setup = Setup::new(Tool::WeeklyCheckup, cli.common);
    setup.offers_accept = cli.against.is_none();
    if let Some(command) = cli.command {
        return command.run(setup);
    }
    if cli.test_delivery {
        return Command::TestDelivery.run(setup);
    }
    if cli.scheduled {
        return lean_schedule::run_scheduled(setup);
    }
    if cli.against.is_some() {
        setup.candidate = cli.against;
        return lean_runner::run(setup, &Work::upgrade());
    }
    let mode = if cli.update_baseline {
        Mode::UpdateBaseline
    } else {
        Mode::of(&cli.repairing).unwrap_or(Mode::Check)
    };
    if mode == Mode::Apply {
        setup.measuring = Measuring::Fresh;
    }
    let work = Work {
        mode,
        checks: lean_checks::weekly(),
        views: lean_views::weekly(),
        repairs: vec![
            Task::SyncUnasked,
            Task::TidySkills,
            Task::TrimLogs {
                only: None,
                keep_tail: None,
            },
        ],
        baseline_parts: setup.baseline_parts(),
        ..Work::default()
    };
    lean_runner::run(setup, &work)
}
