//! The script that the scheduler runs. Hermes passes no arguments, and runs anything but a `.sh` with Python.

use anyhow::{Context, Result};
use lean_checks::Shell;
use lean_home::files;
use lean_runner::{Common, Session};
use lean_store::{Access, replace};
use lean_text::path as shown;
use std::path::{Path, PathBuf, absolute};

pub const NAME: &str = "weekly-checkup.sh";
const TEMPLATE: &str = include_str!("../../../cron/weekly-checkup.sh");
const TOOLS: [&str; 5] = [
    "weekly-checkup",
    "prompt-size",
    "toolsets-sync",
    "skill-audit",
    "log-inspect",
];

/// In a container only the home outlives the image, so the tools are copied there.
fn lasting_program(session: &Session) -> Result<PathBuf> {
    let own = std::env::current_exe()?;
    let kept = absolute(session.store.dir.join("bin"))?;
    if !lean_home::install::is_in_container() || own.parent() == kept.canonicalize().ok().as_deref()
    {
        return Ok(own);
    }
    for tool in TOOLS
        .iter()
        .filter(|tool| own.with_file_name(tool).exists())
    {
        let source = own.with_file_name(tool);
        replace(
            &kept.join(tool),
            &std::fs::read(&source).with_context(|| files::cannot_read(&source))?,
            Access::Executable,
        )?;
    }
    Ok(kept.join(TOOLS[0]))
}

/// Gives the program that the script runs.
pub fn write(path: &Path, common: &Common, session: &Session) -> Result<PathBuf> {
    let (program, snapshot) = (lasting_program(session)?, &session.snapshot);
    let mut words = vec![
        shown(&program),
        "--scheduled".to_owned(),
        "--home".to_owned(),
        shown(&snapshot.home.dir),
    ];
    words.extend(common.all_profiles.then(|| "--all-profiles".to_owned()));
    for (flag, place) in [
        ("--state-dir", &common.state_dir),
        ("--policy", &common.policy),
        ("--baseline", &common.baseline),
    ] {
        words.extend(
            place
                .as_ref()
                .map(absolute)
                .transpose()?
                .into_iter()
                .flat_map(|place| [flag.to_owned(), shown(place)]),
        );
    }
    if common.agent.is_some() {
        words.extend([
            "--agent".to_owned(),
            snapshot
                .install()
                .map_or("none".to_owned(), |install| shown(&install.launcher)),
        ]);
    }
    let line = format!(
        "checkup=({})",
        Shell::join(words.iter().map(String::as_str))
    );
    replace(
        path,
        TEMPLATE
            .replace("checkup=(weekly-checkup --scheduled)", &line)
            .as_bytes(),
        Access::Executable,
    )?;
    Ok(program)
}
