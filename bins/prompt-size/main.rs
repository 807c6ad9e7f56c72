//! Measures what an agent sends before the user's first word.

mod tokens;

use anyhow::{Result, ensure};
use clap::Parser;
use lean_checks::{Agent, config, prompt};
use lean_prompt::{Body, Capture, Facts};
use lean_report::Report;
use lean_runner::{Common, Session, isolated};
use lean_text::t;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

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
    /// Measure a saved request body, in JSON or JSON Lines; `-` is standard input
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

fn main() -> ExitCode {
    let mut cli = lean_runner::parse::<Cli>();
    cli.common.inputs = cli
        .request
        .iter()
        .cloned()
        .chain(cli.command.first().map(PathBuf::from))
        .collect();
    lean_runner::run(&cli.common, &|session, report| {
        isolated("prompt", report, |report| work(&cli, session, report));
        Ok(())
    })
}

impl Cli {
    /// The main request of each file, or of each of `runs` runs of the command.
    fn bodies(&self, session: &Session, runs: usize) -> Result<Vec<Body>> {
        if self.command.is_empty() {
            return Ok(Body::main_ones(
                self.request
                    .iter()
                    .map(|path| Body::read(path))
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten()
                    .collect(),
            ));
        }
        let time_limit = Duration::from_secs(session.snapshot.policy.prompt.time_limit.into());
        let _spinner = lean_runner::spinner(t!("asking-agent"));
        Capture {
            command: &self.command,
            port: self.port.unwrap_or(0),
            time_limit,
        }
        .requests(runs)?
        .into_iter()
        .map(Body::main)
        .collect()
    }

    fn two_requests(&self, session: &Session) -> Result<Vec<Facts>> {
        if self.common.inputs.is_empty() {
            return Ok(vec![session.ask_agent()?, session.ask_agent()?]);
        }
        Ok(self
            .bodies(session, 2)?
            .into_iter()
            .take(2)
            .map(Body::into_facts)
            .collect())
    }

    /// The commands in the report measure the same source.
    fn name_source(&self, shell: &mut lean_checks::Shell) {
        shell.flags.extend(
            self.request
                .iter()
                .flat_map(|path| ["--request".to_owned(), lean_text::path(path)]),
        );
        shell.flags.extend(
            self.port
                .iter()
                .flat_map(|port| ["--port".to_owned(), port.to_string()]),
        );
        if self.command.is_empty() {
            return;
        }
        // A key in the user's own command line must not be printed, and a masked one would not work.
        let line = self.command.join(" ");
        let has_secret = lean_report::Sanitizer::default().mask(&line) != line;
        shell.tail.push("--".to_owned());
        shell.tail.extend(if has_secret {
            vec!["COMMAND".to_owned()]
        } else {
            self.command.clone()
        });
    }
}

fn work(cli: &Cli, session: &mut Session, report: &mut Report) -> Result<()> {
    let is_a_home = cli.common.inputs.is_empty();
    ensure!(
        !is_a_home || session.snapshot.agent != Agent::None,
        t!("agent-none")
    );
    cli.name_source(&mut session.snapshot.shell);
    if cli.cache_check {
        let [first, second] = &cli.two_requests(session)?[..] else {
            anyhow::bail!(t!("needs-two-requests"))
        };
        prompt::cache::compare(
            &session.snapshot,
            [first, second],
            cli.request.is_empty(),
            report,
        );
        return Ok(());
    }
    if cli.common.show {
        session.set_tokenizer(tokens::count);
    }
    if !is_a_home {
        session.set_request(
            Body::main(cli.bodies(session, 1)?)?.into_facts(),
            cli.update_baseline || cli.diff,
        );
    }
    if let Some(candidate) = &cli.against {
        session.check_upgrade(candidate, report);
    } else if cli.update_baseline {
        session.update_baseline(&[prompt::update_baseline], report);
    } else {
        if cli.diff {
            isolated("prompt", report, |report| {
                prompt::changes::since_baseline(&session.snapshot).map(|lines| report.diff = lines)
            });
        }
        session.check(
            &[&[config::unparsable::CHECK], prompt::CHECKS].concat(),
            report,
        );
    }
    Ok(())
}
