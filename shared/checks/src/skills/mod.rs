//! `skills/`: copies, skills that cannot load, and the size of the index.

mod across_profiles;
mod command_collision;
mod copies;
mod hidden;
mod missing;
pub(crate) mod modified;
mod picture;
mod resemblance;
mod retire;
mod similar;
mod tiers;

use crate::{Check, Draft, Snapshot};
use anyhow::Result;
use lean_home::Names;
use lean_home::skills::{Skill, Viewer};
use lean_report::Report;

pub const CHECKS: &[Check] = &[
    Check {
        family: "skills",
        rules: &[],
        run: unreadable,
    },
    copies::CHECK,
    missing::CHECK,
    hidden::CHECK,
    similar::CHECK,
    modified::CHECK,
    command_collision::CHECK,
    across_profiles::CHECK,
    tiers::CHECK,
    picture::CHECK,
];

fn unreadable(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    snapshot
        .skills()?
        .unreadable
        .iter()
        .for_each(|cause| report.gap("skills", cause));
    for scan in snapshot
        .skill_scans()?
        .iter()
        .filter(|scan| !snapshot.inputs.is_empty() && scan.skills.is_empty())
    {
        report.gap(
            "skills",
            lean_text::t!("no-skills", path = lean_text::path(&scan.root)),
        );
    }
    Ok(())
}

/// Whether it depends on the release of Hermes if some skill loads.
pub fn needs_dialect(snapshot: &Snapshot) -> Result<bool> {
    let library = snapshot.skills()?;
    let namesakes = library.namesakes();
    if namesakes.is_empty() {
        return Ok(false);
    }
    let all_rules = lean_home::dialect::all_skill_rules();
    Ok(namesakes.values().any(|skills| {
        all_rules
            .iter()
            .any(|rules| library.winner(skills, *rules).is_some())
    }))
}

/// What `skill-audit --apply` does.
pub fn repair(draft: &mut Draft, wake: &[String]) -> Result<()> {
    if wake.is_empty() {
        retire::plan(draft)?;
    }
    tiers::plan(draft, wake)
}

/// Conditions are judged by the tools that were measured, or else by those that the config asks for.
pub(crate) fn viewer(snapshot: &Snapshot, platform: &str) -> Result<Viewer> {
    let resolver = snapshot.resolver()?;
    let measured = snapshot
        .measured()
        .and_then(|found| Some((&found.facts.owners, found.figures.platforms.get(platform)?)));
    let present = match measured {
        Some((owners, cost)) => {
            let with_owner =
                |tool: &String| (tool.clone(), owners.get(tool).unwrap_or(tool).clone());
            cost.tool_bytes.keys().map(with_owner).unzip()
        }
        None => {
            let with_owner = |tool: String| {
                (
                    tool.clone(),
                    resolver.catalog.owner(&tool).map_or(tool, str::to_owned),
                )
            };
            resolver
                .tools(platform)
                .into_iter()
                .map(with_owner)
                .unzip::<_, _, Names, Names>()
        }
    };
    Ok(Viewer::new(
        resolver.settings,
        platform,
        snapshot.inputs.is_empty().then_some(present),
    ))
}

/// Where a skill is, as briefly as its owner can find it.
fn place(snapshot: &Snapshot, skill: &Skill) -> String {
    snapshot.home.relative(&skill.dir)
}

/// Joins a finding with the log lines and the jobs that suffer from the same skill.
pub(crate) fn cause(name: &str) -> String {
    format!("skill:{name}")
}
