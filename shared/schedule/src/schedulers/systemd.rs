//! A timer and its service: the user's own, or the system's for root.

use crate::installed::Installed;
use anyhow::{Context, Result, ensure};
use lean_home::{files, owner};
use lean_report::Report;
use lean_store::{Access, replace};
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const SERVICE: &str = include_str!("../../../../cron/hermes-lean.service");
const TIMER: &str = include_str!("../../../../cron/hermes-lean.timer");
const TIME_LIMIT: Duration = Duration::from_secs(60);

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

fn units_dir() -> PathBuf {
    if is_root() {
        return "/etc/systemd/system".into();
    }
    let config = match std::env::var_os("XDG_CONFIG_HOME") {
        Some(dir) => PathBuf::from(dir),
        None => std::env::home_dir().unwrap_or_default().join(".config"),
    };
    config.join("systemd/user")
}

/// Each home has units of its own.
fn unit(installed: &Installed, kind: &str) -> PathBuf {
    let digest = files::digest(installed.wrapper.as_os_str().as_encoded_bytes());
    units_dir().join(format!("hermes-lean-{digest:.8}.{kind}"))
}

fn systemctl(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new("systemctl");
    if !is_root() {
        command.arg("--user");
    }
    command.args(arguments).current_dir("/");
    owner::as_root(|| lean_process::run(&mut command, "", TIME_LIMIT))
}

/// The sample, with other values for one key.
fn with_values(sample: &str, key: &str, values: &[String]) -> String {
    let mut text = String::new();
    for line in sample.lines() {
        if !line.starts_with(key) {
            text += &format!("{line}\n");
            continue;
        }
        for value in values {
            text += &format!("{key}{value}\n");
        }
    }
    text
}

fn start_command(wrapper: &Path) -> Result<String> {
    let quoted = shown(wrapper)
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('%', "%%")
        .replace('$', "$$");
    ensure!(
        !quoted.contains(char::is_control),
        t!("cannot-write", path = shown(wrapper))
    );
    Ok(format!("/bin/bash \"{quoted}\""))
}

pub(super) fn add(installed: &Installed, report: &mut Report) -> Result<()> {
    let service_text =
        with_values(SERVICE, "ExecStart=", &[start_command(&installed.wrapper)?]) + &user_line();
    let timer_text = with_values(TIMER, "OnCalendar=", &installed.schedule.calendars());
    let service = unit(installed, "service");
    let timer = unit(installed, "timer");
    owner::as_root(|| {
        replace(&service, service_text.as_bytes(), Access::Shared)?;
        replace(&timer, timer_text.as_bytes(), Access::Shared)
    })?;
    start(&files::name(&timer)).with_context(|| t!("timer-not-started", path = shown(&timer)))?;
    if !is_root() {
        report.actions.push(t!("needs-linger"));
    }
    Ok(())
}

fn start(timer: &str) -> Result<()> {
    systemctl(&["daemon-reload"])?;
    systemctl(&["enable", timer])?;
    systemctl(&["restart", timer])?;
    Ok(())
}

pub(super) fn is_enabled(installed: &Installed) -> bool {
    systemctl(&["is-enabled", &files::name(&unit(installed, "timer"))]).is_ok()
}

pub(super) fn remove(installed: &Installed) -> Result<()> {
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
    owner::as_root(|| {
        for path in [&timer, &service] {
            files::if_present(std::fs::remove_file(path), path)?;
        }
        Ok(())
    })
}
