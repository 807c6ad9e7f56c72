//! Which toolsets and tools a platform gets.
//! Plans and `--agent none` rest on this; a live test holds it to Hermes.

use crate::dialect::{Catalog, Dialect, Kanban, ListRules};
use crate::dotenv::Variables;
use crate::settings::LISTS;
use crate::{Names, Settings};
use lean_config::{Document, Node};

pub const NO_MCP: &str = "no_mcp";
pub const KANBAN: &str = "kanban";
const NEVER_IN_CRON: [&str; 2] = ["messaging", "clarify"];
/// What the name `hermes` stands for, in the releases that expand it.
const BUNDLES_OF_HERMES: [&str; 2] = ["hermes-cli", "hermes-api-server"];

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub catalog: &'a Catalog,
    pub rules: ListRules,
    pub settings: &'a Settings,
    pub variables: &'a Variables,
}

/// The names in a string such as `"['web', 'file']"`.
/// As in Python, each must have quotes or be a number.
pub fn literal_list(node: &Node) -> Option<Vec<String>> {
    let text = node.str()?.trim();
    let items = text.strip_prefix('[')?.strip_suffix(']')?;
    if !items.split(',').all(is_python_literal) {
        return None;
    }
    // What does not parse is no list to Hermes either.
    Document::parse(text).ok()?.root.names()
}

fn is_python_literal(item: &str) -> bool {
    let item = item.trim();
    item.starts_with(['"', '\'']) || item.chars().all(|c| c.is_ascii_digit())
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

    /// The platform's own list.
    /// Absent, null and a string that this release does not parse all mean "none".
    pub fn list(&self, platform: &str) -> Option<Vec<String>> {
        let node = self.settings.at(&[LISTS, platform]);
        match node.names() {
            None if self.rules.parses_strings => literal_list(node),
            names => names,
        }
    }

    /// `agent.disabled_toolsets`.
    pub fn disabled(&self) -> Vec<String> {
        let node = self.settings.at(&["agent", "disabled_toolsets"]);
        if !self.rules.parses_disabled_strings {
            return node.names().unwrap_or_default();
        }
        literal_list(node).unwrap_or_else(|| node.one_or_many())
    }

    /// The platform's list or its bundle, with aliases replaced.
    fn asked(&self, platform: &str) -> Vec<String> {
        let mut names = match self.list(platform) {
            Some(names) => names,
            None => vec![self.catalog.bundle(platform)],
        };
        if names.iter().any(|name| self.is_alias(name)) {
            names.retain(|name| !self.is_alias(name));
            names.extend(BUNDLES_OF_HERMES.map(str::to_owned));
        }
        names
    }

    /// The names of the platform's toolsets and MCP servers.
    /// Unknown names pass through, as in Hermes.
    pub fn toolsets(&self, platform: &str) -> Names {
        let asked = self.asked(platform);
        let mut enabled = self.switches(platform, &asked);
        enabled.extend(self.without_a_switch(platform));
        enabled.extend(self.plugins(platform, &asked));
        if self.has_own_context_engine() && !asked.is_empty() {
            enabled.insert("context_engine".to_owned());
        }
        if self.rules.kanban == Kanban::Listed
            && self.list(platform).is_none()
            && self.settings.opens_kanban()
        {
            enabled.insert(KANBAN.to_owned());
        }

        let mut other_names = Names::new();
        for name in asked {
            if !self.is_switch(&name) && !self.is_a_platforms_bundle(&name) {
                other_names.insert(name);
            }
        }
        enabled.extend(self.with_servers(other_names));
        self.remove_disabled(&mut enabled);
        enabled
    }

    /// A plugin that is new to the platform is on without being asked for.
    fn plugins(&self, platform: &str, asked: &[String]) -> Names {
        let known = self.names_at(&["known_plugin_toolsets", platform]);
        let mut plugins = Names::new();
        for name in &self.catalog.plugins {
            let is_on_by_default =
                !known.contains(name) && !self.catalog.default_off.contains(name);
            if asked.contains(name) || is_on_by_default {
                plugins.insert(name.clone());
            }
        }
        plugins
    }

    fn has_own_context_engine(&self) -> bool {
        let engine = self.settings.at(&["context", "engine"]).str().unwrap_or("");
        !matches!(engine.trim().to_lowercase().as_str(), "" | "compressor")
    }

    /// Anything but a list names nothing.
    fn names_at(&self, path: &[&str]) -> Vec<String> {
        self.settings.at(path).names().unwrap_or_default()
    }

    fn is_a_platforms_bundle(&self, name: &str) -> bool {
        self.catalog.bundles.values().any(|bundle| bundle == name)
    }

    fn remove_disabled(&self, enabled: &mut Names) {
        let disabled = self.disabled();
        enabled.retain(|name| !disabled.contains(name));
        if self.rules.prunes_emptied && !disabled.is_empty() {
            let taken = self.taken_by(&disabled);
            enabled.retain(|name| !self.is_covered_by(name, &taken));
        }
    }

    /// Whether the toolset has tools, and all of them are among these.
    fn is_covered_by(&self, toolset: &str, tools: &Names) -> bool {
        let own = self.catalog.tools(toolset);
        !own.is_empty() && own.is_subset(tools)
    }

    /// The rule for MCP servers, which cron jobs share: `no_mcp` means none, naming some means
    /// those, else all.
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

    /// The enabled servers that a job with this list of its own has, on a release that gives it
    /// any.
    pub fn servers_of_job(&self, toolsets: &[String]) -> Names {
        &self.with_servers(toolsets.iter().cloned().collect()) & &self.settings.enabled_servers()
    }

    /// This release reads it as two bundles.
    pub fn is_alias(&self, name: &str) -> bool {
        name == "hermes" && self.rules.expands_hermes
    }

    /// It stands for several toolsets.
    pub fn is_bundle(&self, name: &str) -> bool {
        self.catalog.is_group(name) || self.catalog.legacy.contains_key(name) || self.is_alias(name)
    }

    fn is_switch(&self, name: &str) -> bool {
        self.catalog.configurable.contains(name) || self.catalog.plugins.contains(name)
    }

    /// The switches that the list names, or implies through bundles.
    fn switches(&self, platform: &str, asked: &[String]) -> Names {
        let catalog = self.catalog;
        let names_switches = asked.iter().any(|name| catalog.configurable.contains(name));

        // Once the list names a switch, only the tables' other toolsets imply any more.
        let mut implied_tools = Names::new();
        for name in asked {
            let is_other_toolset = !self.is_switch(name) && catalog.toolsets.contains_key(name);
            if !names_switches || is_other_toolset {
                implied_tools.extend(catalog.tools(name));
            }
        }

        let mut switches = Names::new();
        for name in &catalog.configurable {
            if !catalog.allows(name, platform) {
                continue;
            }
            let is_implied =
                self.is_covered_by(name, &implied_tools) && !self.is_off_by_default(name, platform);
            let is_added = if names_switches {
                self.is_added_as_recent(name, platform)
            } else {
                name == "x_search" && self.variables.get("XAI_API_KEY").is_some()
            };
            if asked.contains(name) || is_implied || is_added {
                switches.insert(name.clone());
            }
        }
        switches
    }

    fn is_off_by_default(&self, name: &str, platform: &str) -> bool {
        self.catalog.default_off.contains(name) && !self.is_woken(name, platform)
    }

    /// The exceptions to `default_off`.
    fn is_woken(&self, name: &str, platform: &str) -> bool {
        if self.catalog.restricted.contains_key(name) {
            return self.rules.list_wakes_restricted && self.list(platform).is_some();
        }
        if name == platform {
            return true;
        }
        name == "homeassistant"
            && self.rules.token_wakes_homeassistant
            && self.variables.get("HASS_TOKEN").is_some()
    }

    fn is_added_as_recent(&self, name: &str, platform: &str) -> bool {
        if !self.catalog.recent.contains(name) {
            return false;
        }
        let declined = self.names_at(&["known_builtin_toolsets", platform]);
        !has(&declined, name)
            && self
                .catalog
                .tools(name)
                .is_subset(&self.bundled_tools(platform))
    }

    fn bundled_tools(&self, platform: &str) -> Names {
        self.catalog.tools(&self.catalog.bundle(platform))
    }

    /// Hermes adds the toolsets of the default bundle that have no switch, whatever the list says.
    fn without_a_switch(&self, platform: &str) -> Names {
        let catalog = self.catalog;
        let bundled_tools = self.bundled_tools(platform);
        let mut switchable_tools = Names::new();
        for name in &catalog.configurable {
            switchable_tools.extend(catalog.tools(name));
        }

        let mut toolsets = Names::new();
        for (name, tools) in &catalog.toolsets {
            let is_off = catalog.default_off.contains(name) && name != platform;
            if is_off || self.is_switch(name) || catalog.is_group(name) {
                continue;
            }
            if tools.is_subset(&bundled_tools) && !tools.is_subset(&switchable_tools) {
                toolsets.insert(name.clone());
            }
        }
        toolsets
    }

    /// The tools behind a name.
    /// Those of an MCP server or a plugin are not in the tables, so its name stands for them.
    pub fn tools_of(&self, name: &str) -> Names {
        let mut tools = match self.catalog.legacy.get(name) {
            Some(tools) => tools.clone(),
            None => self.catalog.tools(name),
        };
        let servers = self.settings.enabled_servers();
        let server = name.strip_prefix("mcp-").unwrap_or(name);
        if Catalog::means_everything(name) {
            for server in &servers {
                tools.insert(format!("mcp-{server}"));
            }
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
            let is_bundle =
                name.starts_with(Catalog::BUNDLE_PREFIX) || self.catalog.postures.contains(name);
            let mut tools = self.tools_of(name);
            if is_bundle && self.rules.disabled_bundle_spares_core {
                tools = &tools - &self.catalog.tools(Catalog::CORE_BUNDLE);
            }
            taken.extend(tools);
        }
        taken
    }

    /// Bundles have kanban's tools too, but only this opens their gate.
    pub fn opens_kanban(&self, toolsets: &Names) -> bool {
        let is_listed = self.rules.kanban == Kanban::Listed && toolsets.contains(KANBAN);
        is_listed || self.settings.opens_kanban()
    }

    /// Every tool that the platform could be offered, once its gate opens.
    pub fn tools(&self, platform: &str) -> Names {
        let toolsets = self.toolsets(platform);
        let mut tools = Names::new();
        for name in &toolsets {
            tools.extend(self.tools_of(name));
        }
        let mut withheld = self.withheld(platform);
        if !self.opens_kanban(&toolsets) {
            withheld.extend(self.catalog.tools(KANBAN));
        }
        &tools - &withheld
    }
}

fn has(names: &[String], wanted: &str) -> bool {
    names.iter().any(|name| name == wanted)
}
