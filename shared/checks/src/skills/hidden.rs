//! A skill that is installed and never offered, by accident. One for another system, or behind a
//! condition, is by design.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::{place, viewer};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::spelling::near_miss;
use lean_snapshot::{Edits, Hidden, Host, Malformed, Need, Resolver, Skill, Snapshot, ToolGroup};
use lean_text::{series, t};
use std::collections::BTreeMap;

const RULE: &str = "skills/hidden";
pub const CHECK: Check = Check::new("skills", &[RULE], judge)
    .needs(&[Need::Skills, Need::SkillRecords, Need::Measurement])
    .more_needs(more_needs)
    .under_each_dialect();

const SYSTEMS: [&str; 10] = [
    "linux", "macos", "darwin", "windows", "win32", "freebsd", "openbsd", "android", "termux",
    "ios",
];

struct Accident {
    why: String,
    advice: String,
    is_certain: bool,
}

impl Accident {
    fn certain(why: String, advice: String) -> Self {
        Self {
            why,
            advice,
            is_certain: true,
        }
    }
}

/// A fault that Hermes itself ships is not the user's to mend.
fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let skills = &input.snapshot.skills.get()?.skills;
    let mut needs = Vec::new();
    for input in input.each_dialect() {
        for (index, accident) in accidents(input)? {
            if accident.is_certain && is_bundled(input.snapshot, &skills[index]) {
                needs.push(Need::EditsOf(index));
            }
        }
    }
    Ok(needs)
}

/// Other checks report records that cannot be read.
fn is_bundled(snapshot: &Snapshot, skill: &Skill) -> bool {
    snapshot
        .skill_records
        .if_readable()
        .is_some_and(|records| records.bundled_hash(skill).is_some())
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    for (index, accident) in accidents(input)? {
        let skill = &snapshot.skills.get()?.skills[index];
        let Accident {
            why,
            advice,
            is_certain,
        } = accident;
        let mut is_as_shipped = false;
        if is_certain && is_bundled(snapshot, skill) {
            match snapshot.edits_of[&index].get() {
                Ok(edits) => is_as_shipped = *edits != Edits::ByOwner,
                Err(cause) => verdict.gap("skills", cause.to_string()),
            }
        }
        let name = &skill.name;
        let finding = Finding::new(
            RULE,
            Severity::warning_if(is_certain && !is_as_shipped),
            name,
            t!("skill-hidden", name, why),
        )
        .advice(format!("{}/SKILL.md: {advice}", place(snapshot, skill)))
        .cause(Cause::Skill(name.clone()))
        .at(&skill.file(), 1);
        verdict.add(finding);
    }
    Ok(())
}

/// By each skill's place in the library.
fn accidents(input: Input) -> Result<BTreeMap<usize, Accident>> {
    let resolver = input.resolver()?;
    let viewer = viewer(input.snapshot, None)?;
    let unmeasured = BTreeMap::new();
    let registered = input
        .snapshot
        .measured()
        .map_or(&unmeasured, |found| &found.facts.owners);
    let mut found = BTreeMap::new();
    for (index, skill) in input.snapshot.skills.get()?.skills.iter().enumerate() {
        let accident = match viewer.hides(skill) {
            Some(Hidden::OtherSystem) if !viewer.disabled.contains(&skill.name) => {
                wrong_system(skill, viewer.host)
            }
            Some(_) => None,
            None if !skill.is_utf8 => {
                Some(Accident::certain(t!("hidden-encoding"), t!("not-utf8")))
            }
            None => malformed_condition(skill)
                .or(impossible_toolset(resolver, registered, skill))
                .or(impossible_tool(resolver, registered, skill)),
        };
        if let Some(accident) = accident {
            found.insert(index, accident);
        }
    }
    Ok(found)
}

fn wrong_system(skill: &Skill, host: Host) -> Option<Accident> {
    let platforms = series(&skill.conditions.platforms);
    let mut named: Vec<_> = platforms.split(|c: char| !c.is_alphanumeric()).collect();
    named.retain(|word| SYSTEMS.contains(word));
    let names_this_system = named.contains(&host.system);
    if names_this_system && skill.has_invalid_yaml {
        return Some(Accident::certain(
            t!("hidden-invalid-yaml"),
            t!("hidden-invalid-yaml-advice"),
        ));
    }
    if names_this_system || named.is_empty() {
        return Some(Accident::certain(
            t!("hidden-platforms", platforms),
            t!("hidden-platforms-advice"),
        ));
    }
    None
}

fn malformed_condition(skill: &Skill) -> Option<Accident> {
    let Malformed { key, text } = skill.conditions.malformed.clone()?;
    match text {
        None => Some(Accident::certain(
            t!("hidden-breaks-index", key),
            t!("hidden-list-advice", key, value = ""),
        )),
        Some(value) if key.starts_with("requires") && !value.is_empty() => Some(Accident::certain(
            t!("hidden-not-a-list", key),
            t!("hidden-list-advice", key, value),
        )),
        Some(_) => None,
    }
}

/// `registered` has the toolset of each tool that the agent has. Hermes compares with those, so a
/// bundle or a server's bare name never matches.
fn impossible_toolset(
    resolver: Resolver,
    registered: &BTreeMap<String, String>,
    skill: &Skill,
) -> Option<Accident> {
    let catalog = resolver.catalog;
    for name in &skill.conditions.requires_toolsets {
        let is_toolset = catalog.knows(name) && !catalog.is_group(name)
            || registered.values().any(|owner| owner == name);
        if is_toolset || ToolGroup::parse(name).server().is_some() {
            continue;
        }
        let meant = match resolver.settings.server(name) {
            Some(server) => Some(ToolGroup::Server(server.name).to_string()),
            None => near_miss(name, catalog.configurable.iter().map(String::as_str))
                .or(catalog.owner(name))
                .map(str::to_owned),
        };
        return Some(unknown_name(
            t!("hidden-no-toolset", name),
            meant.as_deref(),
            catalog.knows(name),
        ));
    }
    None
}

fn impossible_tool(
    resolver: Resolver,
    registered: &BTreeMap<String, String>,
    skill: &Skill,
) -> Option<Accident> {
    let catalog = resolver.catalog;
    for name in &skill.conditions.requires_tools {
        if name.starts_with("mcp_")
            || catalog.owner(name).is_some()
            || registered.contains_key(name)
        {
            continue;
        }
        let meant = near_miss(
            name,
            catalog.toolsets.values().flatten().map(String::as_str),
        );
        return Some(unknown_name(
            t!("hidden-no-tool", name),
            meant,
            catalog.knows(name),
        ));
    }
    None
}

/// A name that resembles nothing may be that of a plugin which is not installed, and that is what a
/// condition is for.
fn unknown_name(why: String, meant: Option<&str>, means_something_else: bool) -> Accident {
    match meant {
        Some(meant) => Accident::certain(why, t!("did-you-mean", meant)),
        None => Accident {
            why,
            advice: t!("remove-entry"),
            is_certain: means_something_else,
        },
    }
}
