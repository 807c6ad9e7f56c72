//! Finds in today's report the items that the user has named by their numbers in an earlier one.

use super::Verb;
use crate::listing::{ListedItem, Listing, verbs};
use anyhow::{Result, bail, ensure};
use lean_report::{Action, Finding, Item, Report, is_clearly_worse};
use lean_task::Task;
use lean_text::{list, t};

pub(super) struct Chosen<'a> {
    pub number: usize,
    /// As the user saw it.
    pub headline: &'a str,
    /// Today's item, or why nothing is done about it.
    pub item: Result<Item<'a>>,
}

pub fn listed(listing: &Listing, number: usize) -> Result<&ListedItem> {
    let place = number.checked_sub(1);
    match place.and_then(|place| listing.items.get(place)) {
        Some(item) => Ok(item),
        None => bail!(t!("no-such-item", number, count = listing.items.len())),
    }
}

/// The item that has what is left of the findings that were shown.
pub fn todays_item<'a>(shown: &ListedItem, today: &'a Report) -> Result<Item<'a>> {
    let was_shown = |finding: &&Finding| {
        let identity = finding.identity();
        shown.findings.iter().any(|old| old.identity == identity)
    };
    let mut alike = today.items();
    alike.retain(|item| {
        item.findings.iter().any(was_shown)
            || item.findings.is_empty() && item.headline == shown.headline
    });
    // One subject can have several findings of a rule, which only their words tell apart.
    if alike.len() > 1 {
        alike.retain(|item| item.headline == shown.headline);
        ensure!(!alike.is_empty(), t!("item-changed"));
    }
    match (alike.pop(), today.gaps.first()) {
        (Some(item), _) => Ok(item),
        (None, Some(gap)) => bail!(t!("item-unseen", cause = &gap.cause)),
        (None, None) => bail!(t!("item-gone")),
    }
}

pub(super) fn choose<'a>(
    verb: Verb,
    shown: &[(usize, &'a ListedItem)],
    today: &'a Report,
) -> Vec<Chosen<'a>> {
    let mut chosen = Vec::new();
    for &(number, shown) in shown {
        chosen.push(Chosen {
            number,
            headline: &shown.headline,
            item: unchanged_item(verb, shown, today),
        });
    }
    if verb == Verb::Keep {
        refuse_side_effects(&mut chosen, today);
    }
    chosen
}

fn unchanged_item<'a>(verb: Verb, shown: &ListedItem, today: &'a Report) -> Result<Item<'a>> {
    ensure!(!shown.findings.is_empty(), t!("item-is-gap"));
    let item = todays_item(shown, today);
    if verb == Verb::Fix && shown.fix.is_empty() {
        let offer = item
            .iter()
            .flat_map(Item::fixes)
            .find(|offer| offer.action.is_none());
        match offer {
            Some(offer) => bail!(t!("item-needs-typing", command = &offer.command)),
            None => bail!(t!("item-has-no-fix")),
        }
    }
    let item = item?;
    for finding in &item.findings {
        ensure!(is_within(finding, shown), t!("item-changed"));
    }
    let actions = verb.actions(&item);
    match verb {
        Verb::Keep => ensure!(!actions.is_empty(), t!("item-not-keepable")),
        Verb::Fix => ensure!(
            !actions.is_empty() && verbs(&actions).is_subset(&shown.fix),
            t!("item-changed")
        ),
    }
    Ok(item)
}

/// A finding may have shrunk, as when another item's fix has mended a part of it.
fn is_within(finding: &Finding, shown: &ListedItem) -> bool {
    let identity = finding.identity();
    shown.findings.iter().any(|old| {
        old.identity == identity
            && finding.members.is_subset(&old.members)
            && !is_clearly_worse(old.weight, finding.weight)
    })
}

/// A new baseline ends every finding that was held against the old one, so all must be named.
fn refuse_side_effects(chosen: &mut [Chosen], today: &Report) {
    let mut named = Vec::new();
    for one in chosen.iter() {
        if let Ok(item) = &one.item {
            named.extend(item.findings.iter().map(|finding| finding.identity()));
        }
    }
    for one in chosen {
        let Ok(item) = &one.item else {
            continue;
        };
        let mut others = Vec::new();
        for other in today.items() {
            let is_ended = |finding: &&Finding| {
                !named.contains(&finding.identity())
                    && item.findings.iter().any(|kept| ends_too(kept, finding))
            };
            if other.findings.iter().any(is_ended) {
                others.push(other.headline);
            }
        }
        if !others.is_empty() {
            one.item = Err(anyhow::anyhow!(t!(
                "keep-ends-others",
                others = list(others)
            )));
        }
    }
}

fn ends_too(kept: &Finding, other: &Finding) -> bool {
    let task_of = |finding: &Finding| finding.keep_action().map(|action| action.task.clone());
    kept.profile == other.profile && task_of(kept).is_some() && task_of(kept) == task_of(other)
}

/// Each once, in the order of the items.
pub(super) fn tasks(verb: Verb, chosen: &[Chosen], profile: Option<&str>) -> Vec<Task> {
    let mut tasks = Vec::new();
    for one in chosen {
        let Some(item) = one
            .item
            .as_ref()
            .ok()
            .and_then(|item| item.in_profile(profile))
        else {
            continue;
        };
        for Action { task, .. } in verb.actions(&item) {
            if !tasks.contains(task) {
                tasks.push(task.clone());
            }
        }
    }
    tasks
}
