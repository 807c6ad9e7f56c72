//! Which toolsets and tools a platform gets. Plans and `--agent none` rest on this; a live test holds it to Hermes.

use super::Catalog;
use crate::dotenv::Variables;
use crate::{Names, Settings};

pub const NO_MCP: &str = "no_mcp";
const NEVER_IN_CRON: [&str; 3] = ["cronjob", "messaging", "clarify"];

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub catalog: &'a Catalog,
    pub settings: &'a Settings,
    pub variables: &'a Variables,
}

impl Resolver<'_> {
    /// The platform's own list. Absent, null and a string all mean "none".
    pub fn list(&self, platform: &str) -> Option<Vec<String>> {
        self.settings.at(&["platform_toolsets", platform]).names()
    }

    /// The names of the platform's toolsets and MCP servers. Unknown names pass through, as in Hermes.
    pub fn toolsets(&self, platform: &str) -> Names {
        let catalog = self.catalog;
        let own = self.list(platform);
        let list = own.clone().unwrap_or_else(|| vec![catalog.bundle(platform)]);
        let mut enabled = self.switches(platform, &list, own.is_some());
        self.recover(platform, &mut enabled);

        let known = self.settings.at(&["known_plugin_toolsets", platform]).names().unwrap_or_default();
        let is_on =
            |name: &&String| list.contains(name) || !catalog.default_off.contains(*name) && !known.contains(name);
        enabled.extend(catalog.plugins.iter().filter(is_on).cloned());
        let engine = self.settings.at(&["context", "engine"]).str().unwrap_or("").trim().to_lowercase();
        if !["", "compressor"].contains(&engine.as_str()) && !list.is_empty() {
            enabled.insert("context_engine".to_owned());
        }
        if own.is_none() && catalog.configurable.contains("kanban") && self.settings.opens_kanban() {
            enabled.insert("kanban".to_owned());
        }

        let is_bundle = |name: &String| catalog.bundles.values().any(|bundle| bundle == name);
        let rest = list.iter().filter(|name| !self.is_switch(name) && !is_bundle(name));
        enabled.extend(self.with_servers(rest.cloned().collect()));
        let disabled = self.settings.disabled_toolsets();
        enabled.retain(|name| !disabled.contains(name));
        enabled
    }

    /// The rule for MCP servers, which cron jobs share: `no_mcp` means none, naming some means those, else all.
    pub fn with_servers(&self, mut names: Names) -> Names {
        let servers = self.settings.enabled_servers();
        if names.remove(NO_MCP) {
            &names - &servers
        } else if names.is_disjoint(&servers) {
            &names | &servers
        } else {
            names
        }
    }

    fn is_switch(&self, name: &str) -> bool {
        self.catalog.configurable.contains(name) || self.catalog.plugins.contains(name)
    }

    /// The switches that the list names, or implies through bundles.
    fn switches(&self, platform: &str, list: &[String], has_list: bool) -> Names {
        let catalog = self.catalog;
        let explicit = list.iter().any(|name| catalog.configurable.contains(name));
        let implies = |name: &&String| !explicit || !self.is_switch(name) && catalog.toolsets.contains_key(*name);
        let implied: Names = list.iter().filter(implies).flat_map(|name| catalog.tools(name)).collect();
        let has_xai = !explicit && self.variables.get("XAI_API_KEY").is_some();
        let stays_off = |name: &str| {
            let native = if catalog.restricted.contains_key(name) { has_list } else { name == platform };
            catalog.default_off.contains(name)
                && !native
                && !(name == "homeassistant" && self.variables.get("HASS_TOKEN").is_some())
        };
        let is_on = |name: &&String| {
            let tools = catalog.tools(name);
            list.contains(name)
                || *name == "x_search" && has_xai
                || !tools.is_empty() && tools.is_subset(&implied) && !stays_off(name)
        };
        catalog.configurable.iter().filter(|name| catalog.allows(name, platform)).filter(is_on).cloned().collect()
    }

    /// Hermes adds the toolsets of the default bundle that have no switch, whatever the list says.
    fn recover(&self, platform: &str, enabled: &mut Names) {
        let catalog = self.catalog;
        let bundle = catalog.tools(&catalog.bundle(platform));
        let switchable: Names = catalog.configurable.iter().flat_map(|name| catalog.tools(name)).collect();
        for (name, tools) in &catalog.toolsets {
            let off = catalog.default_off.contains(name) && name != platform;
            if !self.is_switch(name)
                && !catalog.is_group(name)
                && !off
                && tools.is_subset(&bundle)
                && !tools.is_subset(&switchable)
            {
                enabled.insert(name.clone());
            }
        }
    }

    /// The tools behind a name. Those of an MCP server or a plugin are not in the tables, so its name stands for them.
    pub fn tools_of(&self, name: &str) -> Names {
        let server = name.strip_prefix("mcp-").unwrap_or(name);
        let servers = self.settings.enabled_servers();
        let mut tools = self.catalog.legacy.get(name).cloned().unwrap_or_else(|| self.catalog.tools(name));
        if ["all", "*"].contains(&name) {
            tools.extend(servers.iter().map(|server| format!("mcp-{server}")));
        } else if servers.contains(server) {
            tools.insert(format!("mcp-{server}"));
        } else if tools.is_empty() && self.is_switch(name) {
            tools.insert(name.to_owned());
        }
        tools
    }

    /// What `agent.disabled_toolsets` and the scheduler take away, even from toolsets that stay on.
    pub fn withheld(&self, platform: &str) -> Names {
        let mut disabled = self.settings.disabled_toolsets();
        match platform {
            "api_server" => disabled.clear(),
            "cron" => disabled.extend(NEVER_IN_CRON.map(str::to_owned)),
            _ => {}
        }
        let core = self.catalog.tools("hermes-cli");
        let spares_core = |name: &str| name.starts_with("hermes-") || self.catalog.postures.contains(name);
        let taken = |name: &String| if spares_core(name) { &self.tools_of(name) - &core } else { self.tools_of(name) };
        disabled.iter().flat_map(taken).collect()
    }

    /// Every tool that the platform could be offered, once its gate opens.
    pub fn tools(&self, platform: &str) -> Names {
        let asked: Names = self.toolsets(platform).iter().flat_map(|name| self.tools_of(name)).collect();
        let mut tools = &asked - &self.withheld(platform);
        if !self.settings.opens_kanban() && !self.catalog.configurable.contains("kanban") {
            tools = &tools - &self.catalog.tools("kanban");
        }
        tools
    }
}
