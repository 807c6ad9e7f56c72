//! Reads a launcher, and the launchers that it hands over to, without running any.

use super::Runtime;
use crate::dotenv::Variables;
use crate::files;
use std::path::{Path, PathBuf};

/// Ends a circle of scripts that name each other.
const MOST_HANDOVERS: usize = 5;
/// Where, in its checkout, a Hermes that manages its own runtime has its launcher.
const MANAGED_SCRIPT: &str = ".hermes/bin/hermes";

pub(super) fn is_python(path: &Path) -> bool {
    files::name(path).starts_with("python")
}

/// `None` if no interpreter is found, which is also so for a launcher that cannot be read.
pub(super) fn runtime_of(launcher: &Path) -> Option<Runtime> {
    follow(launcher, 0)
}

fn follow(launcher: &Path, handovers: usize) -> Option<Runtime> {
    if files::name(launcher) == "lean-agent" {
        return Some(Runtime::LeanAgent);
    }
    // A virtual environment is known by the path of its interpreter, so that link is not resolved.
    if is_python(launcher) {
        return launcher
            .is_file()
            .then_some(Runtime::Python(launcher.to_owned()));
    }
    if handovers >= MOST_HANDOVERS {
        return None;
    }

    let script = launcher.canonicalize().ok()?;
    let text = files::text(&script).ok()?;
    if script.ends_with(MANAGED_SCRIPT) {
        let levels = Path::new(MANAGED_SCRIPT).components().count();
        let checkout = script.ancestors().nth(levels)?.to_owned();
        return Some(Runtime::Managed { script, checkout });
    }

    let shebang = text.lines().next()?.strip_prefix("#!")?.trim();
    let mut shebang_words = shebang.split_whitespace().map(Path::new);
    if let Some(python) = shebang_words.find(|word| is_python(word)) {
        // The interpreter's path may have spaces.
        if Path::new(shebang).is_file() {
            return Some(Runtime::Python(shebang.into()));
        }
        return which::which(python).ok().map(Runtime::Python);
    }

    let mut next_launchers = programs_named_in(&text);
    next_launchers.extend(interpreters_beside(launcher));
    for next in next_launchers {
        if next != script
            && let Some(runtime) = follow(&next, handovers + 1)
        {
            return Some(runtime);
        }
    }
    None
}

/// The last line first, since that is where a shell script hands over.
fn programs_named_in(script: &str) -> Vec<PathBuf> {
    let environment = Variables::of_process();
    let mut programs = Vec::new();
    for word in script.lines().rev().filter_map(shlex::split).flatten() {
        let (_variable, value) = word.rsplit_once('=').unwrap_or(("", &word));
        let path = PathBuf::from(environment.expand(value));
        if path.is_absolute() && (is_python(&path) || path.ends_with("hermes")) {
            programs.push(path);
        }
    }
    programs
}

/// For a launcher that computes the path of its interpreter: that of each virtual environment that
/// holds it.
///
/// In the Docker image it is a link out of its environment, so each step of the link counts.
fn interpreters_beside(launcher: &Path) -> Vec<PathBuf> {
    let mut interpreters = Vec::new();
    let mut step = launcher.to_owned();
    loop {
        if let Some(bin) = step.parent()
            && bin.with_file_name("pyvenv.cfg").exists()
        {
            interpreters.push(step.with_file_name("python"));
        }
        let Ok(target) = step.read_link() else {
            return interpreters;
        };
        step = step.with_file_name(target);
    }
}
