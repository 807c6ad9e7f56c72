//! The tables of one Hermes release.

use crate::{Names, platforms};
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
    /// A bundle is named after its platform, as `hermes-telegram` is.
    pub(crate) const BUNDLE_PREFIX: &str = "hermes-";
    /// The tools that nearly every bundle has.
    pub(crate) const CORE_BUNDLE: &str = "hermes-cli";

    pub(crate) fn means_everything(name: &str) -> bool {
        matches!(name, "all" | "*")
    }

    pub fn bundle(&self, platform: &str) -> String {
        match self.bundles.get(platform) {
            Some(bundle) => bundle.clone(),
            None => format!("{}{platform}", Self::BUNDLE_PREFIX),
        }
    }

    pub fn allows(&self, toolset: &str, platform: &str) -> bool {
        match self.restricted.get(toolset) {
            Some(platforms) => platforms.contains(platform),
            None => true,
        }
    }

    /// The tools behind a name, before gates. An unknown name has none.
    pub fn tools(&self, name: &str) -> Names {
        if let Some(tools) = self.toolsets.get(name) {
            return tools.clone();
        }
        if Self::means_everything(name) {
            return self.toolsets.values().flatten().cloned().collect();
        }
        // A platform that comes as a plugin has no bundle in the tables.
        if let Some(platform) = name.strip_prefix(Self::BUNDLE_PREFIX)
            && platforms::is_known(platform)
            && platforms::is_chat(platform)
        {
            return self.tools(Self::CORE_BUNDLE);
        }
        Names::new()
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
        name.starts_with(Self::BUNDLE_PREFIX)
            || Self::means_everything(name)
            || self.composites.contains(name)
            || self.postures.contains(name)
    }

    /// The smallest toolset that has this tool, under its old name or its new one.
    /// One with a switch goes first.
    pub fn owner(&self, tool: &str) -> Option<&str> {
        let tool = current_name(tool);
        let mut owners = Vec::new();
        for (name, tools) in &self.toolsets {
            if !self.is_group(name) && tools.iter().any(|own| current_name(own) == tool) {
                owners.push(name.as_str());
            }
        }
        owners.into_iter().min_by_key(|name| {
            let lacks_switch = !self.configurable.contains(*name);
            (lacks_switch, self.toolsets[*name].len())
        })
    }
}
