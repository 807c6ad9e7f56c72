//! Two skills of one name: Hermes loads neither, unless its release has a rule to choose by.

use super::{cause, place, retire};
use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_home::skills::{Content, Skill};
use lean_report::{Batch, Finding, Remedy, Report, Severity};
use lean_text::{list, t};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(super) const DUPLICATE: &str = "skills/duplicate";
const CONFLICT: &str = "skills/conflict";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[DUPLICATE, CONFLICT],
    run,
};

/// Copies whose files are all the same, caches aside.
pub(super) struct Version<'a> {
    pub digests: BTreeMap<PathBuf, String>,
    pub copies: Vec<&'a Skill>,
}

pub(super) fn versions<'a>(skills: &[&'a Skill]) -> Result<Vec<Version<'a>>> {
    let mut versions: Vec<Version> = Vec::new();
    for skill in skills {
        let digests = Content::of(&skill.dir)?.digests()?;
        match versions
            .iter_mut()
            .find(|version| version.digests == digests)
        {
            Some(version) => version.copies.push(skill),
            None => versions.push(Version {
                digests,
                copies: vec![skill],
            }),
        }
    }
    Ok(versions)
}

impl Version<'_> {
    pub fn differing_files<'v>(&'v self, other: &'v Self) -> BTreeSet<&'v PathBuf> {
        let all = self.digests.keys().chain(other.digests.keys());
        all.filter(|file| self.digests.get(*file) != other.digests.get(*file))
            .collect()
    }
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let library = snapshot.skills()?;
    for (name, skills) in library.namesakes() {
        let versions = match versions(&skills) {
            Ok(versions) => versions,
            Err(error) => {
                report.gap("skills", format!("{error:#}"));
                continue;
            }
        };
        let winner = library.winner(&skills, snapshot.dialect().skills);
        let loads = winner.is_some();
        let shadowed =
            winner.map(|winner| t!("skill-shadowed", name, path = place(snapshot, winner)));
        let finding = |rule, message| {
            let finding =
                Finding::new(rule, Severity::warning_if(!loads), name, message).cause(cause(name));
            finding
                .weight(skills.len() as u64)
                .at(&skills[1].dir.join("SKILL.md"), 1)
        };
        let places = list(skills.iter().map(|skill| place(snapshot, skill)));
        if let [first, others @ ..] = &versions[..]
            && !others.is_empty()
        {
            let files: BTreeSet<_> = others
                .iter()
                .flat_map(|other| first.differing_files(other))
                .collect();
            let message = shadowed
                .clone()
                .unwrap_or_else(|| t!("skill-conflict", name, count = skills.len()));
            report.add(
                finding(CONFLICT, message)
                    .detail(places.clone())
                    .detail(t!(
                        "skill-differs",
                        files = list(files.iter().map(lean_text::path))
                    ))
                    .advice(t!(
                        "skill-conflict-advice",
                        command = snapshot.command_on_inputs("skill-audit", &["--diff"])
                    )),
            );
        }
        for version in versions.iter().filter(|version| version.copies.len() > 1) {
            let count = version.copies.len();
            let message = shadowed
                .clone()
                .unwrap_or_else(|| t!("skill-duplicate", name, count));
            let choice = retire::choose(snapshot, &version.copies)?;
            let spare = list(
                version
                    .copies
                    .iter()
                    .filter(|skill| skill.dir != choice.kept.dir)
                    .map(|skill| place(snapshot, skill)),
            );
            let mut found = finding(DUPLICATE, message).detail(t!(
                "skill-can-go",
                spare,
                kept = place(snapshot, choice.kept)
            ));
            if choice.movable.len() + 1 == count {
                let fix = Remedy::Fix(snapshot.command("skill-audit", &["--apply"]));
                found.batch = (!loads).then(|| Batch {
                    headline: t!("skill-duplicates"),
                    entry: name.to_owned(),
                    remedies: vec![fix.clone()],
                });
                found = found.remedies([fix]);
            } else {
                found = found.advice(t!("skill-remove-by-hand"));
            }
            report.add(found);
        }
    }
    Ok(())
}
