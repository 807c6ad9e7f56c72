//! A timer and its service: the user's own, or the system's for root.

use super::Installed;
use anyhow::{Context, Result, ensure};
use lean_home::{files, owner};
use lean_report::Report;
use lean_store::{Access, replace};
use lean_text::{path as shown, t};
use std::path::PathBuf;
use std::process::Command;

const SERVICE: &str = include_str!("../../../cron/hermes-lean.service");
const TIMER: &str = include_str!("../../../cron/hermes-lean.timer");

/// The run began as root, whoever it acts as now.
fn is_root() -> bool {
    owner::is_root() || owner::is_assumed()
}

/// Root must not run a script that the home's owner can change.
fn user_line() -> String {
    if is_root() {
        format!("User={}\n", rustix::process::getuid().as_raw())
    } else {
        String::new()
    }
}

/// Each home has units of its own.
fn unit(installed: &Installed, kind: &str) -> PathBuf {
    let config = std::env::var_os("XDG_CONFIG_HOME").map_or_else(
        || std::env::home_dir().unwrap_or_default().join(".config"),
        PathBuf::from,
    );
    let folder = if is_root() {
        "/etc/systemd/system".into()
    } else {
        config.join("systemd/user")
    };
    folder.join(format!(
        "hermes-lean-{:.8}.{kind}",
        files::digest(installed.wrapper.as_os_str().as_encoded_bytes())
    ))
}

fn systemctl(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new("systemctl");
    command
        .args((!is_root()).then_some("--user"))
        .args(arguments)
        .current_dir("/");
    owner::as_root(|| lean_prompt::run(&mut command, "", std::time::Duration::from_secs(60)))
}

/// The sample, with other values for one key.
fn with(sample: &str, key: &str, values: &[String]) -> String {
    let line = |line: &str| {
        if line.starts_with(key) {
            values
                .iter()
                .map(|value| format!("{key}{value}\n"))
                .collect()
        } else {
            format!("{line}\n")
        }
    };
    sample.lines().map(line).collect()
}

pub fn add(installed: &Installed, report: &mut Report) -> Result<()> {
    let quoted = shown(&installed.wrapper)
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('%', "%%")
        .replace('$', "$$");
    ensure!(
        !quoted.contains(char::is_control),
        t!("cannot-write", path = shown(&installed.wrapper))
    );
    let service = with(SERVICE, "ExecStart=", &[format!("/bin/bash \"{quoted}\"")]) + &user_line();
    let timer = unit(installed, "timer");
    owner::as_root(|| {
        replace(
            &unit(installed, "service"),
            service.as_bytes(),
            Access::Shared,
        )?;
        replace(
            &timer,
            with(TIMER, "OnCalendar=", &installed.schedule.calendars()).as_bytes(),
            Access::Shared,
        )
    })?;
    let name = files::name(&timer);
    let steps = [
        &["daemon-reload"][..],
        &["enable", &name],
        &["restart", &name],
    ];
    steps
        .into_iter()
        .try_for_each(|step| systemctl(step).map(drop))
        .with_context(|| t!("timer-not-started", path = shown(&timer)))?;
    report
        .actions
        .extend((!is_root()).then(|| t!("needs-linger")));
    Ok(())
}

pub fn is_enabled(installed: &Installed) -> bool {
    systemctl(&["is-enabled", &files::name(&unit(installed, "timer"))]).is_ok()
}

pub fn remove(installed: &Installed) -> Result<()> {
    let timer = unit(installed, "timer");
    let service = unit(installed, "service");
    // The owner can write install.json, and so name the units of another user's home.
    let text = files::text(&service)?;
    if owner::is_assumed() && !text.ends_with(&user_line()) {
        return Ok(());
    }
    if timer.exists() {
        systemctl(&["disable", "--now", &files::name(&timer)])?;
    }
    let remove = |path: &PathBuf| files::if_present(std::fs::remove_file(path), path).map(drop);
    owner::as_root(|| [timer, service].iter().try_for_each(remove))
}
