//! Tells what is broken in the logs from what is by design, and what fills the disk.

use clap::Parser;
use lean_analysis::Tool;
use lean_checks::{config, cron, disk, logs};
use lean_gather::{LogOptions, Measuring};
use lean_policy::Days;
use lean_runner::{Common, Mode, Repairing, Setup, Work};
use lean_task::{BaselinePart, Task};
use std::path::PathBuf;
use std::process::ExitCode;

/// Groups log records, says which are broken, and finds failing cron jobs and what fills the disk.
#[derive(Parser)]
#[command(name = "log-inspect", version)]
struct Cli {
    /// Read these logs of any program instead of a home's; `-` is standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["home", "profile", "all_profiles", "diff", "apply", "rollback", "fix"])]
    files: Vec<PathBuf>,
    /// How far back to read, such as 12h or 30d [default: 7d of a home, all of a file]
    #[arg(long, value_name = "SPAN", value_parser = lean_text::parse_days)]
    since: Option<f64>,
    /// In JSON, give the line numbers of each group
    #[arg(long)]
    lines: bool,
    /// Accept the messages seen so far, and today's sizes
    #[arg(long, conflicts_with_all = ["diff", "apply", "rollback", "fix"])]
    update_baseline: bool,
    #[command(flatten)]
    repairing: Repairing,
    /// Switch off this dead feature or MCP server, instead of trimming logs; several with commas
    #[arg(
        long,
        value_name = "NAME",
        allow_hyphen_values = true,
        conflicts_with = "rollback"
    )]
    fix: Vec<String>,
    /// When trimming, back up only this much of a log's end, and lose the rest
    #[arg(long, value_name = "SIZE", value_parser = lean_text::parse_size, conflicts_with = "fix")]
    keep_tail: Option<u64>,
    #[command(flatten)]
    common: Common,
}

impl Cli {
    fn mode(&self) -> Mode {
        if self.update_baseline {
            return Mode::UpdateBaseline;
        }
        let names_a_repair = !self.fix.is_empty() || self.keep_tail.is_some();
        Mode::of(&self.repairing).unwrap_or(if names_a_repair {
            Mode::Preview
        } else {
            Mode::Check
        })
    }
}

fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    let mode = cli.mode();
    let mut setup = Setup::new(Tool::LogInspect, cli.common);
    setup.inputs = cli.files;
    let may_read_a_pipe =
        matches!(mode, Mode::Check | Mode::UpdateBaseline) && !setup.flags.names_a_home();
    if setup.inputs.is_empty() && may_read_a_pipe && lean_runner::has_piped_input() {
        setup.inputs.push("-".into());
    }
    let is_pure_gate = setup.flags.gate && mode != Mode::Apply;
    setup.measuring = if is_pure_gate {
        Measuring::Never
    } else {
        Measuring::CachedOnly
    };
    setup.logs = LogOptions {
        since: cli.since.map(|days| Days(days).span()),
        with_lines: cli.lines,
    };
    let task = if cli.fix.is_empty() {
        Task::TrimLogs {
            only: None,
            keep_tail: cli.keep_tail,
        }
    } else {
        Task::SwitchOff(cli.fix)
    };
    let work = Work {
        mode,
        checks: [
            &[config::unparsable::CHECK],
            logs::CHECKS,
            cron::CHECKS,
            disk::CHECKS,
        ]
        .concat(),
        views: lean_views::LOGS.to_vec(),
        repairs: vec![task],
        baseline_parts: vec![BaselinePart::Logs, BaselinePart::Disk],
        ..Work::default()
    };
    lean_runner::run(setup, &work)
}
