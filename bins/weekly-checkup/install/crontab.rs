//! One line in the crontab of the home's owner, known by the wrapper that it runs.

use super::Schedule;
use anyhow::{Context, Result, ensure};
use lean_checks::Shell;
use lean_text::t;
use std::path::Path;
use std::process::Command;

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
    ensure!(
        listed.status.success()
            || complaint.contains("no crontab")
            || complaint.contains("No such file"),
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

pub fn has(wrapper: &Path) -> Result<bool> {
    Ok(table()?.lines().any(|line| is_ours(line, wrapper)))
}

/// With no schedule, the line goes.
pub fn set(wrapper: &Path, schedule: Option<&Schedule>) -> Result<()> {
    let others = table()?
        .lines()
        .filter(|line| !is_ours(line, wrapper))
        .map(|line| format!("{line}\n"))
        .collect::<String>();
    let own = schedule
        .map(|schedule| format!("{schedule}{}\n", command(wrapper)))
        .unwrap_or_default();
    lean_prompt::run(
        Command::new("crontab").arg("-"),
        &(others + &own),
        std::time::Duration::from_secs(30),
    )?;
    ensure!(has(wrapper)? == schedule.is_some(), t!("crontab-unchanged"));
    Ok(())
}
