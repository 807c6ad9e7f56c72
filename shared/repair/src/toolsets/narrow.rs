//! Edits that take toolsets away, or add them, by the key that really works.

use crate::builder::PlanBuilder;
use crate::plan::TakesEffect::{NewConversation, NextMessage};
use anyhow::{Result, ensure};
use lean_snapshot::dialect::Kanban;
use lean_snapshot::toolsets::{KANBAN, LISTS, NO_MCP, plain_name};
use lean_snapshot::{Names, Resolver};
use lean_text::t;

pub(super) const DISABLED: [&str; 2] = ["agent", "disabled_toolsets"];

/// Changes one platform's list. A bundle, or the default, is spelled out only when a part of it has
/// to go.
pub(super) fn adjust(
    builder: &mut PlanBuilder,
    platform: &str,
    removed: &Names,
    added: &Names,
) -> Result<()> {
    let path = [LISTS, platform];
    let lists = builder.lists()?;
    let has_list = lists.resolver.list(platform).is_some();
    // What a damaged list was meant to say is not known, so it is not written over.
    ensure!(
        has_list || builder.settings.at(&path).is_null(),
        t!("mend-first", key = path.join("."))
    );

    let servers = builder.settings.enabled_servers();
    let target = &(&lists.effective(platform) | added) - removed;
    let target_toolsets = &target - &servers;
    let spells_out = must_spell_out(lists.resolver, platform, removed);
    let mut new_entries = Vec::new();
    if spells_out {
        new_entries.extend(target_toolsets.clone());
    } else {
        if !has_list {
            new_entries.push(lists.resolver.catalog.bundle(platform));
        }
        new_entries.extend(added - &servers);
    }
    let on_disk = builder.input.resolver()?;
    let stays =
        |name: &str| !(removed.contains(plain_name(name)) || spells_out && on_disk.is_bundle(name));
    builder.change_list(&path, stays, &new_entries, NextMessage)?;

    // Some toolsets come only to a platform without a list, as kanban does by the top-level key.
    let lost = &target_toolsets - &builder.lists()?.effective(platform);
    builder.add_to_list(&path, &Vec::from_iter(lost), NextMessage)?;
    pin_servers(builder, platform, &(&target & &servers))?;
    for name in removed - &servers {
        record_as_declined(builder, platform, name)?;
    }
    Ok(())
}

pub(super) fn drop_on(builder: &mut PlanBuilder, platform: &str, name: &str) -> Result<()> {
    adjust(
        builder,
        platform,
        &Names::from([name.to_owned()]),
        &Names::new(),
    )
}

fn must_spell_out(resolver: Resolver, platform: &str, removed: &Names) -> bool {
    let catalog = resolver.catalog;
    let own = resolver.list(platform);
    // Naming the default bundle would switch on what is off without a list, such as Discord's admin
    // tools.
    let has_restricted = catalog
        .restricted
        .values()
        .any(|platforms| platforms.contains(platform));
    if own.is_none() && has_restricted && resolver.rules.list_wakes_restricted {
        return true;
    }
    let removed_tools: Names = removed
        .iter()
        .flat_map(|name| resolver.tools_of(name))
        .collect();
    for name in own.unwrap_or(vec![catalog.bundle(platform)]) {
        if resolver.is_alias(&name)
            || resolver.is_bundle(&name) && !resolver.tools_of(&name).is_disjoint(&removed_tools)
        {
            return true;
        }
    }
    false
}

/// Hermes switches a plugin's toolset on, and later a newly shipped one, unless it is recorded as
/// declined.
fn record_as_declined(builder: &mut PlanBuilder, platform: &str, name: String) -> Result<()> {
    let dialect = builder.input.dialect();
    let record = if dialect.catalog.plugins.contains(&name) {
        "known_plugin_toolsets"
    } else if dialect.lists.records_declined
        || builder.settings.at(&["known_builtin_toolsets"]).is_map()
    {
        "known_builtin_toolsets"
    } else {
        return Ok(());
    };
    builder.add_to_list(&[record, platform], &[name], NextMessage)
}

fn servers_on(builder: &PlanBuilder, platform: &str) -> Result<Names> {
    Ok(&builder.lists()?.effective(platform) & &builder.settings.enabled_servers())
}

/// A list that names no enabled server gets them all, so "none" has to be said, and "some" named.
fn pin_servers(builder: &mut PlanBuilder, platform: &str, wanted: &Names) -> Result<()> {
    if servers_on(builder, platform)? == *wanted {
        return Ok(());
    }
    let mut unwanted = &builder.settings.enabled_servers() - wanted;
    let mut added = Vec::from_iter(wanted.clone());
    if wanted.is_empty() {
        added.push(NO_MCP.to_owned());
    } else {
        unwanted.insert(NO_MCP.to_owned());
    }
    builder.change_list(
        &[LISTS, platform],
        |name| !unwanted.contains(plain_name(name)),
        &added,
        NextMessage,
    )
}

/// Takes a toolset or an MCP server from every platform.
pub(crate) fn drop_everywhere(builder: &mut PlanBuilder, name: &str) -> Result<()> {
    match builder.settings.server(name) {
        Some(server) if server.is_enabled() => disable_server(builder, name),
        Some(_) => Ok(()),
        None => disable_toolset(builder, name),
    }
}

/// Switching off the only server that a list names would give that platform all the others.
fn disable_server(builder: &mut PlanBuilder, name: &str) -> Result<()> {
    let mut remaining = Vec::new();
    for platform in builder.settings.listed_platforms() {
        if builder.resolver()?.list(&platform).is_some() {
            let mut servers = servers_on(builder, &platform)?;
            servers.remove(name);
            remaining.push((platform, servers));
        }
    }
    builder.set(&["mcp_servers", name, "enabled"], false, NextMessage)?;
    for (platform, servers) in remaining {
        pin_servers(builder, &platform, &servers)?;
    }
    Ok(())
}

fn disable_toolset(builder: &mut PlanBuilder, name: &str) -> Result<()> {
    if name == KANBAN {
        if builder.settings.opens_kanban() {
            builder.change_list(
                &["toolsets"],
                |entry| !entry.contains(KANBAN),
                &[],
                NewConversation,
            )?;
        }
        if builder.input.dialect().lists.kanban == Kanban::Global {
            return Ok(());
        }
    }
    let lists = builder.lists()?;
    let mut holders = builder.input.snapshot.platforms.get()?.clone();
    holders.retain(|platform| lists.effective(platform).contains(name));
    if is_common_key_better(builder, name, &holders)? {
        builder.add_to_list(&DISABLED, &[name.to_owned()], NewConversation)?;
    }
    // That key does not reach into a bundle on api_server, so each platform is looked at again.
    for platform in &holders {
        let resolver = builder.resolver()?;
        if !resolver
            .tools(platform)
            .is_disjoint(&resolver.tools_of(name))
        {
            drop_on(builder, platform, name)?;
        }
    }
    Ok(())
}

/// `agent.disabled_toolsets` serves all platforms, also future ones, and saves spelling out their
/// bundles.
fn is_common_key_better(builder: &PlanBuilder, name: &str, holders: &Names) -> Result<bool> {
    let resolver = builder.resolver()?;
    let catalog = resolver.catalog;
    let do_all_name_it = holders.iter().all(|platform| {
        resolver
            .list(platform)
            .unwrap_or_default()
            .iter()
            .any(|entry| entry == name)
    });
    // It takes a tool from every toolset that shares it, and from jobs too.
    let tools = catalog.tools(name);
    let shares_tools = catalog
        .configurable
        .iter()
        .any(|other| other != name && !catalog.tools(other).is_disjoint(&tools));
    let jobs = builder.input.snapshot.jobs.get()?;
    let is_in_a_job = jobs
        .iter()
        .flat_map(|job| &job.toolsets)
        .any(|entry| entry == name);
    // Making a list of a value that Hermes ignores would disable what that names too.
    let is_ignored = builder.settings.at(&DISABLED).is_truthy() && resolver.disabled().is_empty();
    Ok(!do_all_name_it && !shares_tools && !is_in_a_job && !is_ignored)
}
