//! Measures what an agent sends before the user's first word.

use anyhow::Result;
use clap::Parser;
use lean_checks::{Agent, config, prompt};
use lean_report::Report;
use lean_runner::{Common, Session};
use std::process::ExitCode;

/// Measures what an agent sends with every request, and stays silent until it grows.
#[derive(Parser)]
#[command(name = "prompt-size", version)]
struct Cli {
    /// Accept today's figures
    #[arg(long)]
    update_baseline: bool,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    lean_runner::run(&cli.common, &|session, report| work(&cli, session, report))
}

fn work(cli: &Cli, session: &mut Session, report: &mut Report) -> Result<()> {
    anyhow::ensure!(session.snapshot.agent != Agent::None, lean_text::t!("agent-none"));
    if cli.update_baseline {
        session.update_baseline(&[prompt::update_baseline], report);
    } else {
        session.check(&[&[config::unparsable::CHECK], prompt::CHECKS].concat(), report);
    }
    Ok(())
}
