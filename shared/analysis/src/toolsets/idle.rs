//! Tools that are described in every request and never called.

use super::novelty::is_new;
use super::uses::Uses;
use crate::Input;
use anyhow::Result;
use lean_snapshot::toolsets::current_name;
use lean_snapshot::{Cost, Cut, Figures, Names, Need, Settings, Snapshot, Source, ToolGroup};
use std::collections::{BTreeMap, BTreeSet};

pub const RULE: &str = "toolsets/idle";

/// What judging idleness reads beyond the measurement.
pub const NEEDS: &[Need] = &[
    Need::Reliance,
    Need::Baseline,
    Need::Sightings,
    Need::Journal,
];

/// Below this, a warning costs its reader more than the tools do.
pub(super) const WORTH_A_WARNING: u64 = 500;

#[derive(Clone, Debug)]
pub struct Idle {
    pub group: ToolGroup,
    /// Per request, on the platform that has most of it.
    pub bytes: u64,
    pub bytes_by_platform: BTreeMap<String, u64>,
    /// The tools that are never called.
    pub tools: Names,
    /// The server has other tools, which stay.
    pub is_partial: bool,
    /// There is enough history to be sure.
    pub is_certain: bool,
    /// The user has chosen to defer it, and not to drop it.
    pub is_deferred: bool,
}

impl Idle {
    /// It is a warning, which the user has not accepted.
    pub fn is_reported(&self, input: Input) -> bool {
        self.is_certain && !self.is_deferred && !input.accepts(RULE, self.group.name())
    }
}

/// What the user has restored, and so is not to be cut again unasked.
pub struct WantedBack<'a> {
    cuts: BTreeSet<&'a Cut>,
}

impl<'a> WantedBack<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Result<Self> {
        let mut cuts = snapshot.journal.get()?.restored();
        // That job's own list keeps it.
        cuts.retain(|cut| !matches!(cut, Cut::FromJob { .. }));
        Ok(Self { cuts })
    }

    pub fn has(&self, group: &str, tool: &str) -> bool {
        self.cuts.iter().any(|cut| match cut.tool() {
            Some(restored) => current_name(restored) == current_name(tool),
            None => cut.group() == group,
        })
    }
}

/// A saved request has no history to go with it.
pub fn figures_of_a_home(snapshot: &Snapshot) -> Result<Option<&Figures>> {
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
        Some(_) => Ok(NEEDS.to_vec()),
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
    let wanted_back = WantedBack::of(snapshot)?;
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
        let mut kept = uses.called_tools(group.name());
        kept.extend(
            figures
                .tools_of(group)
                .filter(|tool| wanted_back.has(group.name(), tool)),
        );
        let mut tools = other_tools(figures, snapshot.settings.get()?, group, &kept);
        let settled = without_new(snapshot, figures, &tools)?;
        // A server that is never used goes whole, with whatever it has gained lately.
        if !kept.is_empty() && !settled.is_empty() {
            tools = settled.clone();
        }

        let mut bytes_by_platform = BTreeMap::new();
        for (platform, on_platform) in figures.platforms.keys().zip(&weights) {
            let bytes: u64 = tools.iter().filter_map(|tool| on_platform.get(tool)).sum();
            bytes_by_platform.insert(platform.clone(), bytes);
        }
        let bytes = bytes_by_platform.values().copied().max().unwrap_or(0);
        if bytes == 0 {
            continue;
        }
        let is_partial = figures.tools_of(group).count() > tools.len();
        // The tool that was called is gone, and another may have taken its place.
        let is_reshaped = !kept.is_empty() && !is_partial;
        found.push(Idle {
            group: group.clone(),
            bytes,
            bytes_by_platform,
            is_partial,
            is_certain: has_long_history
                && !settled.is_empty()
                && bytes >= WORTH_A_WARNING
                && !is_reshaped,
            is_deferred: is_deferred_by_choice(snapshot, figures, &tools)?,
            tools,
        });
    }
    found.sort_by_key(|idle| std::cmp::Reverse(idle.bytes));
    Ok(found)
}

/// A server's tools can be switched off one by one. A toolset is idle only as a whole.
fn other_tools(
    figures: &Figures,
    settings: &Settings,
    group: &ToolGroup,
    kept: &[&String],
) -> Names {
    let server = group.server().and_then(|name| settings.server(name));
    let mut tools = Names::new();
    for tool in figures.tools_of(group) {
        let is_kept = match &server {
            Some(server) => kept
                .iter()
                .any(|used| server.own_name(used) == server.own_name(tool)),
            None => !kept.is_empty(),
        };
        if !is_kept {
            tools.insert(tool.clone());
        }
    }
    tools
}

fn without_new(snapshot: &Snapshot, figures: &Figures, tools: &Names) -> Result<Names> {
    let mut settled = Names::new();
    for tool in tools {
        if !is_new(snapshot, figures, tool, None)? {
            settled.insert(tool.clone());
        }
    }
    Ok(settled)
}

/// A repair has deferred one of them, and it still is.
fn is_deferred_by_choice(snapshot: &Snapshot, figures: &Figures, tools: &Names) -> Result<bool> {
    for cut in snapshot.journal.get()?.standing_cuts() {
        if let Cut::Deferral { tool, .. } = cut
            && tools.contains(tool)
            && figures.defers(tool)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
