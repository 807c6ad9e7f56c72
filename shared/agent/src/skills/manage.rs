//! `skill_manage`. A deleted skill goes to skills/.archive, from where `restore` brings it back.

use super::{Shelf, file_of, update_record};
use crate::AgentHome;
use crate::prefix::Offer;
use crate::tools::Call;
use crate::tools::guard::Guard;
use anyhow::{Context, Result, bail, ensure};
use lean_home::files;
use lean_home::skills::{Scan, Skill};
use lean_store::{Access, create_dirs, replace};
use lean_text::{path as shown, t};
use std::path::Path;

fn move_skill(from: &Path, to: &Path) -> Result<()> {
    ensure!(!to.exists(), t!("exists-already", path = shown(to)));
    create_dirs(to.parent().unwrap_or(to), Access::Shared)?;
    lean_store::move_dir(from, to)
}

/// The newest deleted skill of that name goes back to where it was.
pub fn restore(home: &AgentHome, name: &str) -> Result<String> {
    let root = home.home.join("skills");
    for batch in files::children(&root.join(".archive"))?.iter().rev() {
        let mut skills = Scan::of(batch)
            .skills
            .into_iter()
            .filter_map(|file| Skill::read(&file, batch, 0).ok());
        if let Some(skill) = skills.find(|skill| skill.answers_to(name)) {
            let place = if skill.dir == *batch {
                root.join(&skill.dir_name)
            } else {
                root.join(skill.dir.strip_prefix(batch)?)
            };
            return move_skill(&skill.dir, &place).map(|()| t!("restored", path = shown(place)));
        }
    }
    bail!(t!("no-deleted-skill", name))
}

/// A SKILL.md that would not load under its name is refused.
fn check(name: &str, text: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    std::fs::write(scratch.path().join("SKILL.md"), text)?;
    let skill = Skill::read(&scratch.path().join("SKILL.md"), scratch.path(), 0)?;
    let is_sound = skill.name == name && !skill.description.is_empty() && !skill.has_invalid_yaml;
    ensure!(
        is_sound,
        "SKILL.md must start with valid YAML: ---\nname: {name}\ndescription: \"One sentence\"\n---"
    );
    Ok(())
}

pub(crate) fn manage(offer: &Offer, call: &mut Call) -> Result<String> {
    let (home, name, action) = (call.home, call.text("name")?, call.text("action")?);
    let (shelf, root, guard) = (
        Shelf::read(home, offer)?,
        home.home.join("skills"),
        Guard::writing(home),
    );
    let own = || {
        shelf.find(&name).and_then(|skill| {
            if skill.root == 0 && skill.dir != root {
                Ok(skill)
            } else {
                bail!("{name} is not in the agent's own folder")
            }
        })
    };
    let question = |detail: &str| {
        format!(
            "{}\n{detail}",
            t!("wants-skill", action = &action, name = &name)
        )
    };
    let (path, text, detail) = match action.as_str() {
        "restore" => {
            return call
                .approve("skills", &question(""))
                .and_then(|()| restore(home, &name));
        }
        "delete" => {
            let skill = own()?;
            call.approve("skills", &question(""))?;
            let batch = root
                .join(".archive")
                .join(chrono::Utc::now().format("%Y%m%d-%H%M%S%.3f").to_string());
            return move_skill(&skill.dir, &batch.join(shelf.library.relative(skill)))
                .map(|()| "Deleted. The action restore brings it back".to_owned());
        }
        "create" => {
            let is_plain = (1..=64).contains(&name.chars().count())
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_".contains(c));
            ensure!(is_plain, "A name has letters, digits, - and _");
            let dir = if call.optional("file_path").is_some() {
                own()?.dir.clone()
            } else {
                root.join(&name)
            };
            let (path, content) = (file_of(&dir, call, &guard)?, call.text("content")?);
            ensure!(
                !path.exists()
                    && (call.optional("file_path").is_some()
                        || !dir.exists() && shelf.library.named(&name).next().is_none()),
                "It exists already. Patch it"
            );
            (path, content.clone(), content)
        }
        "patch" => {
            let path = file_of(&own()?.dir, call, &guard)?;
            let (text, change) =
                call.patched(&files::exact_text(&path)?.context("No such file")?)?;
            (path, text, change)
        }
        _ => bail!("There is no action {action}"),
    };
    let is_new = action == "create" && call.optional("file_path").is_none();
    let name = if is_new {
        name.clone()
    } else {
        own()?.name.clone()
    };
    if is_new
        || path.ends_with("SKILL.md")
            && own()?.dir.join("SKILL.md").canonicalize()? == path
            && !own()?.description.is_empty()
    {
        check(&name, &text)?;
    }
    call.approve("skills", &question(&detail))?;
    replace(&path, text.as_bytes(), Access::Shared)?;
    update_record(home, &name, |record, now| {
        record[if is_new {
            "created_at"
        } else {
            "last_patched_at"
        }] = now.into();
        if is_new {
            record["created_by"] = "agent".into();
        }
    })?;
    Ok("Saved".to_owned())
}
