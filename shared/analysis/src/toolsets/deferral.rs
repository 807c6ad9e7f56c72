//! Putting tools behind tool search, where they cost a line each and stay in reach.

use super::idle;
use super::novelty::is_new;
use super::uses::Uses;
use crate::Input;
use anyhow::{Context, Result, ensure};
use lean_snapshot::toolsets::current_name;
use lean_snapshot::{Figures, Names, Need, Settings, Snapshot, TOOL_SEARCH_TOOLS};
use lean_text::t;

pub const ENABLED: [&str; 3] = ["tools", "tool_search", "enabled"];
pub const DEFER: [&str; 3] = ["tools", "tool_search", "defer"];

/// A model that has to look for `clarify` stops asking. Without `skill_view` in sight, Hermes
/// leaves out the index of skills.
const ALWAYS_IN_SIGHT: [&str; 2] = ["clarify", "skill_view"];

#[derive(Clone, Copy, Debug)]
pub enum Way<'a> {
    /// Any tool, by its name in `defer`.
    List { defaults: &'a Names },
    /// All MCP tools at once, by `enabled`.
    Switch,
}

/// What [`candidates`] reads beyond what idleness does.
pub const NEEDS: &[Need] = &[Need::Skills];

/// Fails with the reason why nothing can be deferred.
pub fn way<'a>(input: Input<'a>) -> Result<Way<'a>> {
    let levers = input.dialect().levers.as_ref();
    let levers = levers.with_context(|| t!("deferral-unknown"))?;
    ensure!(
        !is_switched_off(input.snapshot.settings.get()?),
        t!("deferral-off")
    );
    Ok(match &levers.deferred_by_default {
        Some(defaults) => Way::List { defaults },
        None => Way::Switch,
    })
}

fn is_switched_off(settings: &Settings) -> bool {
    let section = settings.at(&ENABLED[..2]);
    section.switch() == Some(false) || settings.at(&ENABLED).switch() == Some(false)
}

/// The tools that were never called, and that this way takes out of the requests.
pub fn candidates(input: Input, figures: &Figures, way: Way) -> Result<Names> {
    let snapshot = input.snapshot;
    let uses = Uses::new(input)?;
    let relied_on = uses.relied_on()?;
    let wanted_back = idle::WantedBack::of(snapshot)?;
    let mut tools = Names::new();
    for tool in described(figures) {
        let Some(group) = figures.known_group(tool) else {
            continue;
        };
        let is_within_reach = matches!(way, Way::List { .. }) || group.server().is_some();
        if !is_within_reach || ALWAYS_IN_SIGHT.contains(&tool.as_str()) {
            continue;
        }
        let name = group.name();
        if wanted_back.has(name, tool) || input.accepts(idle::RULE, name) {
            match way {
                Way::List { .. } => continue,
                // The switch would take it along.
                Way::Switch => return Ok(Names::new()),
            }
        }
        let is_called = snapshot.usage.get()?.tools.contains_key(current_name(tool));
        // What something depends on keeps at least one tool in sight.
        let is_needed = uses.called_tools(name).is_empty() && uses.is_needed(name, &relied_on)?;
        if !is_called && !is_needed && !is_new(snapshot, figures, tool, None)? {
            tools.insert(tool.clone());
        }
    }
    if let Way::List { .. } = way {
        spare_what_skills_require(snapshot, figures, &mut tools)?;
    }
    Ok(tools)
}

/// The tools whose schema is in some request.
fn described(figures: &Figures) -> impl Iterator<Item = &String> {
    figures.tools.keys().filter(|tool| {
        let mut costs = figures.platforms.values();
        !TOOL_SEARCH_TOOLS.contains(&tool.as_str())
            && costs.any(|cost| cost.tool_bytes.contains_key(*tool))
    })
}

/// Hermes lists a skill only while the tools that it requires are in sight.
fn spare_what_skills_require(
    snapshot: &Snapshot,
    figures: &Figures,
    tools: &mut Names,
) -> Result<()> {
    for skill in &snapshot.skills.get()?.skills {
        if !figures.skills.contains_key(&skill.name) {
            continue;
        }
        for required in &skill.conditions.requires_tools {
            tools.retain(|tool| current_name(tool) != current_name(required));
        }
        for toolset in &skill.conditions.requires_toolsets {
            let in_sight = described(figures).filter(|tool| figures.group(tool).name() == toolset);
            let in_sight: Vec<&String> = in_sight.collect();
            if let Some(first) = in_sight.first()
                && in_sight.iter().all(|tool| tools.contains(*tool))
            {
                tools.remove(*first);
            }
        }
    }
    Ok(())
}
