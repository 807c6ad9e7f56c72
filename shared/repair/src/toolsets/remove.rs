//! `--drop` and `--drop-idle`.

use super::narrow::{drop_everywhere, drop_on};
use super::require_in_use;
use crate::builder::PlanBuilder;
use crate::dialects::edit_as_asked;
use crate::plan::TakesEffect::AfterMcpReload;
use anyhow::{Context, Result, bail, ensure};
use lean_analysis::toolsets::idle::{self, Idle};
use lean_snapshot::dialect::Kanban;
use lean_snapshot::server::HELPERS;
use lean_snapshot::spelling::near_miss;
use lean_snapshot::toolsets::{KANBAN, plain_name};
use lean_text::{list, t};

#[derive(Clone, Debug)]
pub struct Removals {
    /// Toolsets and MCP servers, as the flags gave them.
    pub names: Vec<String>,
    /// Where those go from. With none, from all.
    pub platforms: Vec<String>,
    /// Also what is reported as idle.
    pub idle: bool,
}

pub(crate) fn remove(builder: &mut PlanBuilder, removals: &Removals) -> Result<()> {
    let Removals {
        names,
        platforms,
        idle,
    } = removals;
    let snapshot = builder.input.snapshot;
    require_in_use(snapshot, platforms)?;
    for name in &snapshot.settings.get()?.split_names(names) {
        edit_as_asked(builder, name, |builder| {
            remove_named(builder, name, platforms)
        })?;
    }
    if *idle {
        ensure!(
            platforms.is_empty() || !names.is_empty(),
            t!("idle-is-global")
        );
        remove_idle(builder)?;
    }
    Ok(())
}

fn remove_named(builder: &mut PlanBuilder, name: &str, platforms: &[String]) -> Result<()> {
    // A server's own name may begin as Hermes's prefix does.
    let name = if builder.settings.server(name).is_some() {
        name
    } else {
        plain_name(name)
    };
    require_removable(builder, name)?;
    if platforms.is_empty() {
        return drop_everywhere(builder, name);
    }
    ensure!(
        name != KANBAN || builder.input.dialect().lists.kanban == Kanban::Listed,
        t!("kanban-is-global")
    );
    for platform in platforms {
        if builder.lists()?.effective(platform).contains(name) {
            drop_on(builder, platform, name)?;
        }
    }
    Ok(())
}

fn require_removable(builder: &PlanBuilder, name: &str) -> Result<()> {
    let catalog = &builder.input.dialect().catalog;
    if builder.settings.server(name).is_some() || catalog.knows(name) && !catalog.is_group(name) {
        return Ok(());
    }
    let servers = builder.settings.enabled_servers();
    let known = catalog
        .configurable
        .iter()
        .chain(&servers)
        .map(String::as_str);
    let hint = match near_miss(name, known).or(catalog.owner(name)) {
        Some(meant) => t!("did-you-mean", meant),
        None => t!("servers-are", names = list(&servers)),
    };
    bail!(t!("cannot-drop", name, hint))
}

fn remove_idle(builder: &mut PlanBuilder) -> Result<()> {
    let input = builder.input;
    ensure!(
        input.snapshot.measurement.get()?.is_some(),
        t!("agent-none")
    );
    for idle in idle::find(input)? {
        let name = idle.group.name();
        if !idle.is_reported(input) {
            continue;
        }
        if idle.is_partial {
            edit_as_asked(builder, name, |builder| trim_server(builder, &idle))?;
        } else {
            edit_as_asked(builder, name, |builder| drop_everywhere(builder, name))?;
        }
    }
    Ok(())
}

/// Leaves a used MCP server only the tools that are used.
fn trim_server(builder: &mut PlanBuilder, idle: &Idle) -> Result<()> {
    let snapshot = builder.input.snapshot;
    let name = idle.group.name();
    let is_down = || t!("unmeasured-down", name);
    let server = snapshot
        .settings
        .get()?
        .server(name)
        .with_context(is_down)?;
    let measured = snapshot.measured().with_context(is_down)?;
    let own_names = measured.facts.servers.get(name).with_context(is_down)?;

    let used: Vec<_> = measured
        .figures
        .tools_of(&idle.group)
        .filter(|tool| !idle.tools.contains(*tool))
        .collect();
    let is_used = |own: &str| used.iter().any(|tool| server.is_tool(tool, own));
    let included: Vec<_> = own_names
        .iter()
        .filter(|own| is_used(own))
        .cloned()
        .collect();
    if included.is_empty() {
        // Only Hermes's helpers are used, and an empty `include` would mean every tool.
        builder.add_to_list(
            &["mcp_servers", name, "tools", "exclude"],
            &Vec::from_iter(own_names.clone()),
            AfterMcpReload,
        )?;
    } else {
        builder.change_list(
            &["mcp_servers", name, "tools", "include"],
            is_used,
            &included,
            AfterMcpReload,
        )?;
    }
    for helpers in HELPERS {
        let are_idle = helpers
            .tools
            .iter()
            .all(|own| idle.tools.iter().any(|tool| server.is_tool(tool, own)));
        if are_idle {
            builder.set(
                &["mcp_servers", name, "tools", helpers.switch],
                false,
                AfterMcpReload,
            )?;
        }
    }
    Ok(())
}
