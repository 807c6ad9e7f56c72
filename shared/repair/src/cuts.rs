//! What an edit of the config takes from each platform, so that it can be had back.

use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::gains::configured_platforms;
use lean_analysis::toolsets::sync::Lists;
use lean_snapshot::dialect::Kanban;
use lean_snapshot::toolsets::KANBAN;
use lean_snapshot::{Cut, Names, Resolver, Settings};

/// The toolsets and servers that the platform has, by its list or by a key for all platforms.
pub(crate) fn holdings(lists: Lists, platform: &str) -> Names {
    let tools = lists.resolver.tools(platform);
    let mut names = lists.effective(platform);
    names.insert(KANBAN.to_owned());
    names.retain(|name| !lists.resolver.tools_of(name).is_disjoint(&tools));
    names
}

/// The key by which it is off for all platforms, if it is.
pub(crate) fn common_switch(resolver: Resolver, group: &str) -> Option<String> {
    if let Some(server) = resolver.settings.server(group)
        && !server.is_enabled()
    {
        return Some(format!("mcp_servers.{group}.enabled"));
    }
    if resolver.disabled().iter().any(|name| name == group) {
        return Some("agent.disabled_toolsets".to_owned());
    }
    let is_closed = resolver.rules.kanban == Kanban::Global && !resolver.settings.opens_kanban();
    (group == KANBAN && is_closed).then(|| "toolsets".to_owned())
}

pub(crate) fn between(input: Input, before: &Settings, after: &Settings) -> Result<Vec<Cut>> {
    let before = Lists::of(input, before)?;
    let after = Lists::of(input, after)?;
    let mut cuts = Vec::new();
    let mut groups = before.resolver.settings.enabled_servers();
    for platform in configured_platforms(input, before.resolver.settings)? {
        for group in &holdings(before, &platform) - &holdings(after, &platform) {
            groups.insert(group.clone());
            let platform = platform.clone();
            cuts.push(Cut::FromPlatform { group, platform });
        }
    }
    for group in groups {
        if common_switch(before.resolver, &group).is_none()
            && common_switch(after.resolver, &group).is_some()
        {
            cuts.push(Cut::SwitchedOff { group });
        }
    }
    Ok(cuts)
}
