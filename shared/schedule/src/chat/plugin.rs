//! The Hermes plugin that registers `/lean`: its files, and its entry in the config.

use anyhow::Result;
use lean_checks::gateway::predates;
use lean_home::{Home, files};
use lean_repair::plugin::{self, NAME};
use lean_runner::{Session, edit_setup};
use lean_snapshot::Snapshot;
use lean_store::{Access, replace};
use lean_text::t;
use serde::Serialize;
use std::path::PathBuf;

const CODE_FILE: &str = "__init__.py";
const SETUP_FILE: &str = "setup.json";
const FILES: [(&str, &str); 2] = [
    (CODE_FILE, include_str!("../../plugin/__init__.py")),
    ("plugin.yaml", include_str!("../../plugin/plugin.yaml")),
];

#[derive(Serialize)]
struct Setup {
    command: Vec<String>,
    /// The answer where there is no sender, as on Hermes's own terminal.
    elsewhere: String,
    failed: String,
}

fn dir(home: &Home) -> PathBuf {
    home.join("plugins").join(NAME)
}

/// `command` starts `weekly-checkup chat`.
pub(crate) fn add(session: &mut Session, command: Vec<String>) -> Result<()> {
    edit_setup(session, plugin::enable)?;
    let dir = dir(&session.snapshot().home);
    let setup = Setup {
        command,
        elsewhere: t!("lean-elsewhere"),
        failed: t!("lean-failed"),
    };
    let setup = files::pretty_json(&setup)?;
    for (name, text) in [(SETUP_FILE, setup.as_str())].into_iter().chain(FILES) {
        let path = dir.join(name);
        // The time of the code tells whether the gateway has it.
        if files::text(&path)? != text {
            replace(&path, text.as_bytes(), Access::Shared)?;
        }
    }
    Ok(())
}

/// Gives whether it was there.
pub(crate) fn remove(session: &mut Session) -> Result<bool> {
    let dir = dir(&session.snapshot().home);
    let was_there = files::if_present(std::fs::remove_dir_all(&dir), &dir)?.is_some();
    if plugin::is_listed(session.snapshot()) {
        edit_setup(session, plugin::unlist)?;
    }
    Ok(was_there)
}

pub(crate) fn is_on(snapshot: &Snapshot) -> bool {
    plugin::is_listed(snapshot)
        && !plugin::is_switched_off(snapshot)
        && dir(&snapshot.home).join(CODE_FILE).exists()
}

/// A gateway loads plugins when it starts.
pub(crate) fn needs_restart(snapshot: &Snapshot) -> bool {
    let started = snapshot
        .running_gateway()
        .and_then(|running| running.started);
    let written = files::modified(&dir(&snapshot.home).join(CODE_FILE));
    started
        .zip(written)
        .is_some_and(|(started, written)| predates(started, written))
}
