//! Two skills of one name: Hermes loads neither, unless its release has a rule to choose by.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::skills::copies::{DUPLICATE_RULE as DUPLICATE, Version, choose, versions};
use lean_analysis::skills::place;
use lean_analysis::{Input, Tool};
use lean_report::{Cause, Finding, Offer, Remedy, Severity};
use lean_snapshot::{Need, Skill, Snapshot};
use lean_task::Task;
use lean_text::{list, path as shown, t};
use std::collections::BTreeSet;

const CONFLICT: &str = "skills/conflict";
pub const CHECK: Check = Check::new("skills", &[DUPLICATE, CONFLICT], judge)
    .needs(&[Need::SkillCopies])
    .under_each_dialect();

struct Namesakes<'a> {
    name: &'a str,
    skills: Vec<&'a Skill>,
    /// The one that loads.
    winner: Option<&'a Skill>,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let library = snapshot.skills.get()?;
    unseen_skills(snapshot, verdict)?;
    let mut duplicates = Vec::new();
    for (name, skills) in library.namesakes() {
        let versions = match versions(snapshot, &skills) {
            Ok(versions) => versions,
            Err(error) => {
                verdict.gap("skills", format!("{error:#}"));
                continue;
            }
        };
        let winner = library.winner(&skills, input.dialect().skills);
        let namesakes = Namesakes {
            name,
            skills,
            winner,
        };
        if versions.len() > 1 {
            verdict.add(conflict(input, &namesakes, &versions));
        }
        for version in &versions {
            if version.copies.len() > 1 {
                duplicates.push(duplicate(input, &namesakes, &version.copies)?);
            }
        }
    }
    let mut batched_names = Vec::new();
    for finding in &duplicates {
        if finding.batch.is_some() {
            batched_names.push(finding.subject.clone());
        }
    }
    let fix_for_all = Remedy::Fix(retiring(input, batched_names));
    for mut finding in duplicates {
        if let Some(batch) = &mut finding.batch {
            batch.remedies = vec![fix_for_all.clone()];
        }
        verdict.add(finding);
    }
    Ok(())
}

/// What could not be read may be a copy of any skill. A named folder with no skill is probably the
/// wrong one.
fn unseen_skills(snapshot: &Snapshot, verdict: &mut Verdict) -> Result<()> {
    let library = snapshot.skills.get()?;
    for cause in &library.unreadable {
        verdict.gap("skills", cause);
    }
    if !snapshot.is_of_a_home() {
        for (root, dir) in library.roots.iter().enumerate() {
            if !library.skills.iter().any(|skill| skill.root == root) {
                verdict.gap("skills", t!("no-skills", path = shown(dir)));
            }
        }
    }
    Ok(())
}

impl Namesakes<'_> {
    /// Where one of them loads, it is only a note that says which.
    fn finding(&self, snapshot: &Snapshot, rule: &'static str, if_none_loads: String) -> Finding {
        let name = self.name;
        let finding = match self.winner {
            Some(winner) => Finding::new(
                rule,
                Severity::Note,
                name,
                t!("skill-shadowed", name, path = place(snapshot, winner)),
            ),
            None => Finding::new(rule, Severity::Warning, name, if_none_loads),
        };
        finding
            .cause(Cause::Skill(name.to_owned()))
            .weight(self.skills.len() as u64)
            .at(&self.skills[1].file(), 1)
    }
}

fn places(snapshot: &Snapshot, skills: &[&Skill]) -> String {
    list(skills.iter().map(|skill| place(snapshot, skill)))
}

fn conflict(input: Input, namesakes: &Namesakes, versions: &[Version]) -> Finding {
    let mut files = BTreeSet::new();
    for other in &versions[1..] {
        files.extend(versions[0].files.differing_files(other.files));
    }
    let message = t!(
        "skill-conflict",
        name = namesakes.name,
        count = namesakes.skills.len()
    );
    let command = input.command_on_inputs(Tool::SkillAudit, &["--diff"]);
    namesakes
        .finding(input.snapshot, CONFLICT, message)
        .detail(places(input.snapshot, &namesakes.skills))
        .detail(t!("skill-differs", files = list(files.iter().map(shown))))
        .advice(t!("skill-conflict-advice", command))
}

fn retiring(input: Input, names: Vec<String>) -> Offer {
    input.offer(Task::RetireCopies(names), t!("fix-copies"))
}

fn duplicate(input: Input, namesakes: &Namesakes, copies: &[&Skill]) -> Result<Finding> {
    let snapshot = input.snapshot;
    let name = namesakes.name;
    let choice = choose(snapshot, copies)?;
    let mut spare = copies.to_vec();
    spare.retain(|skill| skill.dir != choice.kept.dir);
    let finding = namesakes
        .finding(
            snapshot,
            DUPLICATE,
            t!("skill-duplicate", name, count = copies.len()),
        )
        .background(t!(
            "skill-can-go",
            spare = places(snapshot, &spare),
            kept = place(snapshot, choice.kept)
        ));
    if choice.movable.len() + 1 < copies.len() {
        return Ok(finding.advice(t!("skill-remove-by-hand")));
    }
    let finding = finding.fix(retiring(input, vec![name.to_owned()]));
    if namesakes.winner.is_some() {
        return Ok(finding);
    }
    Ok(finding.batched(t!("skill-duplicates"), name.to_owned()))
}
