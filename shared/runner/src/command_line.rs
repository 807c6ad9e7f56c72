//! Parses a command line, and writes a tool's own man page and completions.

use crate::output::print;
use clap::{Arg, Command, Parser};
use clap_complete::Shell;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, fstat};
use std::io::IsTerminal;

const GENERATE: &str = "generate";

/// Ends the program where the line does not parse, or asks only for such a text.
pub fn parse<Cli: Parser>() -> Cli {
    let generate = Arg::new(GENERATE)
        .long(GENERATE)
        .value_name("WHAT")
        .value_parser(["man", "bash", "zsh", "fish"])
        .exclusive(true)
        .help("Print the man page, or a shell's completions")
        .help_heading(None);
    let mut command = Cli::command().arg(generate).subcommand_required(false);
    let matches = command.get_matches_mut();
    if let Some(what) = matches.get_one::<String>(GENERATE) {
        let is_printed = print(&generated(command, what));
        std::process::exit(if is_printed { 0 } else { 1 });
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut command).exit())
}

fn generated(mut command: Command, what: &str) -> String {
    let name = command.get_name().to_owned();
    let mut text = Vec::new();
    match what.parse::<Shell>() {
        Ok(shell) => clap_complete::generate(shell, &mut command, name, &mut text),
        Err(_) => clap_mangen::Man::new(command)
            .render(&mut text)
            .expect("memory can be written"),
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// Whether something is piped in, however late it starts. Cron hands over a pipe too, but closes it
/// with nothing in it.
pub fn has_piped_input() -> bool {
    let stdin = std::io::stdin();
    if stdin.is_terminal() {
        return false;
    }
    // A socket is no shell's pipe, and may stay open and empty for the whole run.
    let is_pipe = fstat(&stdin).is_ok_and(|about| FileType::from_raw_mode(about.st_mode).is_fifo());
    let patience = if is_pipe {
        None
    } else {
        Some(Timespec {
            tv_sec: 1,
            tv_nsec: 0,
        })
    };
    let waited = rustix::io::retry_on_intr(|| {
        poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.as_ref())
    });
    waited.is_ok() && rustix::io::ioctl_fionread(&stdin).is_ok_and(|waiting| waiting != 0)
}
