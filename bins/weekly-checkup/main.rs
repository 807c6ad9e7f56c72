//! Runs every check over one snapshot.

use clap::Parser;
use lean_runner::Common;
use std::process::ExitCode;

/// Runs every check, and prints only when something is wrong.
#[derive(Parser)]
#[command(name = "weekly-checkup", version)]
struct Cli {
    /// Accept today's figures
    #[arg(long)]
    update_baseline: bool,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    lean_runner::run(&cli.common, &|session, report| {
        if cli.update_baseline {
            session.update_baseline(
                &[
                    lean_checks::prompt::update_baseline,
                    lean_checks::logs::update_baseline,
                    lean_checks::disk::update_baseline,
                ],
                report,
            );
        } else {
            session.check(&lean_checks::all(), report);
        }
        Ok(())
    })
}
