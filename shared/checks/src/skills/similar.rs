//! Different names, nearly the same text. An agent that keeps writing one skill anew is not finding the last one.

use super::resemblance::clusters;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::Names;
use lean_home::skills::Skill;
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};

const RULE: &str = "skills/similar";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[RULE],
    run,
};

fn alike<'a>(skills: impl Iterator<Item = &'a Skill>) -> Vec<Names> {
    let (names, texts): (Vec<_>, Vec<_>) = skills
        .map(|skill| (&skill.name, skill.body.as_str()))
        .unzip();
    let named = clusters(&texts).into_iter().map(|cluster| {
        cluster
            .iter()
            .map(|index| names[*index].clone())
            .collect::<Names>()
    });
    named.filter(|names| names.len() > 1).collect()
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let (skills, records) = (&snapshot.skills()?.skills, snapshot.skill_records()?);
    let finding = |severity, names: &Names, message| {
        let subject = names.first().cloned().unwrap_or_default();
        Finding::new(RULE, severity, subject, message)
            .advice(t!("skill-merge-advice"))
            .weight(names.len() as u64)
    };
    let mut rewritten = alike(
        skills
            .iter()
            .filter(|skill| records.of(skill).is_some_and(|record| record.by_agent)),
    );
    rewritten.retain(|names| names.len() >= 3);
    for names in &rewritten {
        report.add(finding(
            Severity::Warning,
            names,
            t!("skills-rewritten", count = names.len(), names = list(names)),
        ));
    }
    if snapshot.wants_notes(&[RULE]) {
        let is_stock = |names: &Names| names.iter().all(|name| records.bundled.contains_key(name));
        for names in alike(skills.iter())
            .iter()
            .filter(|names| !is_stock(names) && !rewritten.contains(names))
        {
            report.add(finding(
                Severity::Note,
                names,
                t!("skills-similar", names = list(names)),
            ));
        }
    }
    Ok(())
}
