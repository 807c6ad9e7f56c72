//! config.yaml: its lists of toolsets, and edits of it.

mod edit;
mod list;

pub use edit::edited;
pub use list::{Damage, DamageKind, List, first_damage};

use lean_snapshot::Snapshot;

/// The config had settings at the baseline, and is empty now. Other checks report either if it cannot be read.
pub fn is_emptied(snapshot: &Snapshot) -> bool {
    let prompt = snapshot
        .baseline
        .if_readable()
        .and_then(|baseline| baseline.prompt.as_ref());
    let is_empty = snapshot
        .settings
        .if_readable()
        .is_some_and(|settings| settings.text.trim().is_empty());
    is_empty && prompt.is_some_and(|prompt| prompt.had_settings)
}
