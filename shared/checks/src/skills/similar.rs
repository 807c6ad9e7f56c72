//! Different names, nearly the same text. An agent that keeps writing one skill anew is not finding
//! the last one.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::resemblance::clusters;
use lean_report::{Finding, Severity};
use lean_snapshot::{Names, Need, Skill};
use lean_text::{list, t};

const RULE: &str = "skills/similar";
pub const CHECK: Check =
    Check::new("skills", &[RULE], judge).needs(&[Need::Skills, Need::SkillRecords]);

/// This many alike, all by the agent, are a habit.
const REWRITTEN: usize = 3;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let all: Vec<&Skill> = input.snapshot.skills.get()?.skills.iter().collect();
    let records = input.snapshot.skill_records.get()?;
    let mut by_agent = all.clone();
    by_agent.retain(|skill| records.of(skill).is_some_and(|record| record.by_agent));
    let rewritten = alike(&by_agent, REWRITTEN);
    for names in &rewritten {
        verdict.add(finding(
            Severity::Warning,
            names,
            t!("skills-rewritten", count = names.len(), names = list(names)),
        ));
    }
    if !input.wants_notes(&[RULE]) {
        return Ok(());
    }
    for names in alike(&all, 2) {
        let is_stock = names.iter().all(|name| records.bundled.contains_key(name));
        if !is_stock && !rewritten.contains(&names) {
            verdict.add(finding(
                Severity::Note,
                &names,
                t!("skills-similar", names = list(&names)),
            ));
        }
    }
    Ok(())
}

/// The names of each cluster that has at least so many.
fn alike(skills: &[&Skill], at_least: usize) -> Vec<Names> {
    let texts: Vec<&str> = skills.iter().map(|skill| skill.body.as_str()).collect();
    let mut found = Vec::new();
    for cluster in clusters(&texts) {
        let names: Names = cluster
            .into_iter()
            .map(|index| skills[index].name.clone())
            .collect();
        if names.len() >= at_least {
            found.push(names);
        }
    }
    found
}

fn finding(severity: Severity, names: &Names, message: String) -> Finding {
    let subject = names.first().cloned().unwrap_or_default();
    Finding::new(RULE, severity, subject, message)
        .advice(t!("skill-merge-advice"))
        .weight(names.len() as u64)
}
