//! Tells what is broken in the logs from what is by design, and what fills the disk.

use anyhow::Result;
use clap::Parser;
use lean_checks::policy::Days;
use lean_checks::{Draft, config, cron, disk, logs};
use lean_report::Report;
use lean_runner::{Common, Measuring, Repair, Repairing, Session};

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

fn main() -> ExitCode {
    let mut cli = lean_runner::parse::<Cli>();
    cli.repairing.diff |= !cli.repairing.apply && (!cli.fix.is_empty() || cli.keep_tail.is_some());
    if cli.files.is_empty()
        && !cli.common.names_a_home()
        && !cli.repairing.is_wanted()
        && lean_runner::has_piped_input()
    {
        cli.files.push("-".into());
    }
    cli.common.inputs = cli.files.clone();
    lean_runner::run(&cli.common, &|session, report| work(&cli, session, report))
}

fn work(cli: &Cli, session: &mut Session, report: &mut Report) -> Result<()> {
    let is_pure_gate = cli.common.gate && !cli.repairing.apply;
    session.set_measuring(if is_pure_gate {
        Measuring::Never
    } else {
        Measuring::CachedOnly
    });
    let bar = lean_runner::progress();
    let watcher = move |input, size| -> Box<dyn std::io::Read + Send> {
        bar.inc_length(size);
        Box::new(bar.wrap_read(input))
    };
    session.snapshot.log_options = logs::Options {
        since: cli.since.map(|days| Days(days).span()),
        with_lines: cli.lines,
        watcher: Some(Box::new(watcher)),
    };
    if cli.update_baseline {
        session.update_baseline(&[logs::update_baseline, disk::update_baseline], report);
        return Ok(());
    }
    let plan = |draft: &mut Draft| logs::repair(draft, &cli.fix, cli.keep_tail);
    session.repair(
        &cli.repairing,
        &Repair {
            tool: "log-inspect",
            grant: false,
            plans: &[&plan],
        },
        report,
    );
    if cli.common.wants_findings(&cli.repairing, report) {
        session.check(
            &[
                &[config::unparsable::CHECK],
                logs::CHECKS,
                &[cron::CHECK, disk::CHECK],
            ]
            .concat(),
            report,
        );
    }
    Ok(())
}
