//! `skills_list` and `skill_view`.

use super::call::Call;
use super::guard::Guard;
use super::reach::Reach;
use crate::home::AgentHome;
use crate::process;
use crate::skills::usage::{self, Event};
use crate::skills::{SKILL_FILE, Shelf};
use anyhow::{Result, bail, ensure};
use lean_home::files;
use lean_home::skills::Skill;
use lean_text::path as shown;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_LISTED_FILES: usize = 40;

pub(super) fn list(call: &Call) -> Result<String> {
    let shelf = Shelf::read(call.home, call.offer)?;
    let lines = shelf.search(&call.required("query")?);
    if lines.is_empty() {
        return Ok("No skill matches. Try other words".to_owned());
    }
    Ok(lines.join("\n"))
}

pub(super) fn view(call: &mut Call) -> Result<String> {
    let shelf = Shelf::read(call.home, call.offer)?;
    let skill = shelf.find(&call.required("name")?)?;
    let path = named_file(call, &skill.dir, &Guard::for_reading(call.home))?;
    let text = if call.optional("file_path").is_some() {
        view_file(call, skill, &path)?
    } else {
        view_body(call, skill, &path)?
    };
    call.page(&text)
}

fn view_body(call: &mut Call, skill: &Skill, path: &Path) -> Result<String> {
    // SKILL.md may be a link to one that is kept elsewhere. A link to anything else is suspect.
    if path.extension() != Some("md".as_ref()) {
        approve_reading(call, skill, path)?;
    }
    // Reading on is no further use.
    if call.offset() == 0 {
        usage::record(call.home, &skill.name, Event::Used)?;
    }

    let mut text = String::new();
    let others = other_files(skill).join(", ");
    if !others.is_empty() {
        text.push_str(&format!("Files in {}: {others}\n\n", shown(&skill.dir)));
    }
    let withheld = withheld_variables(call.home, skill).join(", ");
    if !withheld.is_empty() {
        text.push_str(&format!(
            "Commands do not get {withheld}. The user can set each in .env, \
             and list it under terminal.env_passthrough in config.yaml.\n\n"
        ));
    }
    text.push_str(&skill.body);
    Ok(text)
}

/// The variables that a skill asks for in vain. Asking is not enough, since anyone can write a
/// skill.
fn withheld_variables(home: &AgentHome, skill: &Skill) -> Vec<String> {
    let passed = process::passed_through(home);
    let mut names = skill.variables.clone();
    names.retain(|name| !passed.contains_key(name) && !process::inherits(home, name));
    names
}

fn view_file(call: &mut Call, skill: &Skill, path: &Path) -> Result<String> {
    approve_reading(call, skill, path)?;
    match files::read(path, files::TEXT_LIMIT)? {
        Some(bytes) => Ok(files::decode(&bytes).into_owned()),
        None => bail!("No such file. There are: {}", other_files(skill).join(", ")),
    }
}

fn approve_reading(call: &mut Call, skill: &Skill, path: &Path) -> Result<()> {
    let reach = Reach::within([skill.dir.as_path()]);
    call.approve_reading(path, reach.includes(path))
}

/// The file that the argument `file_path` names within `skill_dir`. Without one, SKILL.md.
pub(super) fn named_file(call: &Call, skill_dir: &Path, guard: &Guard) -> Result<PathBuf> {
    let file_path = call.optional("file_path");
    let path = guard.admit(&skill_dir.join(file_path.as_deref().unwrap_or(SKILL_FILE)))?;
    let real_dir = guard.admit(skill_dir)?;
    if file_path.is_some() {
        ensure!(
            path.starts_with(real_dir),
            "file_path leads out of the skill"
        );
    }
    Ok(path)
}

/// The paths within a skill of the files beside its SKILL.md, as far as they can be listed.
fn other_files(skill: &Skill) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(&skill.dir).into_iter().flatten() {
        if entry.file_type().is_file() && entry.file_name() != SKILL_FILE {
            let path = entry.path();
            paths.push(shown(path.strip_prefix(&skill.dir).unwrap_or(path)));
        }
        if paths.len() == MAX_LISTED_FILES {
            break;
        }
    }
    paths.sort();
    paths
}
