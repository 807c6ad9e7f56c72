//! Measures what an agent sends before the user's first word.

mod tokens;

use clap::Parser;
use lean_analysis::Tool;
use lean_checks::{config, prompt};
use lean_gather::Requests;
use lean_runner::{Common, Mode, Setup, Work};
use lean_task::BaselinePart;
use std::path::PathBuf;
use std::process::ExitCode;

/// Measures what an agent sends with every request, and stays silent until it grows.
#[derive(Parser)]
#[command(name = "prompt-size", version)]
struct Cli {
    /// Accept today's figures
    #[arg(long, group = "task")]
    update_baseline: bool,
    /// Show what changed since the baseline, part by part
    #[arg(long, group = "task")]
    diff: bool,
    /// Take two requests, and find what keeps a provider from caching them
    #[arg(long, group = "task")]
    cache_check: bool,
    /// Report only what this other install's `hermes` would do differently
    #[arg(long, value_name = "PATH", group = "task", conflicts_with = "source")]
    against: Option<PathBuf>,
    /// Measure a saved request body, in JSON or JSON Lines, or an MCP server's tools/list; `-` is standard input
    #[arg(long, value_name = "FILE", group = "source", conflicts_with_all = ["agent", "all_profiles"])]
    request: Vec<PathBuf>,
    /// The stand-in server's port, for an agent that is set up by file
    #[arg(long, requires = "command")]
    port: Option<u16>,
    #[command(flatten)]
    common: Common,
    /// Run this against a stand-in model server, and measure its main request
    #[arg(last = true, group = "source", conflicts_with_all = ["agent", "all_profiles"], help_heading = "Arguments")]
    command: Vec<String>,
}

impl Cli {
    fn work(&self) -> Work {
        if self.against.is_some() {
            return Work::upgrade();
        }
        if self.cache_check {
            return Work {
                checks: vec![prompt::cache::CHECK],
                ..Work::default()
            };
        }
        let mode = if self.update_baseline {
            Mode::UpdateBaseline
        } else if self.diff {
            Mode::ShowChanges
        } else {
            Mode::Check
        };
        Work {
            mode,
            checks: [&[config::unparsable::CHECK], prompt::CHECKS].concat(),
            views: lean_views::PROMPT.to_vec(),
            baseline_parts: vec![BaselinePart::Prompt],
            ..Work::default()
        }
    }
}

fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    let work = Work {
        requires_agent: true,
        ..cli.work()
    };
    let mut setup = Setup::new(Tool::PromptSize, cli.common);
    if let Some(program) = cli.command.first() {
        setup.inputs = vec![program.into()];
        setup.requests = Some(Requests::Captured {
            command: cli.command,
            port: cli.port,
        });
    } else if !cli.request.is_empty() {
        setup.inputs = cli.request.clone();
        setup.requests = Some(Requests::Saved(cli.request));
    }
    setup.keeps_descriptions = setup.requests.is_none() || work.mode != Mode::Check;
    setup.candidate = cli.against;
    setup.tokenizer = Some(tokens::count);
    lean_runner::run(setup, &work)
}
