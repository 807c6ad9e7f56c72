//! Which toolsets and tools a platform gets. Plans and `--agent none` rest on this; a live test holds it to Hermes.

use super::Catalog;
use crate::dialect::{Dialect, Kanban, ListRules};
use crate::dotenv::Variables;
use crate::{Names, Settings};
use lean_config::{Document, Node};

pub const NO_MCP: &str = "no_mcp";
pub const KANBAN: &str = "kanban";
const NEVER_IN_CRON: [&str; 2] = ["messaging", "clarify"];

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub catalog: &'a Catalog,
    pub rules: ListRules,
    pub settings: &'a Settings,
    pub variables: &'a Variables,
}

/// The names in a string such as `"['web', 'file']"`. As in Python, each must have quotes or be a number.
pub fn literal_list(node: &Node) -> Option<Vec<String>> {
    let text = node.str()?.trim();
    let mut items = text
        .strip_prefix('[')?
        .strip_suffix(']')?
        .split(',')
        .map(str::trim);
    let is_literal = |item: &str| {
        item.starts_with(['"', '\'']) || item.chars().all(|digit| digit.is_ascii_digit())
    };
    if !items.all(is_literal) {
        return None;
    }
    Document::parse(text).ok()?.root.names()
}

impl<'a> Resolver<'a> {
    pub fn new(dialect: &'a Dialect, settings: &'a Settings, variables: &'a Variables) -> Self {
        Self {
            catalog: &dialect.catalog,
            rules: dialect.lists,
            settings,
            variables,
        }
    }

    /// The platform's own list. Absent, null and a string that this release does not parse all mean "none".
    pub fn list(&self, platform: &str) -> Option<Vec<String>> {
        let node = self.settings.at(&["platform_toolsets", platform]);
        match node.names() {
            None if self.rules.parses_strings => literal_list(node),
            names => names,
        }
    }

    /// `agent.disabled_toolsets`.
    pub fn disabled(&self) -> Vec<String> {
        let node = self.settings.at(&["agent", "disabled_toolsets"]);
        if self.rules.parses_disabled_strings {
            literal_list(node).unwrap_or_else(|| node.one_or_many())
        } else {
            node.names().unwrap_or_default()
        }
    }

    /// The platform's list or its bundle, with aliases replaced.
    fn asked(&self, platform: &str) -> Vec<String> {
        let mut names = self
            .list(platform)
            .unwrap_or_else(|| vec![self.catalog.bundle(platform)]);
        if self.rules.expands_hermes && names.iter().any(|name| name == "hermes") {
            names.retain(|name| name != "hermes");
            names.extend(["hermes-cli", "hermes-api-server"].map(str::to_owned));
        }
        names
    }

    /// The names of the platform's toolsets and MCP servers. Unknown names pass through, as in Hermes.
    pub fn toolsets(&self, platform: &str) -> Names {
        let catalog = self.catalog;
        let has_list = self.list(platform).is_some();
        let list = self.asked(platform);
        let mut enabled = self.switches(platform, &list, has_list);
        self.recover(platform, &mut enabled);

        let known = self
            .settings
            .at(&["known_plugin_toolsets", platform])
            .names()
            .unwrap_or_default();
        let is_on = |name: &&String| {
            list.contains(name) || !catalog.default_off.contains(*name) && !known.contains(name)
        };
        enabled.extend(catalog.plugins.iter().filter(is_on).cloned());
        let engine = self
            .settings
            .at(&["context", "engine"])
            .str()
            .unwrap_or("")
            .trim()
            .to_lowercase();
        if !["", "compressor"].contains(&engine.as_str()) && !list.is_empty() {
            enabled.insert("context_engine".to_owned());
        }
        if !has_list && self.rules.kanban == Kanban::Listed && self.settings.opens_kanban() {
            enabled.insert(KANBAN.to_owned());
        }

        let is_bundle = |name: &String| catalog.bundles.values().any(|bundle| bundle == name);
        let rest = list
            .iter()
            .filter(|name| !self.is_switch(name) && !is_bundle(name));
        enabled.extend(self.with_servers(rest.cloned().collect()));
        self.remove_disabled(&mut enabled);
        enabled
    }

    fn remove_disabled(&self, enabled: &mut Names) {
        let disabled = self.disabled();
        enabled.retain(|name| !disabled.contains(name));
        if self.rules.prunes_emptied && !disabled.is_empty() {
            let taken = self.taken_by(&disabled);
            enabled.retain(|name| {
                let tools = self.catalog.tools(name);
                tools.is_empty() || !tools.is_subset(&taken)
            });
        }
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
        let implies = |name: &&String| {
            !explicit || !self.is_switch(name) && catalog.toolsets.contains_key(*name)
        };
        let implied: Names = list
            .iter()
            .filter(implies)
            .flat_map(|name| catalog.tools(name))
            .collect();
        let has_xai = !explicit && self.variables.get("XAI_API_KEY").is_some();
        let is_woken = |name: &str| {
            if catalog.restricted.contains_key(name) {
                return has_list && self.rules.list_wakes_restricted;
            }
            let has_token =
                self.rules.token_wakes_homeassistant && self.variables.get("HASS_TOKEN").is_some();
            name == platform || name == "homeassistant" && has_token
        };
        let is_on = |name: &&String| {
            let tools = catalog.tools(name);
            let is_implied = !tools.is_empty() && tools.is_subset(&implied);
            list.contains(name)
                || *name == "x_search" && has_xai
                || is_implied && (!catalog.default_off.contains(*name) || is_woken(name))
                || explicit && self.is_added_as_recent(name, platform)
        };
        catalog
            .configurable
            .iter()
            .filter(|name| catalog.allows(name, platform))
            .filter(is_on)
            .cloned()
            .collect()
    }

    fn is_added_as_recent(&self, name: &String, platform: &str) -> bool {
        let catalog = self.catalog;
        let declined = self.settings.at(&["known_builtin_toolsets", platform]);
        catalog.recent.contains(name)
            && !declined.names().unwrap_or_default().contains(name)
            && catalog
                .tools(name)
                .is_subset(&catalog.tools(&catalog.bundle(platform)))
    }

    /// Hermes adds the toolsets of the default bundle that have no switch, whatever the list says.
    fn recover(&self, platform: &str, enabled: &mut Names) {
        let catalog = self.catalog;
        let bundle = catalog.tools(&catalog.bundle(platform));
        let switchable: Names = catalog
            .configurable
            .iter()
            .flat_map(|name| catalog.tools(name))
            .collect();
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
        let mut tools = self
            .catalog
            .legacy
            .get(name)
            .cloned()
            .unwrap_or_else(|| self.catalog.tools(name));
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
        let mut disabled = self.disabled();
        match platform {
            "api_server" => disabled.clear(),
            "cron" => {
                disabled.extend(NEVER_IN_CRON.map(str::to_owned));
                let is_allowed = self
                    .settings
                    .at(&["cron", "allow_agent_scheduling"])
                    .is_truthy();
                if !(is_allowed && self.rules.jobs_may_schedule) {
                    disabled.push("cronjob".to_owned());
                }
            }
            _ => {}
        }
        self.taken_by(&disabled)
    }

    fn taken_by(&self, disabled: &[String]) -> Names {
        let mut taken = Names::new();
        for name in disabled {
            let is_bundle = name.starts_with("hermes-") || self.catalog.postures.contains(name);
            if is_bundle && self.rules.disabled_bundle_spares_core {
                taken.extend(&self.tools_of(name) - &self.catalog.tools("hermes-cli"));
            } else {
                taken.extend(self.tools_of(name));
            }
        }
        taken
    }

    /// Bundles have kanban's tools too, but only this opens their gate.
    pub fn opens_kanban(&self, toolsets: &Names) -> bool {
        self.settings.opens_kanban()
            || self.rules.kanban == Kanban::Listed && toolsets.contains(KANBAN)
    }

    /// Every tool that the platform could be offered, once its gate opens.
    pub fn tools(&self, platform: &str) -> Names {
        let toolsets = self.toolsets(platform);
        let asked: Names = toolsets
            .iter()
            .flat_map(|name| self.tools_of(name))
            .collect();
        let tools = &asked - &self.withheld(platform);
        if self.opens_kanban(&toolsets) {
            tools
        } else {
            &tools - &self.catalog.tools(KANBAN)
        }
    }
}
