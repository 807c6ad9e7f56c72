//! A skill that is installed and never offered, by accident. One for another system, or behind a condition, is by design.

use super::modified::is_unedited;
use super::{cause, place};
use crate::config::near_miss;
use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_home::skills::{Hidden, Skill, Viewer};
use lean_home::toolsets::Resolver;
use lean_report::{Finding, Report, Severity};
use lean_text::t;

const RULE: &str = "skills/hidden";
pub const CHECK: Check = Check {
    family: "skills",
    rules: &[RULE],
    run,
};

const SYSTEMS: [&str; 10] = [
    "linux", "macos", "darwin", "windows", "win32", "freebsd", "openbsd", "android", "termux",
    "ios",
];

struct Accident {
    why: String,
    advice: String,
    is_certain: bool,
}

fn certain(why: String, advice: String) -> Option<Accident> {
    Some(Accident {
        why,
        advice,
        is_certain: true,
    })
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let resolver = snapshot.resolver()?;
    let viewer = Viewer::new(resolver.settings, "", None);
    for skill in &snapshot.skills()?.skills {
        let accident = match viewer.hides(skill) {
            Some(Hidden::OtherSystem) if !viewer.disabled.contains(&skill.name) => {
                wrong_system(skill)
            }
            Some(_) => None,
            None if !skill.is_utf8 => certain(t!("hidden-encoding"), t!("not-utf8")),
            None => impossible_condition(snapshot, resolver, skill),
        };
        if let Some(Accident {
            why,
            advice,
            is_certain,
        }) = accident
        {
            let severity =
                Severity::warning_if(is_certain && !is_unedited(snapshot, skill).unwrap_or(false));
            let finding = Finding::new(
                RULE,
                severity,
                &skill.name,
                t!("skill-hidden", name = &skill.name, why),
            );
            let advice = format!("{}/SKILL.md: {advice}", place(snapshot, skill));
            report.add(
                finding
                    .advice(advice)
                    .cause(cause(&skill.name))
                    .at(&skill.dir.join("SKILL.md"), 1),
            );
        }
    }
    Ok(())
}

fn wrong_system(skill: &Skill) -> Option<Accident> {
    let platforms = skill.conditions.platforms.join(", ");
    let named: Vec<_> = platforms
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| SYSTEMS.contains(word))
        .collect();
    match named.contains(&std::env::consts::OS) {
        true if skill.has_invalid_yaml => {
            certain(t!("hidden-invalid-yaml"), t!("hidden-invalid-yaml-advice"))
        }
        false if !named.is_empty() => None,
        _ => certain(
            t!("hidden-platforms", platforms = &platforms),
            t!("hidden-platforms-advice"),
        ),
    }
}

fn impossible_condition(
    snapshot: &Snapshot,
    resolver: Resolver,
    skill: &Skill,
) -> Option<Accident> {
    let (conditions, catalog) = (&skill.conditions, resolver.catalog);
    match &conditions.malformed {
        Some((key, None)) => {
            return certain(
                t!("hidden-breaks-index", key = *key),
                t!("hidden-list-advice", key = *key, value = ""),
            );
        }
        Some((key, Some(value))) if key.starts_with("requires") && !value.is_empty() => {
            return certain(
                t!("hidden-not-a-list", key = *key),
                t!("hidden-list-advice", key = *key, value),
            );
        }
        _ => {}
    }
    let registered = || {
        snapshot
            .measured()
            .into_iter()
            .flat_map(|found| &found.facts.owners)
    };
    // Hermes compares with the toolset that owns each tool, so a bundle or a server's bare name never matches.
    let is_toolset = |name: &str| {
        catalog.knows(name) && !catalog.is_group(name)
            || registered().any(|(_, toolset)| toolset == name)
    };
    let is_tool =
        |name: &str| catalog.owner(name).is_some() || registered().any(|(tool, _)| tool == name);
    let toolset = conditions
        .requires_toolsets
        .iter()
        .find(|name| !name.starts_with("mcp-") && !is_toolset(name));
    let tool = conditions
        .requires_tools
        .iter()
        .find(|name| !name.starts_with("mcp_") && !is_tool(name));
    let name = toolset.or(tool)?;
    let meant = match toolset {
        Some(_) if resolver.settings.server(name).is_some() => Some(format!("mcp-{name}")),
        Some(_) => near_miss(name, catalog.configurable.iter().map(String::as_str))
            .or(catalog.owner(name))
            .map(str::to_owned),
        None => near_miss(
            name,
            catalog.toolsets.values().flatten().map(String::as_str),
        )
        .map(str::to_owned),
    };
    // Any other name may be that of a plugin which is not installed, and that is what a condition is for.
    let is_certain = meant.is_some() || catalog.knows(name);
    let advice = meant.map_or_else(|| t!("remove-entry"), |meant| t!("did-you-mean", meant));
    let why = if toolset.is_some() {
        t!("hidden-no-toolset", name)
    } else {
        t!("hidden-no-tool", name)
    };
    Some(Accident {
        why,
        advice,
        is_certain,
    })
}
