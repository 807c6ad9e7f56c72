//! Tools that are described in every request and never called.

use super::uses::Uses;
use crate::Input;
use crate::prompt::baseline_for;
use anyhow::Result;
use lean_snapshot::{Cost, Figures, Names, Need, Settings, Snapshot, Source, ToolGroup};
use std::collections::BTreeSet;

pub const RULE: &str = "toolsets/idle";

/// Below this, a warning costs its reader more than the tools do.
const WORTH_A_WARNING: u64 = 500;

#[derive(Clone, Debug)]
pub struct Idle {
    pub group: ToolGroup,
    /// Per request, on the platform that has most of it.
    pub bytes: u64,
    /// The tools that are never called.
    pub tools: Names,
    /// The server has other tools, which are used.
    pub is_partial: bool,
    /// There is enough history to be sure.
    pub is_certain: bool,
}

impl Idle {
    /// It is a warning, which the user has not accepted.
    pub fn is_reported(&self, input: Input) -> bool {
        self.is_certain && !input.accepts(RULE, self.group.name())
    }
}

/// A saved request has no history to go with it.
fn figures_of_a_home(snapshot: &Snapshot) -> Result<Option<&Figures>> {
    let figures = snapshot
        .measurement
        .get()?
        .as_ref()
        .map(|found| &found.figures);
    Ok(figures.filter(|figures| figures.source != Source::Request))
}

/// What [`find`] needs beyond the measurement.
pub fn needs(input: &Input) -> Result<Vec<Need>> {
    match figures_of_a_home(input.snapshot)? {
        Some(_) => Ok(vec![Need::Reliance, Need::Baseline]),
        None => Ok(Vec::new()),
    }
}

/// The heaviest first. What the request does not even list costs nothing, and is not idle.
pub fn find(input: Input) -> Result<Vec<Idle>> {
    let snapshot = input.snapshot;
    let Some(figures) = figures_of_a_home(snapshot)? else {
        return Ok(Vec::new());
    };
    let uses = Uses::new(input)?;
    let relied_on = uses.relied_on()?;
    let has_long_history = input.has_long_history()?;
    let weights: Vec<_> = figures.platforms.values().map(Cost::tool_weights).collect();
    let groups: BTreeSet<_> = figures
        .tools
        .values()
        .filter_map(|tool| tool.toolset.as_ref())
        .collect();
    let mut found = Vec::new();
    for group in groups {
        if uses.is_needed(group.name(), &relied_on)? {
            continue;
        }
        let called = uses.called_tools(group.name());
        let tools = uncalled_tools(figures, snapshot.settings.get()?, group, &called);
        let mut bytes = 0;
        for on_platform in &weights {
            bytes = bytes.max(tools.iter().filter_map(|tool| on_platform.get(tool)).sum());
        }
        if bytes == 0 {
            continue;
        }
        let is_partial = figures.tools_of(group).count() > tools.len();
        // An empty `tools.include` would mean every tool, so a server needs one that is used and
        // still there.
        let can_be_trimmed = called.is_empty() || is_partial;
        let is_certain = has_long_history
            && !is_new(snapshot, figures, group)
            && bytes >= WORTH_A_WARNING
            && can_be_trimmed;
        found.push(Idle {
            group: group.clone(),
            bytes,
            tools,
            is_partial,
            is_certain,
        });
    }
    found.sort_by_key(|idle| std::cmp::Reverse(idle.bytes));
    Ok(found)
}

/// A server's tools can be switched off one by one. A toolset is idle only as a whole.
fn uncalled_tools(
    figures: &Figures,
    settings: &Settings,
    group: &ToolGroup,
    called: &[&String],
) -> Names {
    let server = group.server().and_then(|name| settings.server(name));
    let mut tools = Names::new();
    for tool in figures.tools_of(group) {
        let is_called = match &server {
            Some(server) => called
                .iter()
                .any(|used| server.own_name(used) == server.own_name(tool)),
            None => !called.is_empty(),
        };
        if !is_called {
            tools.insert(tool.clone());
        }
    }
    tools
}

/// The baseline shows that it was not there a short while ago, so it has had no time to be used.
fn is_new(snapshot: &Snapshot, figures: &Figures, group: &ToolGroup) -> bool {
    let Some(baseline) = baseline_for(snapshot, figures) else {
        return false;
    };
    let absent_on = if !baseline.figures.has_group(group) {
        baseline.taken.date_naive()
    } else if let Some(day) = baseline.absent_on.get(group) {
        *day
    } else {
        return false;
    };
    (snapshot.now.date_naive() - absent_on).num_days() < snapshot.policy.idle.min_days.into()
}
