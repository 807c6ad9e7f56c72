//! A tool that was in the baseline, is still asked for, and is no longer offered.

use super::growth::version_change;
use super::{accept_command, comparable, group_label, plain_name};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::Names;
use lean_home::toolsets::{Resolver, current_name};
use lean_prompt::{BRIDGE, Source};
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};
use std::collections::BTreeMap;

const RULE: &str = "prompt/lost-tool";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    // Only a live Hermes has a config to say what is wanted.
    let Some(today) = snapshot
        .measurement()?
        .map(|found| &found.figures)
        .filter(|today| today.source == Source::Hermes)
    else {
        return Ok(());
    };
    let Some(earlier) = comparable(snapshot, today).map(|baseline| &baseline.figures) else {
        return Ok(());
    };
    let resolver = snapshot.resolver()?;
    let mut lost = BTreeMap::<&str, (Names, Names)>::new();
    for (platform, now) in &today.platforms {
        let Some(before) = earlier.platforms.get(platform) else {
            continue;
        };
        let offered: Vec<_> = now.offered().map(|tool| current_name(tool)).collect();
        let wanted = resolver.tools(platform);
        // Such a toolset has changed its shape, as the browser's does with another backend. It has lost no key.
        let had: Vec<_> = before.offered().map(|tool| current_name(tool)).collect();
        let new_tools = now
            .offered()
            .filter(|tool| !had.contains(&current_name(tool)) && today.server(tool).is_none());
        let reshaped: Vec<_> = new_tools.map(|tool| today.group(tool)).collect();
        for tool in before.offered().filter(|tool| {
            !offered.contains(&current_name(tool)) && !BRIDGE.contains(&tool.as_str())
        }) {
            let group = earlier.group(tool);
            let is_replaced = reshaped.contains(&resolver.catalog.owner(tool).unwrap_or(group));
            if !is_replaced
                && !now.unmeasured.contains(plain_name(group))
                && is_wanted(resolver, &wanted, group, tool, &offered)
            {
                let (tools, platforms) = lost.entry(group).or_default();
                tools.insert(tool.clone());
                platforms.insert(platform.clone());
            }
        }
    }
    for (group, (tools, platforms)) in lost {
        let message = t!("lost-tool", name = group_label(group), tools = list(&tools));
        let finding = Finding::new(RULE, Severity::Warning, plain_name(group), message)
            .weight(tools.len() as u64);
        let finding = if crate::config::emptied::is_emptied(snapshot) {
            finding.symptom_of("config".to_owned())
        } else {
            finding
        };
        let cause = version_change(earlier, today).unwrap_or_else(|| t!("lost-tool-cause"));
        report.add(
            finding
                .details([t!("lost-tool-where", platforms = list(platforms)), cause])
                .keep(accept_command(snapshot)),
        );
    }
    Ok(())
}

fn is_wanted(
    resolver: Resolver,
    wanted: &Names,
    group: &str,
    tool: &str,
    offered: &[&str],
) -> bool {
    if let Some(server) = group
        .strip_prefix("mcp-")
        .and_then(|name| resolver.settings.server(name))
    {
        // The prefix of MCP tools changed between releases.
        let renamed = offered.iter().any(|other| {
            server
                .own_name(other)
                .is_some_and(|own| server.own_name(tool) == Some(own))
        });
        return wanted.contains(group) && server.offers(tool) && !renamed;
    }
    wanted.iter().any(|name| {
        name == group && resolver.catalog.tools(group).is_empty()
            || current_name(name) == current_name(tool)
    })
}
