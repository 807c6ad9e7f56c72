//! `fix N` and `keep N`: check afresh, find the items again, and carry out their tasks as one
//! change.

mod choice;
mod side_effects;

pub use choice::{listed, todays_item};

use crate::isolation::isolated;
use crate::listing::Listing;
use crate::profiles::collect;
use crate::repair;
use crate::session::Session;
use crate::setup::Setup;
use anyhow::{Context, Result};
use choice::Chosen;
use lean_gather::Measuring;
use lean_report::{Action, Item, Report, Tells};
use lean_store::BackupSummary;
use lean_text::t;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Fix,
    Keep,
}

#[derive(Debug, PartialEq)]
pub struct Order {
    pub verb: Verb,
    pub numbers: Vec<usize>,
    pub is_preview: bool,
}

impl Verb {
    fn actions<'a>(self, item: &'a Item) -> Vec<&'a Action> {
        match self {
            Self::Fix => item.fix_actions(),
            Self::Keep => item.keep_actions(),
        }
    }
}

/// All that `weekly-checkup` finds now, in the profiles that the listing covers.
pub fn check_again(setup: &Setup, listing: &Listing) -> Report {
    let mut setup = setup.clone();
    setup.flags.all_profiles = listing.all_profiles;
    setup.is_side_by_side = true;
    collect(&setup, &|session, report| {
        session.check(&lean_checks::weekly(), report)
    })
}

/// An error is told as what was not done.
pub fn attempt(work: impl FnOnce() -> Result<Report>) -> Report {
    let mut report = only_actions();
    isolated("repair", &mut report, |report| {
        *report = work()?;
        Ok(())
    });
    report
}

fn only_actions() -> Report {
    Report {
        tells: Tells::OnlyActions,
        ..Report::default()
    }
}

pub fn act(setup: &Setup, order: &Order, listing: &Listing) -> Result<Report> {
    let mut setup = setup.clone();
    let mut numbers = order.numbers.clone();
    numbers.sort_unstable();
    numbers.dedup();
    // A mistyped number puts the others in doubt too, so it stops all.
    let mut shown = Vec::new();
    for number in numbers {
        shown.push((number, listed(listing, number)?));
    }

    setup.flags.all_profiles = listing.all_profiles;
    setup.measuring = Measuring::Fresh;
    let today = check_again(&setup, listing);
    // That has just filled the cache.
    setup.measuring = Measuring::CachedOrFresh;
    // By their common time, `undo` knows the changes in several profiles for one.
    setup.flags.now = Some(setup.flags.now());
    let mut chosen = choice::choose(order.verb, &shown, &today);
    if order.verb == Verb::Keep {
        side_effects::refuse_those_that_hide_others(&setup, &mut chosen, &today);
    }

    let mut report = only_actions();
    if chosen.iter().any(|one| one.item.is_ok()) {
        report = carry_out(&setup, order, &chosen);
    }
    let mut heading = Vec::new();
    for one in &chosen {
        let Chosen {
            number, headline, ..
        } = *one;
        match &one.item {
            Ok(item) => {
                heading.push(format!("{number}. {headline}"));
                heading.push(format!("   {}", action_line(order.verb, item)));
            }
            Err(refusal) => {
                let reason = refusal.to_string();
                report.gap("repair", t!("item-refused", number, headline, reason));
            }
        }
    }
    report.actions.splice(..0, heading);
    report.commands.extend_from_slice(&today.commands);
    Ok(report)
}

fn action_line(verb: Verb, item: &Item) -> String {
    let words = Action::all_words(&verb.actions(item));
    match verb {
        Verb::Fix => t!("fix-in-words", words),
        Verb::Keep => t!("keep-in-words", words),
    }
}

/// As findings name it: only where a report covers several.
fn profile_key(session: &Session) -> Option<String> {
    session
        .setup
        .flags
        .all_profiles
        .then(|| session.snapshot().home.profile())
}

fn carry_out(setup: &Setup, order: &Order, chosen: &[Chosen]) -> Report {
    let mut report = collect(setup, &|session, report| {
        let tasks = choice::tasks(order.verb, chosen, profile_key(session).as_deref());
        if order.is_preview {
            if !tasks.is_empty() {
                repair::preview(session, &tasks, false, t!("would-do"), report);
            }
            return;
        }
        if !tasks.is_empty() {
            isolated("repair", report, |report| {
                let done = chosen.iter().filter(|one| one.item.is_ok());
                let items = done.map(|one| one.headline.to_owned()).collect();
                repair::apply(session, &tasks, items, false, report)
            });
        }
        session.check(&lean_checks::weekly(), report);
    });
    report.tells = if order.is_preview {
        Tells::OnlyActions
    } else {
        Tells::HowManyAreLeft
    };
    report
}

/// Takes back the last change that was made from the chat, in each profile that it has touched.
/// What was done at a shell may have taken a tool away, which no chat gives back.
pub fn undo(setup: &Setup) -> Result<Report> {
    let last = last_change_from_chat(setup)?;
    let mut report = collect(setup, &|session, report| {
        isolated("repair", report, |report| {
            match session.store.last_change_by(repair::CHAT_TOOL)? {
                Some(change) if change.time == last.time => {
                    repair::rollback(session, Some(&change.id), report)
                }
                _ => Ok(()),
            }
        });
    });
    report.tells = Tells::OnlyActions;
    Ok(report)
}

fn last_change_from_chat(setup: &Setup) -> Result<BackupSummary> {
    let home = setup.enter_home()?;
    let homes = if setup.flags.all_profiles {
        home.all_profiles()?
    } else {
        vec![home]
    };
    let mut changes = Vec::new();
    for home in homes {
        changes.extend(setup.store(&home).last_change_by(repair::CHAT_TOOL)?);
    }
    let last = changes.into_iter().max_by_key(|change| change.time);
    last.with_context(|| t!("no-repair-to-undo"))
}
