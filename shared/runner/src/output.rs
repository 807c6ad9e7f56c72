//! Printing, and the exit status.

use crate::{Common, Format};
use lean_report::{Report, Status, TextOptions};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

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
    let columns = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    columns
        .or_else(|| {
            terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into())
        })
        .unwrap_or(80)
        .max(20)
}

pub fn render(common: &Common, report: Report) -> String {
    match common.format() {
        Format::Text => report.to_text(TextOptions {
            show: common.show,
            width: width(),
        }),
        Format::Json => report.into_json(),
        Format::Markdown => report.to_markdown(),
        Format::Github => report.to_github(
            &std::env::var_os("GITHUB_WORKSPACE")
                .map_or_else(|| std::env::current_dir().unwrap_or_default(), Into::into),
        ),
        Format::Html => report.to_html(),
        Format::Prometheus => report.to_prometheus(common.now().timestamp()),
    }
}

pub fn exit_code(common: &Common, status: Status, printed: bool) -> ExitCode {
    ExitCode::from(match status {
        _ if !common.gate => 0,
        Status::Clean if printed => 0,
        Status::Findings if printed => 1,
        _ => 2,
    })
}

pub fn finish(common: &Common, report: Report) -> ExitCode {
    exit_code(common, report.status(), print(&render(common, report)))
}
