//! Parses a command line, and writes a tool's own man page and completions.

use clap::{Arg, Parser};
use clap_complete::Shell;

const GENERATE: &str = "generate";

/// Ends the program where the line does not parse, or asks only for such a text.
pub fn parse<Cli: Parser>() -> Cli {
    let generate = Arg::new(GENERATE)
        .long(GENERATE)
        .value_name("WHAT")
        .value_parser(["man", "bash", "zsh", "fish"])
        .exclusive(true);
    let generate = generate
        .help("Print the man page, or a shell's completions")
        .help_heading(None);
    let mut command = Cli::command().arg(generate).subcommand_required(false);
    let matches = command.get_matches_mut();
    let Some(what) = matches.get_one::<String>(GENERATE) else {
        return Cli::from_arg_matches(&matches)
            .unwrap_or_else(|error| error.format(&mut command).exit());
    };
    let (name, mut text) = (command.get_name().to_owned(), Vec::new());
    match what.parse::<Shell>() {
        Ok(shell) => clap_complete::generate(shell, &mut command, name, &mut text),
        Err(_) => clap_mangen::Man::new(command)
            .render(&mut text)
            .expect("memory can be written"),
    }
    std::process::exit(i32::from(!crate::print(&String::from_utf8_lossy(&text))));
}
