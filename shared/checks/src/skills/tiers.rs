//! Skills that would change their tier, when the policy asks for tiers.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::index_bytes;
use lean_analysis::skills::tiers::{self, Moves, RULE};
use lean_report::{Finding, Severity};
use lean_snapshot::Need;
use lean_task::Task;
use lean_text::{list, size, t};

pub const CHECK: Check = Check::new("skills", &[RULE], judge).more_needs(more_needs);

fn is_wanted(input: &Input) -> bool {
    input.snapshot.policy.skills.tiers.is_some() && input.wants_notes(&[RULE])
}

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if is_wanted(input) {
        Ok(tiers::NEEDS.to_vec())
    } else {
        Ok(Vec::new())
    }
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if !is_wanted(&input) {
        return Ok(());
    }
    let ledger = tiers::current_ledger(input.snapshot)?;
    let Moves {
        to_archive,
        to_wake,
    } = tiers::moves(&tiers::assign(input, &ledger)?, &ledger);
    let skills = &input.snapshot.skills.get()?.skills;
    let apply = input.offer(Task::TidySkills, t!("fix-tiers"));
    if !to_archive.is_empty() {
        let bytes = size(index_bytes(
            skills
                .iter()
                .filter(|skill| to_archive.contains(&skill.name)),
        ));
        let message = t!(
            "skills-idle",
            count = to_archive.len(),
            bytes,
            names = list(&to_archive)
        );
        verdict.add(Finding::new(RULE, Severity::Note, "archive", message).fix(apply.clone()));
    }
    if !to_wake.is_empty() {
        verdict.add(
            Finding::new(
                RULE,
                Severity::Note,
                "wake",
                t!("skills-wanted", names = list(&to_wake)),
            )
            .fix(apply),
        );
    }
    // An exception for one skill matches as long as that skill is there.
    for skill in skills {
        if input.accepts(RULE, &skill.name) {
            verdict.add(Finding::new(
                RULE,
                Severity::Note,
                &skill.name,
                t!("skill-spared", name = &skill.name),
            ));
        }
    }
    Ok(())
}
