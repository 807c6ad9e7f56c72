//! The tables of one Hermes release.

use crate::Names;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Catalog {
    pub toolsets: BTreeMap<String, Names>,
    /// Toolsets made of other toolsets.
    pub composites: Names,
    /// Toolsets that Hermes picks for a mode of work, such as `coding`.
    pub postures: Names,
    /// The switches of `hermes tools`.
    pub configurable: Names,
    pub default_off: Names,
    /// Newly shipped, and so added to a saved list that has not declined them.
    pub recent: Names,
    /// Toolsets that only the given platforms can have.
    pub restricted: BTreeMap<String, Names>,
    pub plugins: Names,
    /// What each platform gets without a list.
    pub bundles: BTreeMap<String, String>,
    /// Old names that still work.
    pub legacy: BTreeMap<String, Names>,
}

/// Later releases renamed three tools and kept their toolsets.
pub fn current_name(tool: &str) -> &str {
    match tool {
        "todo" => "todo_list",
        "process" => "process_manage",
        "cronjob" => "cronjob_manage",
        other => other,
    }
}

impl Catalog {
    pub fn bundle(&self, platform: &str) -> String {
        self.bundles
            .get(platform)
            .cloned()
            .unwrap_or_else(|| format!("hermes-{platform}"))
    }

    pub fn allows(&self, toolset: &str, platform: &str) -> bool {
        self.restricted
            .get(toolset)
            .is_none_or(|platforms| platforms.contains(platform))
    }

    /// The tools behind a name, before gates. An unknown name has none.
    pub fn tools(&self, name: &str) -> Names {
        let plugin_platform = name.strip_prefix("hermes-").is_some_and(|platform| {
            crate::platforms::is_known(platform) && crate::platforms::is_chat(platform)
        });
        match self.toolsets.get(name) {
            Some(tools) => tools.clone(),
            None if ["all", "*"].contains(&name) => {
                self.toolsets.values().flatten().cloned().collect()
            }
            None if plugin_platform => self.tools("hermes-cli"),
            None => Names::new(),
        }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.toolsets.contains_key(name)
            || self.plugins.contains(name)
            || self.configurable.contains(name)
            || self.legacy.contains_key(name)
            || !self.tools(name).is_empty()
    }

    /// A name that stands for several switches at once.
    pub fn is_group(&self, name: &str) -> bool {
        name.starts_with("hermes-")
            || ["all", "*"].contains(&name)
            || self.composites.contains(name)
            || self.postures.contains(name)
    }

    /// The smallest toolset that has this tool, under its old name or its new one.
    pub fn owner(&self, tool: &str) -> Option<&str> {
        let has = |tools: &Names| {
            tools
                .iter()
                .any(|known| current_name(known) == current_name(tool))
        };
        let owners = self
            .toolsets
            .iter()
            .filter(|(name, tools)| !self.is_group(name) && has(tools));
        owners
            .min_by_key(|(name, tools)| (!self.configurable.contains(*name), tools.len()))
            .map(|(name, _)| name.as_str())
    }
}
