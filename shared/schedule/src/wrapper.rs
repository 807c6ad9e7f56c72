//! The script that the scheduler runs. Hermes passes no arguments, and runs anything but a `.sh`
//! with Python.

use crate::installed::Installed;
use anyhow::{Context, Result};
use lean_analysis::{Shell, Tool};
use lean_home::files;
use lean_home::install::is_in_container;
use lean_runner::Session;
use lean_store::{Access, replace};
use lean_text::path as shown;
use std::path::{PathBuf, absolute};

pub(crate) const NAME: &str = "weekly-checkup.sh";
const TEMPLATE: &str = include_str!("../../../cron/weekly-checkup.sh");

/// In a container only the home outlives the image, so the tools are copied there.
pub(crate) fn lasting_program(session: &Session) -> Result<PathBuf> {
    let own = std::env::current_exe()?;
    let kept_dir = absolute(session.store.dir.join("bin"))?;
    let runs_from_there = kept_dir
        .canonicalize()
        .is_ok_and(|dir| own.parent() == Some(&dir));
    if !is_in_container() || runs_from_there {
        return Ok(own);
    }
    for tool in Tool::ALL {
        let source = own.with_file_name(tool.name());
        if source.exists() {
            let bytes = std::fs::read(&source).with_context(|| files::cannot_read(&source))?;
            replace(&kept_dir.join(tool.name()), &bytes, Access::Executable)?;
        }
    }
    Ok(kept_dir.join(Tool::WeeklyCheckup.name()))
}

/// The program with its flags, so that it acts on this home from any other environment.
pub(crate) fn command(installed: &Installed, task: &str, session: &Session) -> Result<Vec<String>> {
    let flags = &session.setup.flags;
    let mut words = vec![
        shown(&installed.program),
        task.to_owned(),
        "--home".to_owned(),
        shown(&session.snapshot().home.dir),
    ];
    if installed.all_profiles {
        words.push("--all-profiles".to_owned());
    }
    for (flag, place) in [
        ("--state-dir", &flags.state_dir),
        ("--policy", &flags.policy),
        ("--baseline", &flags.baseline),
    ] {
        if let Some(place) = place {
            words.extend([flag.to_owned(), shown(absolute(place)?)]);
        }
    }
    if flags.agent.is_some() {
        let agent = match session.install() {
            Ok(install) => shown(&install.launcher),
            Err(_) => "none".to_owned(),
        };
        words.extend(["--agent".to_owned(), agent]);
    }
    Ok(words)
}

pub(crate) fn write(installed: &Installed, session: &Session) -> Result<()> {
    let words = command(installed, "--scheduled", session)?;
    let line = format!(
        "checkup=({})",
        Shell::join(words.iter().map(String::as_str))
    );
    let script = TEMPLATE.replace("checkup=(weekly-checkup --scheduled)", &line);
    replace(&installed.wrapper, script.as_bytes(), Access::Executable)?;
    Ok(())
}
