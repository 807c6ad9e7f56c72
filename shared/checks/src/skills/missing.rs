//! A cron job names a skill that cannot load. Hermes runs the job all the same, without it.

use super::cause;
use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_home::skills::{Hidden, Viewer};
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};
use std::collections::BTreeMap;

const RULE: &str = "skills/missing";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let mut wanted = BTreeMap::<&str, Vec<&str>>::new();
    for job in snapshot.jobs()?.iter().filter(|job| !job.no_agent) {
        job.skills
            .iter()
            .for_each(|skill| wanted.entry(skill).or_default().push(&job.name));
    }
    if wanted.is_empty() {
        return Ok(());
    }
    let (library, viewer) = (
        snapshot.skills()?,
        Viewer::new(snapshot.settings()?, "cron", None),
    );
    let mut ambiguous = library.namesakes();
    ambiguous.retain(|_, skills| library.winner(skills, snapshot.dialect().skills).is_none());
    let is_bundle = |name: &str| {
        ["yaml", "yml"].iter().any(|extension| {
            snapshot
                .home
                .join(format!("skill-bundles/{name}.{extension}"))
                .exists()
        })
    };
    for (name, jobs) in wanted {
        // A job may name a skill by its absolute path.
        let by_path = || {
            library
                .skills
                .iter()
                .find(|skill| skill.dir == std::path::Path::new("/").join(name))
        };
        let why = match library
            .named(name)
            .next()
            .or_else(by_path)
            .map(|skill| (skill.is_utf8, viewer.hides(skill)))
        {
            // `plugin:skill` is not in the folders.
            None if name.contains(':') || is_bundle(name) => continue,
            None if snapshot.skill_records()?.archived.contains(name) => {
                t!(
                    "missing-archived",
                    command = snapshot.hermes_command(&["curator", "restore", name])
                )
            }
            None => t!("missing-absent"),
            Some((_, Some(Hidden::Disabled))) => t!("missing-disabled"),
            Some((false, _) | (_, Some(Hidden::OtherSystem))) => t!("missing-unloadable"),
            Some(_) if ambiguous.contains_key(name) => t!("missing-unloadable"),
            Some(_) => continue,
        };
        let finding = Finding::new(
            RULE,
            Severity::Warning,
            name,
            t!("skill-missing", name, jobs = list(jobs)),
        );
        report.add(finding.advice(why).symptom_of(cause(name)));
    }
    Ok(())
}
