//! Keeps changes.json. The caller holds the store's lock.

use anyhow::Result;
use lean_gather::read_journal;
use lean_home::files;
use lean_snapshot::{Change, Journal};
use lean_store::Store;

/// Beyond so many, the oldest that have nothing to restore are forgotten.
const MOST_CHANGES: usize = 500;

pub(crate) fn add(store: &Store, change: Change) -> Result<()> {
    let mut journal = read_journal(&store.dir)?;
    journal.changes.push(change);
    if journal.changes.len() > MOST_CHANGES
        && let Some(oldest) = journal.changes.iter().position(has_no_lasting_effect)
    {
        journal.changes.remove(oldest);
    }
    save(store, &journal)
}

fn has_no_lasting_effect(change: &Change) -> bool {
    change.undone || change.effects.cuts.is_empty() && change.effects.restored.is_empty()
}

/// Gives the change, if it is on record.
pub(crate) fn mark_undone(store: &Store, id: &str) -> Result<Option<Change>> {
    let mut journal = read_journal(&store.dir)?;
    let Some(change) = journal.changes.iter_mut().rfind(|change| change.id == id) else {
        return Ok(None);
    };
    change.undone = true;
    let change = change.clone();
    save(store, &journal)?;
    Ok(Some(change))
}

fn save(store: &Store, journal: &Journal) -> Result<()> {
    store.save(Journal::FILE, files::pretty_json(journal)?.as_bytes())
}
