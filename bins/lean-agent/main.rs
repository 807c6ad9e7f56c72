//! A minimal agent whose fixed cost stays flat however much it learns.

mod cli;
mod commands;

use anyhow::Result;
use cli::Cli;
use lean_agent::{AgentHome, Console};
use lean_text::Language;
use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    // Opening the home can fail, so a language is needed before the policy is read.
    cli.lang.unwrap_or_else(Language::of_locale).select();
    let mut console = Console::allowing(cli.command.allowed());

    let mut home = match open_home(&cli) {
        Ok(home) => home,
        Err(error) => {
            console.note(&format!("{error:#}"));
            return ExitCode::FAILURE;
        }
    };
    if let Some(language) = cli.lang.or(home.language()) {
        language.select();
    }

    match commands::run(cli.command, &mut home, &mut console).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console.note(&home.mask(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn open_home(cli: &Cli) -> Result<AgentHome> {
    let mut config = None;
    // One line only: the caller keeps standard input open until it has the answer.
    if cli.command.has_piped_config()
        && let Some(line) = std::io::stdin().lines().next()
    {
        config = Some(serde_json::from_str(&line?)?);
    }
    AgentHome::open(cli.home.clone(), config)
}
