//! `shown/`: the numbered items of the last report in each channel, so that `fix 2` means what the
//! user saw as 2.

use crate::flags::Format;
use crate::setup::Setup;
use anyhow::Result;
use lean_home::{Time, files};
use lean_report::{Action, Item, Report, Tells};
use lean_store::Store;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The channel of a run by hand.
const TERMINAL: &str = "terminal";

const FOLDER: &str = "shown";
const FORMAT: u32 = 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Listing {
    format: u32,
    /// By the machine's clock, which orders the channels.
    pub shown_at: Time,
    pub all_profiles: bool,
    pub items: Vec<ListedItem>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct ListedItem {
    pub headline: String,
    /// A gap has none.
    pub findings: Vec<ListedFinding>,
    /// What its fix was said to do, by [`lean_task::Task::verb`].
    pub fix: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct ListedFinding {
    /// As [`lean_report::Finding::identity`] spells it.
    pub identity: String,
    pub members: BTreeSet<String>,
    pub weight: Option<u64>,
}

pub(crate) fn verbs(actions: &[&Action]) -> BTreeSet<String> {
    let verbs = actions.iter().map(|action| action.task.verb());
    verbs.map(str::to_owned).collect()
}

impl ListedItem {
    fn of(item: &Item) -> Self {
        let mut findings = Vec::new();
        for finding in &item.findings {
            findings.push(ListedFinding {
                identity: finding.identity(),
                members: finding.members.clone(),
                weight: finding.weight,
            });
        }
        Self {
            headline: item.headline.clone(),
            findings,
            fix: verbs(&item.fix_actions()),
        }
    }
}

impl Listing {
    /// The items are in the order of their numbers.
    pub fn of(items: &[Item], all_profiles: bool) -> Self {
        Self {
            format: FORMAT,
            shown_at: chrono::Utc::now(),
            all_profiles,
            items: items.iter().map(ListedItem::of).collect(),
        }
    }

    /// Numbers that cannot be saved must not leave older ones in force.
    pub fn save(&self, store: &Store, channel: &str) -> Result<()> {
        let name = file_name(channel);
        let saved = store.save(&name, files::pretty_json(self)?.as_bytes());
        if saved.is_err() {
            // A full disk still lets a file go. The error that matters is the first.
            let _ = std::fs::remove_file(store.dir.join(name));
        }
        saved
    }

    pub fn of_channel(store: &Store, channel: &str) -> Result<Option<Self>> {
        files::versioned(&store.dir.join(file_name(channel)), FORMAT)
    }

    /// The last that any channel has shown.
    pub fn latest(store: &Store) -> Result<Option<Self>> {
        let mut listings = Vec::new();
        for path in stored_files(store)? {
            listings.extend(files::versioned::<Self>(&path, FORMAT)?);
        }
        Ok(listings.into_iter().max_by_key(|listing| listing.shown_at))
    }
}

/// For a run by hand, if it has printed numbers.
pub fn remember(setup: &Setup, report: &Report) -> Result<()> {
    let flags = &setup.flags;
    let has_numbers = match flags.format() {
        Format::Text => report.tells == Tells::Problems,
        Format::Markdown | Format::Html => true,
        Format::Json | Format::Github | Format::Prometheus => false,
    };
    let items = report.items();
    // A command that has only failed is no report.
    let has_findings = items.iter().any(|item| !item.findings.is_empty());
    if !has_numbers || !has_findings || !setup.inputs.is_empty() {
        return Ok(());
    }
    let store = setup.store(&setup.home_of_the_report()?);
    // A gate leaves no new folder in a repository.
    if flags.gate && !store.dir.exists() {
        return Ok(());
    }
    let listing = Listing::of(&items, flags.all_profiles);
    if let Ok(Some(latest)) = Listing::latest(&store)
        && latest.items == listing.items
    {
        return Ok(());
    }
    listing.save(&store, TERMINAL)
}

fn stored_files(store: &Store) -> Result<Vec<PathBuf>> {
    let mut paths = files::children(&store.dir.join(FOLDER))?;
    paths.retain(|path| path.extension() == Some("json".as_ref()));
    Ok(paths)
}

fn file_name(channel: &str) -> String {
    let plain = channel.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    format!("{FOLDER}/{plain}.json")
}
