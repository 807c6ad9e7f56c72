//! One skill, copied into several profiles. It loads, but each copy is edited alone.

use super::copies::{DUPLICATE, versions};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::skills::{Library, Records, Scan, Skill};
use lean_report::{Batch, Finding, Remedy, Report, Severity};
use lean_text::{list, t};
use std::collections::BTreeMap;

pub const CHECK: Check = Check {
    family: "skills",
    rules: &[],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let profiles = snapshot.home.all_profiles()?;
    // The default profile speaks for all.
    if !snapshot.wants_notes(&[DUPLICATE]) || profiles.len() < 2 || profiles[0] != snapshot.home {
        return Ok(());
    }
    let library = Library::read(
        &profiles
            .iter()
            .map(|home| Scan::of(&home.join("skills")))
            .collect::<Vec<_>>(),
    );
    // Hermes itself gives each profile the bundled skills. A profile's own check reports unreadable records.
    let records: Vec<_> = library
        .roots
        .iter()
        .map(|root| Records::read(root).unwrap_or_default())
        .collect();
    let mut by_name = BTreeMap::<&str, Vec<&Skill>>::new();
    for skill in library
        .skills
        .iter()
        .filter(|skill| !records[skill.root].bundled.contains_key(&skill.name))
    {
        by_name.entry(&skill.name).or_default().push(skill);
    }
    for (name, mut skills) in by_name {
        skills.dedup_by_key(|skill| skill.root);
        skills.dedup_by_key(|skill| skill.dir.canonicalize().ok());
        let versions = if skills.len() > 1 {
            versions(&skills).unwrap_or_default()
        } else {
            Vec::new()
        };
        if let Some(version) = versions.iter().find(|version| version.copies.len() > 1) {
            let profiles = list(
                version
                    .copies
                    .iter()
                    .map(|skill| profiles[skill.root].profile()),
            );
            let remedies = vec![Remedy::Advice(t!("skill-share-advice"))];
            let note = Finding::new(
                DUPLICATE,
                Severity::Note,
                name,
                t!("skill-in-profiles", name, profiles),
            )
            .remedies(remedies.clone());
            report.add(Finding {
                batch: Some(Batch {
                    headline: t!("skills-in-profiles"),
                    entry: name.to_owned(),
                    remedies,
                }),
                ..note
            });
        }
    }
    Ok(())
}
