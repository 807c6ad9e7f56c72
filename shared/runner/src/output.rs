//! Printing, and the exit status.

use crate::flags::{Common, Format};
use lean_report::{Report, Status, TextOptions};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

const DEFAULT_WIDTH: usize = 80;
const LEAST_WIDTH: usize = 20;

/// Whether the text got out. A closed pipe is a normal end.
pub fn print(text: &str) -> bool {
    let mut stdout = std::io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let _ = writeln!(std::io::stderr(), "stdout: {error}");
            false
        }
        _ => true,
    }
}

fn width() -> usize {
    if let Ok(columns) = std::env::var("COLUMNS")
        && let Ok(width) = columns.parse()
    {
        return width;
    }
    match terminal_size::terminal_size_of(std::io::stdout()) {
        Some((terminal_size::Width(width), _)) => width.into(),
        None => DEFAULT_WIDTH,
    }
}

/// GitHub wants paths below this.
fn workspace() -> PathBuf {
    match std::env::var_os("GITHUB_WORKSPACE") {
        Some(dir) => dir.into(),
        None => std::env::current_dir().unwrap_or_default(),
    }
}

pub fn render(flags: &Common, report: Report) -> String {
    match flags.format() {
        Format::Text => report.to_text(TextOptions {
            show: flags.show,
            width: width().max(LEAST_WIDTH),
        }),
        Format::Json => report.into_json(),
        Format::Markdown => report.to_markdown(),
        Format::Github => report.to_github(&workspace()),
        Format::Html => report.to_html(),
        Format::Prometheus => report.to_prometheus(flags.now().timestamp()),
    }
}

pub fn exit_code(flags: &Common, status: Status, is_printed: bool) -> ExitCode {
    ExitCode::from(match status {
        _ if !flags.gate => 0,
        Status::Clean if is_printed => 0,
        Status::Findings if is_printed => 1,
        _ => 2,
    })
}

pub fn finish(flags: &Common, report: Report) -> ExitCode {
    let status = report.status();
    let is_printed = print(&render(flags, report));
    exit_code(flags, status, is_printed)
}
