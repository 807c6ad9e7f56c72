//! config.yaml: its lists of toolsets, and edits of it.

mod edit;
mod list;

pub use edit::edited;
pub use list::{Damage, DamageKind, List, first_damage};

use crate::loss;
use anyhow::Result;
use lean_snapshot::{ConfigParts, Snapshot};

/// It is emptied, or has lost sections, and so explains what else has changed.
pub fn is_wiped(snapshot: &Snapshot) -> Result<bool> {
    if let Some(known) = loss::known(snapshot)?
        && let Some(settings) = snapshot.settings.if_readable()
        && !loss::lost_sections(known, &ConfigParts::of(settings)).is_empty()
    {
        return Ok(true);
    }
    is_emptied(snapshot)
}

/// The config is empty now, and had settings at the baseline. One that cannot be read is not empty.
pub fn is_emptied(snapshot: &Snapshot) -> Result<bool> {
    let settings = snapshot.settings.if_readable();
    if !settings.is_some_and(|settings| settings.text.trim().is_empty()) {
        return Ok(false);
    }
    let prompt = snapshot.baseline.get()?.prompt.as_ref();
    Ok(prompt.is_some_and(|prompt| prompt.had_settings))
}
