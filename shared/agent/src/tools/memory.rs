//! The `memory` toolset, with Hermes's files and caps.

use super::Call;
use anyhow::{Result, bail, ensure};
use lean_home::files;
use lean_home::memory::{self, SEPARATOR};
use lean_text::t;

pub(super) fn run(call: &mut Call) -> Result<String> {
    let file = memory::read(&call.home.home, &call.home.settings)?.remove(usize::from(
        call.optional("target").as_deref() == Some("user"),
    ));
    let (path, action) = (
        call.home.home.join("memories").join(file.name),
        call.text("action")?,
    );
    if action == "read" {
        return files::text(&path);
    }
    let [content, old] =
        ["content", "old_text"].map(|name| call.optional(name).unwrap_or_default());
    let changed = || {
        let mut notes = memory::notes(&path)?;
        let matching = notes
            .iter()
            .filter(|note| !old.is_empty() && note.contains(&old))
            .count();
        match action.as_str() {
            "add" | "replace" if content.trim().is_empty() => bail!("`content` is missing"),
            "add" => {}
            "replace" | "remove" if matching == 1 => notes.retain(|note| !note.contains(&old)),
            "replace" | "remove" => bail!("old_text is in {matching} notes; it must be in one"),
            _ => bail!("There is no action {action}"),
        }
        let note = content.trim().to_owned();
        notes.extend((action != "remove" && !notes.contains(&note)).then_some(note));
        let new = notes.join(SEPARATOR);
        ensure!(
            new.chars().count() as u64 <= file.cap.max(file.characters),
            "{} is full. Replace or remove notes first",
            file.name
        );
        Ok(new)
    };
    changed()?;
    call.approve(
        "memory",
        &format!(
            "{}\n{action}: {old} {content}",
            t!("wants-change", path = file.name)
        ),
    )?;
    let _lock = call.home.store().lock()?;
    lean_store::replace(&path, changed()?.as_bytes(), lean_store::Access::Private)?;
    Ok("Saved".to_owned())
}
