//! Edits that take toolsets away, or add them, by the key that really works.

use super::idle::Idle;
use super::rule::Lists;
use crate::Draft;
use crate::prompt::plain_name;
use anyhow::{Result, bail, ensure};
use lean_home::Names;
use lean_home::dialect::Kanban;
use lean_home::toolsets::{KANBAN, NO_MCP};
use lean_report::Need;
use lean_text::t;

impl Draft<'_> {
    pub(super) fn lists(&self) -> Result<Lists<'_>> {
        Ok(Lists {
            snapshot: self.snapshot,
            resolver: self.resolver()?,
        })
    }

    fn servers_on(&self, platform: &str) -> Result<Names> {
        Ok(&self.lists()?.effective(platform) & &self.settings.enabled_servers())
    }

    /// Changes one platform's list. A bundle, or the default, is spelled out only when a part of it has to go.
    pub(super) fn adjust(&mut self, platform: &str, remove: &Names, add: &Names) -> Result<()> {
        let path = ["platform_toolsets", platform];
        let (lists, all_servers) = (self.lists()?, self.settings.enabled_servers());
        let dialect = self.snapshot.dialect();
        let catalog = &dialect.catalog;
        let target = &(&lists.effective(platform) | add) - remove;
        let own = lists.resolver.list(platform);
        // What a damaged list was meant to say is not known, so it is not written over.
        ensure!(
            own.is_some() || self.settings.at(&path).is_null(),
            t!("mend-first", key = path.join("."))
        );
        let resolver = self.resolver()?;
        let removed_tools: Names = remove
            .iter()
            .flat_map(|name| resolver.tools_of(name))
            .collect();
        let listed = own
            .clone()
            .unwrap_or_else(|| vec![catalog.bundle(platform)]);
        let is_alias = |name: &str| name == "hermes" && dialect.lists.expands_hermes;
        let is_group = |name: &str| {
            catalog.is_group(name) || catalog.legacy.contains_key(name) || is_alias(name)
        };
        let wakes_own = own.is_none()
            && dialect.lists.list_wakes_restricted
            && catalog
                .restricted
                .values()
                .any(|platforms| platforms.contains(platform));
        let spells_out = wakes_own
            || listed.iter().any(|name| {
                is_alias(name)
                    || is_group(name) && !resolver.tools_of(name).is_disjoint(&removed_tools)
            });
        let added = match (spells_out, &own) {
            (true, _) => (&target - &all_servers).into_iter().collect(),
            (false, None) => listed.into_iter().chain(add - &all_servers).collect(),
            (false, Some(_)) => Vec::from_iter(add - &all_servers),
        };
        let stays =
            |name: &str| !(remove.contains(plain_name(name)) || spells_out && is_group(name));
        self.change_list(&path, stays, &added, Need::NextMessage)?;
        // Some toolsets come only to a platform without a list, as kanban does by the top-level key.
        let unlisted = &(&target - &all_servers) - &self.lists()?.effective(platform);
        self.change_list(
            &path,
            |_| true,
            &Vec::from_iter(unlisted),
            Need::NextMessage,
        )?;
        self.pin_servers(platform, &(&target & &all_servers))?;

        // Hermes switches a plugin's toolset on, and later a newly shipped one, unless it is recorded as declined.
        let keeps_built_ins = dialect.lists.records_declined
            || self.settings.at(&["known_builtin_toolsets"]).is_map();
        for name in remove - &all_servers {
            let record = match catalog.plugins.contains(&name) {
                true => Some("known_plugin_toolsets"),
                false => keeps_built_ins.then_some("known_builtin_toolsets"),
            };
            if let Some(record) = record {
                self.change_list(&[record, platform], |_| true, &[name], Need::NextMessage)?;
            }
        }
        Ok(())
    }

    /// A list that names no enabled server gets them all, so "none" has to be said, and "some" named.
    fn pin_servers(&mut self, platform: &str, wanted: &Names) -> Result<()> {
        if self.servers_on(platform)? == *wanted {
            return Ok(());
        }
        let added = if wanted.is_empty() {
            vec![NO_MCP.to_owned()]
        } else {
            wanted.iter().cloned().collect()
        };
        let unwanted = &self.settings.enabled_servers() - wanted;
        let stays = |name: &str| {
            !unwanted.contains(plain_name(name)) && (name != NO_MCP || wanted.is_empty())
        };
        self.change_list(
            &["platform_toolsets", platform],
            stays,
            &added,
            Need::NextMessage,
        )
    }

    /// Takes a toolset or an MCP server from every platform.
    pub(crate) fn drop_everywhere(&mut self, name: &str) -> Result<()> {
        let listed = self
            .settings
            .at(&["platform_toolsets"])
            .entries()
            .iter()
            .map(|entry| entry.name().into_owned());
        let resolver = self.resolver()?;
        let listed: Names = listed
            .filter(|platform| resolver.list(platform).is_some())
            .collect();
        if let Some(server) = self.settings.server(name) {
            if !server.is_enabled() {
                return Ok(());
            }
            let before = listed
                .iter()
                .map(|platform| self.servers_on(platform))
                .collect::<Result<Vec<_>>>()?;
            self.set(&["mcp_servers", name, "enabled"], false, Need::NextMessage)?;
            for (platform, mut servers) in listed.iter().zip(before) {
                servers.remove(name);
                self.pin_servers(platform, &servers)?;
            }
            return Ok(());
        }
        let dialect = self.snapshot.dialect();
        let catalog = &dialect.catalog;
        if name == KANBAN && self.settings.opens_kanban() {
            self.change_list(
                &["toolsets"],
                |name| !name.contains(KANBAN),
                &[],
                Need::NewConversation,
            )?;
        }
        if name == KANBAN && dialect.lists.kanban == Kanban::Global {
            return Ok(());
        }
        let lists = self.lists()?;
        let has_it = |platform: &&String| lists.effective(platform).contains(name);
        let holders: Vec<_> = self
            .snapshot
            .platforms()?
            .iter()
            .filter(has_it)
            .cloned()
            .collect();
        let names_it = |platform: &String| {
            lists
                .resolver
                .list(platform)
                .is_some_and(|list| list.iter().any(|listed| listed == name))
        };
        // One key serves all platforms, also future ones, but it takes a tool from every toolset that shares it.
        let shares_tools = catalog
            .configurable
            .iter()
            .any(|other| other != name && !catalog.tools(other).is_disjoint(&catalog.tools(name)));
        let is_in_a_job = self
            .snapshot
            .jobs()?
            .iter()
            .flat_map(|job| &job.toolsets)
            .any(|listed| listed == name);
        // Making a list of a value that Hermes ignores would disable what that names too.
        let disabled = ["agent", "disabled_toolsets"];
        let is_ignored =
            self.settings.at(&disabled).is_truthy() && lists.resolver.disabled().is_empty();
        if !(holders.iter().all(names_it) || shares_tools || is_in_a_job || is_ignored) {
            self.change_list(
                &disabled,
                |_| true,
                &[name.to_owned()],
                Need::NewConversation,
            )?;
        }
        // That key does not reach into a bundle on api_server, so each platform is looked at again.
        for platform in &holders {
            if !self
                .resolver()?
                .tools(platform)
                .is_disjoint(&self.resolver()?.tools_of(name))
            {
                self.adjust(platform, &Names::from([name.to_owned()]), &Names::new())?;
            }
        }
        Ok(())
    }

    /// Leaves a used MCP server only the tools that are used.
    pub(super) fn trim_server(&mut self, idle: &Idle) -> Result<()> {
        let name = plain_name(&idle.group);
        let measured = self
            .snapshot
            .measured()
            .and_then(|found| found.facts.servers.get(name).map(|own| (found, own)));
        let (Some(server), Some((measurement, own_names))) =
            (self.snapshot.settings()?.server(name), measured)
        else {
            bail!(t!("unmeasured-down", name));
        };
        let figures = &measurement.figures;
        let kept: Vec<_> = figures
            .tools
            .keys()
            .filter(|tool| figures.group(tool) == idle.group && !idle.tools.contains(*tool))
            .collect();
        let is_kept = |own: &str| kept.iter().any(|tool| server.is_tool(tool, own));
        let include: Vec<_> = own_names
            .iter()
            .filter(|own| is_kept(own))
            .cloned()
            .collect();
        if include.is_empty() {
            self.change_list(
                &["mcp_servers", name, "tools", "exclude"],
                |_| true,
                &Vec::from_iter(own_names.clone()),
                Need::ReloadMcp,
            )?;
        } else {
            self.change_list(
                &["mcp_servers", name, "tools", "include"],
                is_kept,
                &include,
                Need::ReloadMcp,
            )?;
        }
        for (switch, helpers) in [
            ("resources", ["list_resources", "read_resource"]),
            ("prompts", ["list_prompts", "get_prompt"]),
        ] {
            let is_idle = |own: &&str| idle.tools.iter().any(|tool| server.is_tool(tool, own));
            if helpers.iter().all(is_idle) {
                self.set(
                    &["mcp_servers", name, "tools", switch],
                    false,
                    Need::ReloadMcp,
                )?;
            }
        }
        Ok(())
    }
}
