//! The ways in which releases differ. `probe/lean_dialect.py` has the trial for each.

use crate::Names;
use serde::{Deserialize, Serialize};

/// How `platform_toolsets`, `agent.disabled_toolsets` and a job's list are read.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct ListRules {
    pub kanban: Kanban,
    /// A platform's list may be a string such as `'["web"]'`.
    pub parses_strings: bool,
    /// So may `agent.disabled_toolsets`, where any other string is one name.
    pub parses_disabled_strings: bool,
    /// The name `hermes` stands for the bundles of the CLI and the API server.
    pub expands_hermes: bool,
    /// Discord's own toolsets, which are off by default, come on once its bundle stands in a list.
    pub list_wakes_restricted: bool,
    /// A toolset counts as off once all its tools are disabled.
    pub prunes_emptied: bool,
    /// Disabling a bundle takes away only what it has beyond the CLI's.
    pub disabled_bundle_spares_core: bool,
    /// `HASS_TOKEN` switches the toolset `homeassistant` on.
    pub token_wakes_homeassistant: bool,
    /// `known_builtin_toolsets` keeps a later release from switching a removed toolset on again.
    pub records_declined: bool,
    /// A cron job with a list of its own also gets the MCP servers, as a platform does.
    pub jobs_get_servers: bool,
    /// `cron.allow_agent_scheduling` lets a job have the toolset `cronjob`.
    pub jobs_may_schedule: bool,
}

/// The settings that this release has for spending less.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Levers {
    /// What `tools.tool_search.defer` has when it is not set. `None` where there is no such key,
    /// and tool search takes only the tools of MCP servers and plugins.
    pub deferred_by_default: Option<Names>,
    /// The gateway itself ends chats by `session_reset`. Later releases leave that to a plugin.
    pub resets_chats: bool,
}

/// What switches kanban's tools on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kanban {
    /// The top-level `toolsets` key alone, for all platforms at once.
    #[default]
    Global,
    /// A platform's list. The top-level key reaches the platforms that have none.
    Listed,
}

/// What happens to skills that share a name. Where no rule applies, none of them loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct SkillRules {
    /// Of copies with the same SKILL.md in one folder of skills, the least deep one loads.
    pub shallower_twin_loads: bool,
    /// The home's own skill goes before that of `skills.create_dir`, and that before an external
    /// one.
    pub nearer_folder_wins: bool,
    /// The index lists only the copy that loads, or else each copy by its path.
    pub index_names_paths: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct YamlRules {
    /// A key that is set twice makes the whole file unreadable. Otherwise the last one counts.
    pub rejects_duplicate_keys: bool,
}

impl YamlRules {
    /// The gateway has a stricter reader of its own in the releases that use PyYAML, which are
    /// those that take a key twice.
    pub fn gateway_rejects_tabs(self) -> bool {
        !self.rejects_duplicate_keys
    }
}
