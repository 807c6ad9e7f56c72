//! Holds a measurement against the tools that Hermes recorded for real conversations.
//!
//! Hermes changes faster than the probe does. This is how the checkup notices that it measures too
//! little.

use crate::deferred::{self, TOOL_SEARCH_TOOLS};
use crate::measurement::Measurement;
use anyhow::Result;
use lean_home::install::Install;
use lean_home::toolsets::Catalog;
use lean_home::{Home, Names, Settings, Time, database, files, settings};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

/// Hermes pins no tools for these, and a command line or a job can choose its own.
const OUTSIDE_GATEWAY: [&str; 2] = ["cli", "cron"];
/// The places in the config where Hermes looks for the webhook's settings.
const WEBHOOK_SECTIONS: [&[&str]; 3] = [
    &["platforms", "webhook"],
    &["gateway", "platforms", "webhook"],
    &["webhook"],
];

/// When the config or the install last changed. An earlier conversation may rightly have had other
/// tools.
pub fn last_change(home: &Home, install: &Install) -> Time {
    let mut paths = install.watched();
    paths.extend([
        home.config_path(),
        home.join(".env"),
        settings::managed_path(),
    ]);
    // Hermes makes this folder during its first conversation, which changes nothing.
    let plugins = home.join("plugins");
    if !has_always_been_empty(&plugins) {
        paths.push(plugins);
    }

    let mut last = Time::default();
    for path in paths {
        if let Some(modified) = files::modified(&path) {
            last = last.max(modified);
        }
    }
    last
}

/// False where that cannot be told, as on a file system that keeps no time of creation.
fn has_always_been_empty(dir: &Path) -> bool {
    if let Ok(metadata) = dir.metadata()
        && let Ok(created) = metadata.created()
        && let Ok(modified) = metadata.modified()
        && let Ok(children) = files::children(dir)
    {
        created == modified && children.is_empty()
    } else {
        false
    }
}

/// By platform, the tools that its newest conversation since then had and the measurement lacks.
/// MCP servers come and go by themselves, so theirs do not count.
pub fn tools(
    home: &Home,
    settings: &Settings,
    measured: &Measurement,
    since: Time,
) -> Result<BTreeMap<String, Names>> {
    let pins = database::newest_pins(home, since)?;
    let mut overlooked = BTreeMap::new();
    for (platform, cost) in &measured.figures.platforms {
        if OUTSIDE_GATEWAY.contains(&platform.as_str()) {
            continue;
        }
        let Some(pin) = pins.get(platform) else {
            continue;
        };
        // A gateway that was not restarted, or an earlier image, ran other code than was measured.
        if let Some(pinned_code) = &pin.code
            && let Some(measured_code) = &measured.facts.code
            && pinned_code != measured_code
        {
            continue;
        }

        let mut missing = deferred::described_or_listed(&pin.tools);
        missing.retain(|tool| {
            !tool.starts_with("mcp_") && !TOOL_SEARCH_TOOLS.contains(&tool.as_str())
        });
        for tool in cost.offered() {
            missing.remove(tool);
        }
        if platform == "webhook"
            && let Some(catalog) = &measured.facts.dialect.catalog
        {
            for tool in tools_of_routes(home, settings, catalog)? {
                missing.remove(&tool);
            }
        }
        if !missing.is_empty() {
            overlooked.insert(platform.clone(), missing);
        }
    }
    Ok(overlooked)
}

/// A route of the webhook can have a list of its own, in place of the platform's.
fn tools_of_routes(home: &Home, settings: &Settings, catalog: &Catalog) -> Result<Names> {
    let mut toolsets = toolsets_of_configured_routes(settings);
    toolsets.extend(toolsets_of_subscriptions(home)?);
    let mut tools = Names::new();
    for toolset in &toolsets {
        tools.extend(catalog.tools(toolset));
    }
    Ok(tools)
}

fn toolsets_of_configured_routes(settings: &Settings) -> Vec<String> {
    let mut toolsets = Vec::new();
    for section in WEBHOOK_SECTIONS {
        let webhook = settings.at(section);
        for routes in [webhook.get("routes"), webhook.at(&["extra", "routes"])] {
            for route in routes.entries() {
                toolsets.extend(route.value.get("toolsets").one_or_many());
            }
        }
    }
    toolsets
}

/// Of the routes that `hermes webhook subscribe` has added.
fn toolsets_of_subscriptions(home: &Home) -> Result<Vec<String>> {
    let path = home.join("webhook_subscriptions.json");
    let Some(routes) = files::json::<BTreeMap<String, Value>>(&path)? else {
        return Ok(Vec::new());
    };
    let mut toolsets = Vec::new();
    for route in routes.values() {
        if let Value::Array(names) = &route["toolsets"] {
            toolsets.extend(names.iter().filter_map(Value::as_str).map(str::to_owned));
        }
    }
    Ok(toolsets)
}

#[cfg(test)]
mod tests {
    use super::has_always_been_empty;

    #[test]
    fn a_folder_that_has_a_plugin_or_has_lost_one_is_a_change() {
        let dir = tempfile::tempdir().unwrap();
        let knows_birth = dir.path().metadata().unwrap().created().is_ok();
        assert_eq!(has_always_been_empty(dir.path()), knows_birth);
        std::fs::create_dir(dir.path().join("plugin")).unwrap();
        assert!(!has_always_been_empty(dir.path()));
        std::fs::remove_dir(dir.path().join("plugin")).unwrap();
        let later = std::time::SystemTime::now() + std::time::Duration::from_secs(1);
        std::fs::File::open(dir.path())
            .unwrap()
            .set_modified(later)
            .unwrap();
        assert!(!has_always_been_empty(dir.path()));
    }
}
