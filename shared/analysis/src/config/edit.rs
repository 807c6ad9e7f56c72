//! One edit of the config, tried in memory.

use anyhow::{Result, bail};
use lean_config::{Edit, Refusal, Style};
use lean_snapshot::{Settings, Snapshot};
use lean_text::{path as shown, t};

/// `None` if the config has that value already. Fails, with the line to type, where the edit is not
/// safe.
pub fn edited(snapshot: &Snapshot, settings: &Settings, edit: &Edit) -> Result<Option<Settings>> {
    if settings.document.root.at(&edit.path).to_json() == edit.value {
        return Ok(None);
    }
    let file = shown(snapshot.home.config_path());
    let line = edit.one_line_yaml();
    let after = match edit.apply(&settings.text) {
        Ok(text) => settings.with_text(text)?,
        Err(Refusal::Shared) => bail!(t!("edit-shared", file, line)),
        Err(Refusal::Unsafe) => bail!(t!("edit-unsafe", file, line)),
    };
    // That is how a value of the administrator's file shows.
    if after.document.root.at(&edit.path).style == Style::Alias {
        let file = shown(&snapshot.config_file.get()?.managed_path);
        bail!(t!("edit-overridden", file, line));
    }
    Ok(Some(after))
}
