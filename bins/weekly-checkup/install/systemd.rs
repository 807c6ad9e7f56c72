//! A timer and its service: the user's own, or the system's for root.

use super::Installed;
use anyhow::{Context, Result};
use lean_home::files;
use lean_report::Report;
use lean_store::{Access, replace};
use lean_text::{path as shown, t};
use std::path::PathBuf;
use std::process::Command;

const SERVICE: &str = include_str!("../../../cron/hermes-lean.service");
const TIMER: &str = include_str!("../../../cron/hermes-lean.timer");

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Each home has units of its own.
fn unit(installed: &Installed, kind: &str) -> PathBuf {
    let config = std::env::var_os("XDG_CONFIG_HOME")
        .map_or_else(|| std::env::home_dir().unwrap_or_default().join(".config"), PathBuf::from);
    let folder = if is_root() { "/etc/systemd/system".into() } else { config.join("systemd/user") };
    folder.join(format!("hermes-lean-{:.8}.{kind}", files::digest(installed.wrapper.as_os_str().as_encoded_bytes())))
}

fn systemctl(arguments: &[&str]) -> Result<String> {
    lean_prompt::run(
        Command::new("systemctl").args((!is_root()).then_some("--user")).args(arguments),
        "",
        std::time::Duration::from_secs(60),
    )
}

/// The sample, with other values for one key.
fn with(sample: &str, key: &str, values: &[String]) -> String {
    let line = |line: &str| {
        if line.starts_with(key) {
            values.iter().map(|value| format!("{key}{value}\n")).collect()
        } else {
            format!("{line}\n")
        }
    };
    sample.lines().map(line).collect()
}

pub fn add(installed: &Installed, report: &mut Report) -> Result<()> {
    let quoted =
        shown(&installed.wrapper).replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%").replace('$', "$$");
    // Root must not run a script that the home's owner can change.
    let owner = std::os::unix::fs::MetadataExt::uid(&installed.wrapper.metadata()?);
    let user = if is_root() { format!("User={owner}\n") } else { String::new() };
    let service = with(SERVICE, "ExecStart=", &[format!("/bin/bash \"{quoted}\"")]) + &user;
    let timer = unit(installed, "timer");
    replace(&unit(installed, "service"), service.as_bytes(), Access::Shared)?;
    replace(&timer, with(TIMER, "OnCalendar=", &installed.schedule.calendars()).as_bytes(), Access::Shared)?;
    let name = files::name(&timer);
    let steps = [&["daemon-reload"][..], &["enable", &name], &["restart", &name]];
    steps
        .into_iter()
        .try_for_each(|step| systemctl(step).map(drop))
        .with_context(|| t!("timer-not-started", path = shown(&timer)))?;
    report.actions.extend((!is_root()).then(|| t!("needs-linger")));
    Ok(())
}

pub fn is_enabled(installed: &Installed) -> bool {
    systemctl(&["is-enabled", &files::name(&unit(installed, "timer"))]).is_ok()
}

pub fn remove(installed: &Installed) -> Result<()> {
    let timer = unit(installed, "timer");
    if timer.exists() {
        systemctl(&["disable", "--now", &files::name(&timer)])?;
    }
    [timer, unit(installed, "service")]
        .iter()
        .try_for_each(|path| files::if_present(std::fs::remove_file(path), path).map(drop))
}
