//! Archives idle skills through `skills.disabled`, when the policy asks for tiers.

use crate::{Check, Draft, Snapshot, json_step};
use anyhow::{Result, ensure};
use chrono::TimeDelta;
use lean_home::skills::tiers::{Standing, Tier};
use lean_home::skills::{Hidden, Skill, Viewer};
use lean_home::{Names, Time, files};
use lean_report::{Finding, Need, Report, Severity};
use lean_text::{list, size, t};
use std::collections::BTreeMap;

const RULE: &str = "skills/idle";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[RULE],
    run,
};

const LEDGER: &str = "tiers.json";
const FORMAT: u32 = 1;
const DISABLED: [&str; 2] = ["skills", "disabled"];
/// Hermes's own prompt and commands rely on these.
const PROTECTED: [&str; 2] = ["hermes-agent", "plan"];

/// Tells our entries in `skills.disabled` from the user's.
#[derive(Default, serde::Deserialize, serde::Serialize)]
struct Ledger {
    format: u32,
    archived: Names,
    woken: BTreeMap<String, Time>,
}

impl Ledger {
    /// An entry that the user took out by hand counts as woken just now.
    fn read(snapshot: &Snapshot) -> Result<Self> {
        let mut ledger: Self =
            files::versioned(&snapshot.state_dir.join(LEDGER), FORMAT)?.unwrap_or_default();
        let disabled = snapshot
            .settings()?
            .at(&DISABLED)
            .one_or_many()
            .into_iter()
            .collect();
        (&ledger.archived - &disabled)
            .iter()
            .for_each(|name| ledger.wake(name, snapshot.now));
        Ok(Self {
            format: FORMAT,
            ..ledger
        })
    }

    fn wake(&mut self, name: &str, now: Time) {
        self.archived.remove(name);
        self.woken.insert(name.to_owned(), now);
    }
}

/// The tier of each skill that can be judged. Spared skills are builtin, beyond that tier's cap.
fn assign<'a>(snapshot: &'a Snapshot, ledger: &Ledger) -> Result<BTreeMap<&'a str, Tier>> {
    let (library, records, usage) = (
        snapshot.skills()?,
        snapshot.skill_records()?,
        snapshot.usage()?,
    );
    let mut rule = snapshot
        .policy
        .skills
        .tiers
        .clone()
        .unwrap_or_default()
        .rule();
    let in_jobs = snapshot
        .jobs()?
        .iter()
        .flat_map(|job| &job.skills)
        .flat_map(|name| library.named(name));
    let is_spared = |skill: &&Skill| {
        records.of(skill).is_some_and(|record| record.is_pinned)
            || snapshot.accepts(RULE, &skill.name)
    };
    rule.builtin.extend(
        in_jobs
            .chain(library.skills.iter().filter(is_spared))
            .map(|skill| skill.name.clone()),
    );
    rule.builtin.extend(
        PROTECTED.map(str::to_owned).into_iter().chain(
            snapshot
                .settings()?
                .at(&["skills", "auto_load"])
                .one_or_many(),
        ),
    );

    let (viewer, is_long) = (
        Viewer::new(snapshot.settings()?, "", None),
        snapshot.has_long_history()?,
    );
    let grace = rule
        .idle
        .min(TimeDelta::days(snapshot.policy.idle.min_days.into()));
    let mut standings = BTreeMap::new();
    for skill in &library.skills {
        let (name, mut standing) = (skill.name.as_str(), Standing::of(skill, records, usage));
        standing.is_listed = !ledger.archived.contains(name);
        let is_offered = viewer
            .hides(skill)
            .is_none_or(|why| why == Hidden::Disabled && !standing.is_listed);
        let is_new = || {
            files::modified(&skill.dir.join("SKILL.md"))
                .is_some_and(|time| snapshot.now - time < grace)
        };
        let is_woken = ledger
            .woken
            .get(name)
            .is_some_and(|time| snapshot.now - *time < rule.idle);
        let can_judge = standing.active.is_some()
            || !standing.is_listed
            || rule.builtin.contains(name)
            || is_long && !is_new();
        if is_offered && can_judge && !is_woken {
            standings.insert(name, standing);
        }
    }
    Ok(rule.assign(&standings, snapshot.now))
}

/// The skills to archive, and those to list again.
fn moves(tiers: &BTreeMap<&str, Tier>, ledger: &Ledger) -> (Names, Names) {
    let changing = tiers
        .iter()
        .filter(|(name, tier)| (**tier == Tier::Archived) != ledger.archived.contains(**name));
    changing
        .map(|(name, _)| (*name).to_owned())
        .partition(|name| !ledger.archived.contains(name))
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if snapshot.policy.skills.tiers.is_none() || !snapshot.wants_notes(&[RULE]) {
        return Ok(());
    }
    let ledger = Ledger::read(snapshot)?;
    let tiers = assign(snapshot, &ledger)?;
    report.attach("tiers", &tiers);
    let (idle, wanted) = moves(&tiers, &ledger);
    let lines = snapshot
        .skills()?
        .skills
        .iter()
        .filter(|skill| idle.contains(&skill.name));
    let bytes = size(lines.map(|skill| skill.index_line().len() as u64).sum());
    let notes = [
        (!idle.is_empty()).then(|| {
            (
                "archive",
                t!(
                    "skills-idle",
                    count = idle.len(),
                    bytes,
                    names = list(&idle)
                ),
            )
        }),
        (!wanted.is_empty()).then(|| ("wake", t!("skills-wanted", names = list(&wanted)))),
    ];
    for (subject, message) in notes.into_iter().flatten() {
        report.add(
            Finding::new(RULE, Severity::Note, subject, message)
                .fix(snapshot.command("skill-audit", &["--apply"])),
        );
    }
    // An exception for one skill matches as long as that skill is there.
    for skill in snapshot
        .skills()?
        .skills
        .iter()
        .filter(|skill| snapshot.accepts(RULE, &skill.name))
    {
        report.add(Finding::new(
            RULE,
            Severity::Note,
            &skill.name,
            t!("skill-spared", name = &skill.name),
        ));
    }
    Ok(())
}

/// With names to wake, nothing else moves.
pub(super) fn plan(draft: &mut Draft, wake: &[String]) -> Result<()> {
    let snapshot = draft.snapshot;
    if wake.is_empty() && snapshot.policy.skills.tiers.is_none() {
        return Ok(());
    }
    let mut ledger = Ledger::read(snapshot)?;
    for name in wake {
        ensure!(ledger.archived.contains(name), t!("not-archived", name));
    }
    let (idle, wanted) = if wake.is_empty() {
        moves(&assign(snapshot, &ledger)?, &ledger)
    } else {
        (Names::new(), wake.iter().cloned().collect())
    };
    if idle.is_empty() && wanted.is_empty() && ledger.woken.is_empty() {
        return Ok(());
    }
    draft.change_list(
        &DISABLED,
        |name| !wanted.contains(name),
        &Vec::from_iter(idle.clone()),
        Need::NewConversation,
    )?;
    wanted
        .iter()
        .for_each(|name| ledger.wake(name, snapshot.now));
    ledger.woken.retain(|name, _| !idle.contains(name));
    ledger.archived.extend(idle);
    draft
        .plan
        .steps
        .extend(json_step(&snapshot.state_dir.join(LEDGER), &ledger)?);
    Ok(())
}
