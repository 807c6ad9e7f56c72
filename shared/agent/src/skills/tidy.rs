//! Skills that the agent wrote and has long not used are put to the user for deleting.

use super::usage::{self, Event};
use super::{Shelf, archive, own_folder};
use crate::console::{self, ALLOW_ALL, Console};
use crate::home::AgentHome;
use crate::offer::Offer;
use anyhow::Result;
use chrono::{TimeDelta, Utc};
use lean_home::Names;
use lean_home::skills::Records;
use lean_text::{list, t};

const IDLE_DAYS: i64 = 30;

/// `lean-agent skills tidy`. A skill that the user keeps is asked about again after as long.
pub fn tidy(home: &AgentHome, console: &mut Console) -> Result<()> {
    let shelf = Shelf::read(home, &Offer::of(home))?;
    let skills = shelf.disposable(&long_unused(home)?);
    if skills.is_empty() {
        console.say(&t!("no-unused-skills", days = IDLE_DAYS));
    }
    for skill in skills {
        let name = &skill.name;
        let question = t!(
            "wants-tidy",
            name,
            days = IDLE_DAYS,
            description = &skill.description
        );
        if console.approves_with(
            ALLOW_ALL,
            &question,
            &t!("tidy-needs-yes", name, days = IDLE_DAYS),
        ) {
            archive::put_away(home, skill, shelf.relative(skill))?;
            console.say(&t!("skill-put-away", name));
        } else if console::is_attended() {
            console.stop_if_interrupted()?;
            usage::record(home, name, Event::Kept)?;
        }
    }
    Ok(())
}

/// The line that points to `skills tidy`, if that has something to ask.
pub(crate) fn reminder(home: &AgentHome) -> Result<Option<String>> {
    let names = long_unused(home)?;
    // Reading every skill takes far longer than reading the records.
    if names.is_empty() {
        return Ok(None);
    }
    let shelf = Shelf::read(home, &Offer::of(home))?;
    let skills = shelf.disposable(&names);
    if skills.is_empty() {
        return Ok(None);
    }
    let names = list(skills.iter().map(|skill| &skill.name));
    Ok(Some(t!("unused-skills", names, days = IDLE_DAYS)))
}

fn long_unused(home: &AgentHome) -> Result<Names> {
    let limit = Utc::now() - TimeDelta::days(IDLE_DAYS);
    let mut names = Names::new();
    for (name, record) in Records::read(&own_folder(home))?.usage {
        let last_sign_of_life = record.last_used.max(record.created).max(record.last_tended);
        let is_idle = last_sign_of_life.is_some_and(|time| time < limit);
        if record.by_agent && !record.is_pinned && is_idle {
            names.insert(name);
        }
    }
    Ok(names)
}
