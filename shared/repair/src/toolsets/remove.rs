//! `--drop` and `--drop-idle`.

use super::narrow::{drop_everywhere, drop_on};
use super::require_in_use;
use crate::builder::PlanBuilder;
use crate::dialects::edit_as_asked;
use crate::plan::TakesEffect::AfterMcpReload;
use anyhow::{Context, Result, bail, ensure};
use lean_analysis::toolsets::idle::{self, Idle};
use lean_analysis::toolsets::idle_on_platform;
use lean_snapshot::dialect::Kanban;
use lean_snapshot::server::HELPERS;
use lean_snapshot::spelling::near_miss;
use lean_snapshot::toolsets::{KANBAN, plain_name};
use lean_snapshot::{Cut, Figures, Names};
use lean_task::Removals;
use lean_text::{list, t};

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
        let figures = idle::figures_of_a_home(snapshot)?.with_context(|| t!("agent-none"))?;
        if platforms.is_empty() {
            remove_idle(builder)?;
        }
        for platform in platforms {
            remove_idle_on(builder, figures, platform)?;
        }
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

fn remove_idle_on(builder: &mut PlanBuilder, figures: &Figures, platform: &str) -> Result<()> {
    let input = builder.input;
    if !idle_on_platform::has_long_history(input.snapshot, platform)? {
        builder.plan.left.push(t!("too-little-history", platform));
        return Ok(());
    }
    for name in idle_on_platform::find(input, figures, platform)?.keys() {
        edit_as_asked(builder, name, |builder| drop_on(builder, platform, name))?;
    }
    Ok(())
}

/// Switches off the idle tools of a used MCP server. It writes `exclude`, which is the list that
/// `hermes tools enable` edits, unless the user's own `include` overrides that.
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

    let wire_name = |own: &str| idle.tools.iter().find(|tool| server.is_tool(tool, own));
    let mut removed = own_names.clone();
    removed.retain(|own| wire_name(own).is_some());
    let key = |last| ["mcp_servers", name, "tools", last];
    let included = Names::from_iter(server.entry.get("tools").get("include").one_or_many());
    let mut kept = own_names - &removed;
    kept.retain(|own| {
        measured
            .figures
            .tools_of(&idle.group)
            .any(|tool| server.is_tool(tool, own))
    });
    // An empty `include` would mean every tool.
    if !included.is_empty() && kept.is_empty() {
        builder.plan.left.push(t!("left-included", name));
        return Ok(());
    } else if !included.is_empty() {
        let stays = |own: &str| kept.contains(own);
        builder.change_list(
            &key("include"),
            stays,
            &Vec::from_iter(kept.clone()),
            AfterMcpReload,
        )?;
    } else if !removed.is_empty() {
        builder.add_to_list(
            &key("exclude"),
            &Vec::from_iter(removed.clone()),
            AfterMcpReload,
        )?;
    }
    for helpers in HELPERS {
        if helpers.tools.iter().all(|own| wire_name(own).is_some()) {
            builder.set(&key(helpers.switch), false, AfterMcpReload)?;
            removed.extend(helpers.tools.map(str::to_owned));
        }
    }
    for own_name in removed {
        if let Some(tool) = wire_name(&own_name) {
            builder.plan.effects.cuts.insert(Cut::FromServer {
                group: name.to_owned(),
                tool: tool.clone(),
                own_name,
            });
        }
    }
    Ok(())
}
