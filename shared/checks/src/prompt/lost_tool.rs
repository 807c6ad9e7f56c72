//! A tool that was in the baseline, is still asked for, and is no longer offered.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::config::is_wiped;
use lean_analysis::prompt::{Pair, baseline_for, group_label, version_change};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::toolsets::current_name;
use lean_snapshot::{
    Cost, Inventory, Names, Need, Resolver, Snapshot, Source, TOOL_SEARCH_TOOLS, ToolGroup,
};
use lean_task::BaselinePart;
use lean_text::{list, t};
use std::collections::{BTreeMap, BTreeSet};

pub(super) const RULE: &str = "prompt/lost-tool";
pub const CHECK: Check =
    Check::new("prompt", &[RULE], judge).needs(&[Need::Measurement, Need::Baseline, Need::History]);

#[derive(Default)]
struct Loss {
    tools: Names,
    platforms: Names,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(measurement) = snapshot.measurement.get()? else {
        return Ok(());
    };
    let today = &measurement.figures;
    // Only a live Hermes has a config to say what is wanted.
    if today.source != Source::Hermes {
        return Ok(());
    }
    let Some(baseline) = baseline_for(snapshot, today) else {
        return Ok(());
    };
    let earlier = &baseline.figures;
    let resolver = input.resolver()?;
    let mut losses = BTreeMap::<ToolGroup, Loss>::new();
    for pair in Pair::all(earlier, today) {
        for tool in lost_tools(pair, resolver) {
            let loss = losses.entry(earlier.group(tool)).or_default();
            loss.tools.insert(tool.clone());
            loss.platforms.insert(pair.platform.to_owned());
        }
    }
    for (group, Loss { tools, platforms }) in losses {
        let message = t!(
            "lost-tool",
            name = group_label(&group),
            tools = list(&tools)
        );
        let mut finding = Finding::new(RULE, Severity::Warning, group.name(), message)
            .detail(t!("lost-tool-where", platforms = list(platforms)))
            .detail(version_change(earlier, today).unwrap_or(likely_cause(snapshot)?))
            .keep(input.offer_baseline(BaselinePart::Prompt))
            .members(&tools)
            .weight(tools.len() as u64);
        if is_wiped(snapshot)? {
            finding = finding.symptom_of(Cause::Config);
        }
        verdict.add(finding);
    }
    Ok(())
}

fn likely_cause(snapshot: &Snapshot) -> Result<String> {
    let mut gone = Names::new();
    if let Some(accepted) = &snapshot.baseline.get()?.inventory {
        gone = &accepted.variables - &Inventory::variables_of(&snapshot.variables.get()?.file);
    }
    Ok(if gone.is_empty() {
        t!("lost-tool-cause")
    } else {
        t!("lost-tool-key", names = list(gone))
    })
}

fn current_names(cost: &Cost) -> BTreeSet<&str> {
    cost.offered().map(|tool| current_name(tool)).collect()
}

fn lost_tools<'a>(pair: Pair<'a>, resolver: Resolver) -> Vec<&'a String> {
    let had = current_names(pair.before);
    let offered = current_names(pair.now);
    // A toolset with a new tool has changed its shape, as the browser's does with another backend.
    // It has lost no key.
    let mut reshaped = Names::new();
    for tool in pair.now.offered() {
        if !had.contains(current_name(tool))
            && let ToolGroup::Toolset(name) = pair.today.group(tool)
        {
            reshaped.insert(name);
        }
    }
    let wanted = resolver.tools(pair.platform);
    let mut lost = Vec::new();
    for tool in pair.before.offered() {
        if offered.contains(current_name(tool)) || TOOL_SEARCH_TOOLS.contains(&tool.as_str()) {
            continue;
        }
        let group = pair.earlier.group(tool);
        let is_replaced =
            reshaped.contains(resolver.catalog.owner(tool).unwrap_or(&group.to_string()));
        let is_unmeasured = pair.now.unmeasured.contains(group.name());
        if !is_replaced && !is_unmeasured && is_wanted(resolver, &wanted, &group, tool, &offered) {
            lost.push(tool);
        }
    }
    lost
}

/// `wanted` is what the config asks for, where the name of a server or a plugin stands for its
/// tools.
fn is_wanted(
    resolver: Resolver,
    wanted: &Names,
    group: &ToolGroup,
    tool: &str,
    offered: &BTreeSet<&str>,
) -> bool {
    let spelled = group.to_string();
    if let Some(name) = group.server()
        && let Some(server) = resolver.settings.server(name)
    {
        // The prefix of MCP tools changed between releases.
        let own_name = server.own_name(tool);
        let is_renamed = own_name.is_some()
            && offered
                .iter()
                .any(|other| server.own_name(other) == own_name);
        return wanted.contains(&spelled) && server.offers(tool) && !is_renamed;
    }
    let is_of_wanted_plugin =
        wanted.contains(&spelled) && resolver.catalog.tools(&spelled).is_empty();
    is_of_wanted_plugin
        || wanted
            .iter()
            .any(|name| current_name(name) == current_name(tool))
}
