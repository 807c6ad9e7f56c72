//! One skill, copied into several profiles. It loads, but each copy is edited alone.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::copies::DUPLICATE_RULE as RULE;
use lean_report::{Finding, Severity};
use lean_snapshot::{Need, ProfileCopy};
use lean_text::{list, t};

pub const CHECK: Check = Check::new("skills", &[RULE], judge).more_needs(more_needs);

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if input.wants_notes(&[RULE]) {
        Ok(vec![Need::ProfileCopies])
    } else {
        Ok(Vec::new())
    }
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if !input.wants_notes(&[RULE]) {
        return Ok(());
    }
    for (name, copies) in input.snapshot.profile_copies.get()? {
        let Some(profiles) = profiles_with_one_version(copies) else {
            continue;
        };
        let message = t!("skill-in-profiles", name, profiles = list(profiles));
        let note =
            Finding::new(RULE, Severity::Note, name, message).advice(t!("skill-share-advice"));
        verdict.add(note.batched(t!("skills-in-profiles"), name.clone()));
    }
    Ok(())
}

/// The first two or more whose copies are the same.
fn profiles_with_one_version(copies: &[ProfileCopy]) -> Option<Vec<&String>> {
    for copy in copies {
        let same = copies.iter().filter(|other| other.digests == copy.digests);
        let profiles: Vec<_> = same.map(|other| &other.profile).collect();
        if profiles.len() > 1 {
            return Some(profiles);
        }
    }
    None
}
