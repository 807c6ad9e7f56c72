//! `--update-baseline`.

use crate::isolation::isolated;
use crate::session::{LAUNCH_FILE, Session};
use anyhow::{Context, Result};
use lean_gather::read_baseline;
use lean_home::files;
use lean_prompt::Launch;
use lean_report::Report;
use lean_store::Access;
use lean_task::BaselinePart;
use lean_text::{path as shown, t};
use std::path::Path;

/// Writes nothing unless every part could be measured.
pub fn update_baseline(session: &mut Session, parts: &[BaselinePart], report: &mut Report) {
    session.gatherer.measurer.forbid_cache();
    isolated("baseline", report, |report| update(session, parts, report));
}

fn update(session: &mut Session, parts: &[BaselinePart], report: &mut Report) -> Result<()> {
    // The baseline may be a repository's, beside a home that is read-only. Then neither lock nor
    // launch is written.
    let _lock = session.store.lock().ok();
    let path = session.snapshot().paths.baseline.clone();
    let mut baseline = read_baseline(&path)?;
    let mut lines = Vec::new();
    for part in parts {
        let snapshot = session.gather(lean_repair::baseline::needs(*part));
        lines.extend(
            lean_repair::baseline::update(*part, snapshot, &mut baseline)
                .with_context(|| t!("baseline-kept"))?,
        );
    }
    lean_store::replace(
        &path,
        files::pretty_json(&baseline)?.as_bytes(),
        Access::Shared,
    )?;
    report
        .actions
        .push(t!("baseline-saved", path = shown(&path)));
    for line in lines {
        report.actions.push(format!("  {line}"));
    }
    let _ = remember_launch(session);
    Ok(())
}

/// Saves where the agent and its programs are, for runs whose PATH lacks them.
pub fn remember_launch(session: &Session) -> Result<()> {
    let agent = session.install()?.launcher.clone();
    let own_path = std::env::var("PATH").unwrap_or_default();
    let mut dirs: Vec<&str> = own_path.split(':').collect();
    for dir in session.gatherer.measurer.launch.path.split(':') {
        if !dirs.contains(&dir) && Path::new(dir).is_dir() {
            dirs.push(dir);
        }
    }
    let launch = Launch {
        agent: Some(agent),
        path: dirs.join(":"),
    };
    session
        .store
        .save(LAUNCH_FILE, files::pretty_json(&launch)?.as_bytes())
}
