//! One line in the crontab of the home's owner, known by the wrapper that it runs.

use crate::cron_line::CronLine;
use anyhow::{Context, Result, ensure};
use lean_analysis::Shell;
use lean_text::t;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// In a crontab, a bare `%` ends the command.
fn command(wrapper: &Path) -> String {
    let parts: Vec<_> = lean_text::path(wrapper)
        .split('%')
        .map(|part| Shell::join([part]))
        .collect();
    format!(" /bin/bash {}", parts.join(r"\%"))
}

/// A table that cannot be read must not be taken for an empty one, which would then replace it.
fn table() -> Result<String> {
    let listed = Command::new("crontab")
        .arg("-l")
        .env("LC_ALL", "C")
        .output()
        .with_context(|| t!("cannot-start", program = "crontab"))?;
    let complaint = String::from_utf8_lossy(&listed.stderr);
    let has_none = complaint.contains("no crontab") || complaint.contains("No such file");
    ensure!(
        listed.status.success() || has_none,
        "crontab: {}",
        complaint.trim()
    );
    String::from_utf8(listed.stdout)
        .ok()
        .with_context(|| format!("crontab: {}", t!("not-utf8")))
}

fn is_ours(line: &str, wrapper: &Path) -> bool {
    line.contains(&command(wrapper)) && !line.trim_start().starts_with('#')
}

pub(super) fn has(wrapper: &Path) -> Result<bool> {
    Ok(table()?.lines().any(|line| is_ours(line, wrapper)))
}

/// With no schedule, the line goes.
pub(super) fn set(wrapper: &Path, schedule: Option<&CronLine>) -> Result<()> {
    let mut new_table = String::new();
    for line in table()?.lines() {
        if !is_ours(line, wrapper) {
            new_table += &format!("{line}\n");
        }
    }
    if let Some(schedule) = schedule {
        new_table += &format!("{schedule}{}\n", command(wrapper));
    }
    lean_process::run(Command::new("crontab").arg("-"), &new_table, TIME_LIMIT)?;
    ensure!(has(wrapper)? == schedule.is_some(), t!("crontab-unchanged"));
    Ok(())
}
