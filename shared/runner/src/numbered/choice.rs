//! Finds in today's report the items that the user has named by their numbers in an earlier one.

use super::Verb;
use crate::listing::{ListedItem, Listing, verbs};
use anyhow::{Result, bail, ensure};
use lean_report::{Action, Finding, Item, Remedy, Report, is_clearly_worse};
use lean_task::Task;
use lean_text::t;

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
            None => bail!(t!(
                "item-has-no-fix",
                advice = item.iter().flat_map(advice).collect::<Vec<_>>().join(" ")
            )),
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

fn advice(item: &Item) -> Vec<String> {
    let advice = item
        .remedies
        .iter()
        .filter(|remedy| matches!(remedy, Remedy::Advice(_)));
    advice.map(Remedy::line).collect()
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

/// One item may stand for the same fault in several places, as a retired name in two lists.
fn fixes_of_the_like<'a>(item: &Item<'a>) -> Vec<&'a Action> {
    let mut actions = Vec::new();
    for finding in &item.findings {
        for folded in finding
            .related
            .iter()
            .filter(|folded| folded.rule == finding.rule && folded.subject == finding.subject)
        {
            let offers = folded.remedies.iter().filter_map(Remedy::as_fix);
            actions.extend(offers.filter_map(|offer| offer.action.as_ref()));
        }
    }
    actions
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
        let mut actions = verb.actions(&item);
        if verb == Verb::Fix {
            actions.extend(fixes_of_the_like(&item));
        }
        for Action { task, .. } in actions {
            if !tasks.contains(task) {
                tasks.push(task.clone());
            }
        }
    }
    tasks
}
