//! The `memory` toolset, with Hermes's files and caps.

use super::call::Call;
use crate::definitions::toolset;
use anyhow::{Result, bail, ensure};
use lean_home::files;
use lean_home::memory::{self, MemoryFile, SEPARATOR};
use lean_store::Access;
use lean_text::t;
use std::path::Path;

pub(super) fn run(call: &mut Call) -> Result<String> {
    let file = target_file(call)?;
    let path = call.home.join("memories").join(file.name);
    let action = call.required("action")?;
    if action == "read" {
        return call.page(&files::text(&path)?);
    }
    let change = Change {
        action,
        content: call.optional("content").unwrap_or_default(),
        old_text: call.optional("old_text").unwrap_or_default(),
    };

    // The user is not asked about a change that cannot be made.
    change.new_text(&path, &file)?;
    call.approve(toolset::MEMORY, &change.describe(&file))?;

    // Another conversation may have changed the file while the user was deciding.
    let _lock = call.home.store().lock()?;
    let text = change.new_text(&path, &file)?;
    lean_store::replace(&path, text.as_bytes(), Access::Private)?;
    Ok("Saved".to_owned())
}

fn target_file(call: &Call) -> Result<MemoryFile> {
    let name = match call.optional("target").as_deref() {
        Some("user") => "USER.md",
        _ => "MEMORY.md",
    };
    let files = memory::read(&call.home.layout, &call.home.settings)?;
    let file = files.into_iter().find(|file| file.name == name);
    Ok(file.expect("both memory files are listed, even if they do not exist"))
}

struct Change {
    action: String,
    content: String,
    old_text: String,
}

impl Change {
    fn describe(&self, file: &MemoryFile) -> String {
        let heading = t!("wants-change", path = file.name);
        format!(
            "{heading}\n{}: {} {}",
            self.action, self.old_text, self.content
        )
    }

    /// What the file would hold after the change.
    fn new_text(&self, path: &Path, file: &MemoryFile) -> Result<String> {
        let mut notes = memory::notes(path)?;
        match self.action.as_str() {
            "add" => add_note(&mut notes, self.new_note()?),
            "replace" => {
                let note = self.new_note()?;
                remove_note(&mut notes, &self.old_text)?;
                add_note(&mut notes, note);
            }
            "remove" => remove_note(&mut notes, &self.old_text)?,
            other => bail!("There is no action {other}"),
        }
        let text = notes.join(SEPARATOR);
        // A file that is over its cap may still shrink.
        let max_characters = file.cap.max(file.characters);
        ensure!(
            text.chars().count() as u64 <= max_characters,
            "{} is full. Replace or remove notes first",
            file.name
        );
        Ok(text)
    }

    fn new_note(&self) -> Result<String> {
        let note = self.content.trim();
        ensure!(!note.is_empty(), "`content` is missing");
        Ok(note.to_owned())
    }
}

fn add_note(notes: &mut Vec<String>, note: String) {
    if !notes.contains(&note) {
        notes.push(note);
    }
}

/// Removes the one note that contains `old_text`.
fn remove_note(notes: &mut Vec<String>, old_text: &str) -> Result<()> {
    let count_before = notes.len();
    if !old_text.is_empty() {
        notes.retain(|note| !note.contains(old_text));
    }
    let matching = count_before - notes.len();
    ensure!(
        matching == 1,
        "old_text is in {matching} notes; it must be in one"
    );
    Ok(())
}
