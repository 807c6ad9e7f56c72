//! A cron job names a skill that cannot load. Hermes runs the job all the same, without it.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::viewer;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Hidden, Names, Need};
use lean_text::{list, t};
use std::collections::BTreeMap;
use std::path::Path;

const RULE: &str = "skills/missing";
pub const CHECK: Check = Check::new("skills", &[RULE], judge)
    .needs(&[
        Need::Skills,
        Need::SkillRecords,
        Need::Jobs,
        Need::Measurement,
    ])
    .under_each_dialect();

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let mut jobs_by_skill = BTreeMap::<&str, Vec<&str>>::new();
    for job in input.snapshot.jobs.get()? {
        if !job.no_agent {
            for skill in &job.skills {
                jobs_by_skill.entry(skill).or_default().push(&job.name);
            }
        }
    }
    if jobs_by_skill.is_empty() {
        return Ok(());
    }
    let ambiguous = ambiguous_names(input)?;
    for (name, jobs) in jobs_by_skill {
        if let Some(why) = why_missing(input, name, &ambiguous)? {
            let finding = Finding::new(
                RULE,
                Severity::Warning,
                name,
                t!("skill-missing", name, jobs = list(jobs)),
            );
            verdict.add(
                finding
                    .advice(why)
                    .symptom_of(Cause::Skill(name.to_owned())),
            );
        }
    }
    Ok(())
}

fn ambiguous_names(input: Input) -> Result<Names> {
    let library = input.snapshot.skills.get()?;
    let mut names = Names::new();
    for (name, skills) in library.namesakes() {
        if library.winner(&skills, input.dialect().skills).is_none() {
            names.insert(name.to_owned());
        }
    }
    Ok(names)
}

fn why_missing(input: Input, name: &str, ambiguous: &Names) -> Result<Option<String>> {
    let library = input.snapshot.skills.get()?;
    // A job may name a skill by its absolute path.
    let path = Path::new("/").join(name);
    let by_path = library.skills.iter().filter(|skill| skill.dir == path);
    let Some(skill) = library.named(name).chain(by_path).next() else {
        return why_absent(input, name);
    };
    let hidden = viewer(input.snapshot, Some("cron"))?.hides(skill);
    if hidden == Some(Hidden::Disabled) {
        return Ok(Some(t!("missing-disabled")));
    }
    if !skill.is_utf8 || hidden == Some(Hidden::OtherSystem) || ambiguous.contains(name) {
        return Ok(Some(t!("missing-unloadable")));
    }
    Ok(None)
}

fn why_absent(input: Input, name: &str) -> Result<Option<String>> {
    let snapshot = input.snapshot;
    // `plugin:skill` is not in the folders.
    if name.contains(':') || snapshot.skill_bundles.get()?.contains(name) {
        return Ok(None);
    }
    if snapshot.skill_records.get()?.archived.contains(name) {
        let command = input.hermes_command(&["curator", "restore", name]);
        return Ok(Some(t!("missing-archived", command)));
    }
    Ok(Some(t!("missing-absent")))
}
