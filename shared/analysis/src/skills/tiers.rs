//! Which skills to archive through `skills.disabled`, when the policy asks for tiers.

use crate::Input;
use anyhow::Result;
use chrono::TimeDelta;
use lean_snapshot::tiers::{Standing, Tier};
use lean_snapshot::{Hidden, Ledger, Names, Need, Snapshot};
use std::collections::BTreeMap;

pub const RULE: &str = "skills/idle";
pub const NEEDS: &[Need] = &[
    Need::Skills,
    Need::SkillRecords,
    Need::Usage,
    Need::Jobs,
    Need::Ledger,
];
pub const DISABLED: [&str; 2] = ["skills", "disabled"];

/// Hermes's own prompt and commands rely on these.
const PROTECTED: [&str; 2] = ["hermes-agent", "plan"];

pub type Tiers<'a> = BTreeMap<&'a str, Tier>;

#[derive(Default)]
pub struct Moves {
    pub to_archive: Names,
    pub to_wake: Names,
}

/// An entry that the user took out by hand counts as woken just now.
pub fn current_ledger(snapshot: &Snapshot) -> Result<Ledger> {
    let mut ledger = snapshot.ledger.get()?.clone();
    let disabled = Names::from_iter(snapshot.settings.get()?.at(&DISABLED).one_or_many());
    for name in &ledger.archived - &disabled {
        ledger.wake(&name, snapshot.now);
    }
    Ok(ledger)
}

/// The skills that stay listed whatever their use.
fn spared(input: Input) -> Result<Names> {
    let snapshot = input.snapshot;
    let library = snapshot.skills.get()?;
    let records = snapshot.skill_records.get()?;
    let mut names = Names::from(PROTECTED.map(str::to_owned));
    names.extend(
        snapshot
            .settings
            .get()?
            .at(&["skills", "auto_load"])
            .one_or_many(),
    );
    for job in snapshot.jobs.get()? {
        for skill in job.skills.iter().flat_map(|name| library.named(name)) {
            names.insert(skill.name.clone());
        }
    }
    for skill in &library.skills {
        if records.of(skill).is_some_and(|record| record.is_pinned)
            || input.accepts(RULE, &skill.name)
        {
            names.insert(skill.name.clone());
        }
    }
    Ok(names)
}

/// The tier of each skill that can be judged. Spared skills are builtin, beyond that tier's cap.
pub fn assign<'a>(input: Input<'a>, ledger: &Ledger) -> Result<Tiers<'a>> {
    let snapshot = input.snapshot;
    let now = snapshot.now;
    let library = snapshot.skills.get()?;
    let records = snapshot.skill_records.get()?;
    let usage = snapshot.usage.get()?;
    let mut rule = snapshot
        .policy
        .skills
        .tiers
        .clone()
        .unwrap_or_default()
        .rule();
    rule.builtin.extend(spared(input)?);
    let viewer = super::viewer(snapshot, None)?;
    let has_long_history = input.has_long_history()?;
    let grace = rule
        .idle
        .min(TimeDelta::days(snapshot.policy.idle.min_days.into()));

    let mut standings = BTreeMap::new();
    for skill in &library.skills {
        let name = skill.name.as_str();
        let is_archived = ledger.archived.contains(name);
        let is_offered = match viewer.hides(skill) {
            None => true,
            Some(Hidden::Disabled) => is_archived,
            Some(_) => false,
        };
        let is_woken = ledger
            .woken
            .get(name)
            .is_some_and(|time| now - *time < rule.idle);
        if !is_offered || is_woken {
            continue;
        }
        let standing = Standing {
            is_listed: !is_archived,
            ..Standing::of(skill, records, usage)
        };
        let is_new = skill.modified.is_some_and(|time| now - time < grace);
        let is_surely_unused = has_long_history && !is_new;
        if standing.active.is_some()
            || is_archived
            || rule.builtin.contains(name)
            || is_surely_unused
        {
            standings.insert(name, standing);
        }
    }
    Ok(rule.assign(&standings, now))
}

pub fn moves(tiers: &Tiers, ledger: &Ledger) -> Moves {
    let mut moves = Moves::default();
    for (&name, &tier) in tiers {
        let is_archived = ledger.archived.contains(name);
        if tier == Tier::Archived && !is_archived {
            moves.to_archive.insert(name.to_owned());
        } else if tier != Tier::Archived && is_archived {
            moves.to_wake.insert(name.to_owned());
        }
    }
    moves
}
