//! A deleted skill goes to skills/.archive, from where it can be restored.
//!
//! Each deletion has a folder there, named after its time, with the skill's old path below it.

use super::own_folder;
use super::usage::{self, Event};
use crate::home::AgentHome;
use anyhow::{Result, bail, ensure};
use lean_home::files;
use lean_home::skills::{Scan, Skill};
use lean_store::Access;
use lean_text::{path as shown, t};
use std::path::{Path, PathBuf};

/// `relative` is the skill's path below the skills folder.
pub(crate) fn put_away(home: &AgentHome, skill: &Skill, relative: &Path) -> Result<()> {
    let time = chrono::Utc::now().format("%Y%m%d-%H%M%S%.3f");
    let batch = folder(home).join(time.to_string());
    move_skill(&skill.dir, &batch.join(relative))
}

/// Puts the newest deleted skill of that name back where it was, and gives the line that says so.
pub fn restore(home: &AgentHome, name: &str) -> Result<String> {
    for batch in files::children(&folder(home))?.iter().rev() {
        let Some(skill) = find_in(batch, name) else {
            continue;
        };
        // A skill may also lie directly in the archive, as Hermes leaves it.
        let relative = if skill.dir == *batch {
            Path::new(&skill.dir_name)
        } else {
            skill.dir.strip_prefix(batch)?
        };
        let destination = own_folder(home).join(relative);
        move_skill(&skill.dir, &destination)?;
        usage::record(home, &skill.name, Event::Kept)?;
        return Ok(t!("restored", path = shown(destination)));
    }
    bail!(t!("no-deleted-skill", name))
}

fn folder(home: &AgentHome) -> PathBuf {
    own_folder(home).join(".archive")
}

/// A skill that cannot be read is passed over, so that it does not keep others from coming back.
fn find_in(batch: &Path, name: &str) -> Option<Skill> {
    for file in Scan::of(batch).skills {
        if let Ok(skill) = Skill::read(&file, batch, 0)
            && skill.answers_to(name)
        {
            return Some(skill);
        }
    }
    None
}

fn move_skill(from: &Path, to: &Path) -> Result<()> {
    ensure!(!to.exists(), t!("exists-already", path = shown(to)));
    if let Some(parent) = to.parent() {
        lean_store::create_dirs(parent, Access::Shared)?;
    }
    lean_store::move_dir(from, to)
}
