//! Holds a measurement against the tools that Hermes recorded for real conversations.
//!
//! Hermes changes faster than the probe does. This is how the checkup notices that it measures too little.

use crate::{BRIDGE, Measurement, deferred};
use anyhow::Result;
use lean_home::install::Install;
use lean_home::toolsets::Catalog;
use lean_home::{Home, Names, Settings, Time, database, files, settings};
use std::collections::BTreeMap;
use std::path::Path;

/// Hermes pins no tools for these, and a command line or a job can choose its own.
const OUTSIDE_GATEWAY: [&str; 2] = ["cli", "cron"];

/// When the config or the install last changed. An earlier conversation may rightly have had other tools.
pub fn last_change(home: &Home, install: &Install) -> Time {
    let mut own = vec![
        home.config_path(),
        home.join(".env"),
        settings::managed_path(),
    ];
    // Hermes makes this folder during its first conversation, which changes nothing.
    let plugins = home.join("plugins");
    if !has_always_been_empty(&plugins) {
        own.push(plugins);
    }
    own.into_iter()
        .chain(install.watched())
        .filter_map(|path| files::modified(&path))
        .max()
        .unwrap_or_default()
}

fn has_always_been_empty(dir: &Path) -> bool {
    let is_as_made = dir
        .metadata()
        .is_ok_and(|about| about.created().ok() == about.modified().ok());
    is_as_made && files::children(dir).is_ok_and(|children| children.is_empty())
}

/// By platform, the tools that its newest conversation since then had and the measurement lacks. MCP servers come and
/// go by themselves, so theirs do not count.
pub fn tools(
    home: &Home,
    settings: &Settings,
    measured: &Measurement,
    since: Time,
) -> Result<BTreeMap<String, Names>> {
    let mut overlooked = BTreeMap::new();
    let platforms = measured
        .figures
        .platforms
        .iter()
        .filter(|(name, _)| !OUTSIDE_GATEWAY.contains(&name.as_str()));
    let pins = database::newest_pins(home, since)?;
    for (platform, cost) in platforms {
        let Some(pin) = pins.get(platform) else {
            continue;
        };
        // A gateway that was not restarted, or an earlier image, ran other code than was measured.
        if pin.code.is_some() && measured.facts.code.is_some() && pin.code != measured.facts.code {
            continue;
        }
        let mut had = deferred::described_or_listed(&pin.tools);
        had.retain(|tool| !tool.starts_with("mcp_") && !BRIDGE.contains(&tool.as_str()));
        for tool in cost.offered() {
            had.remove(tool);
        }
        if platform == "webhook"
            && let Some(catalog) = &measured.facts.dialect.catalog
        {
            had = &had - &tools_of_routes(home, settings, catalog)?;
        }
        if !had.is_empty() {
            overlooked.insert(platform.clone(), had);
        }
    }
    Ok(overlooked)
}

/// A route of the webhook can have a list of its own, in place of the platform's.
fn tools_of_routes(home: &Home, settings: &Settings, catalog: &Catalog) -> Result<Names> {
    let mut toolsets = Vec::new();
    for parent in [
        &["platforms", "webhook"][..],
        &["gateway", "platforms", "webhook"],
        &["webhook"],
    ] {
        let webhook = settings.at(parent);
        for route in [webhook.get("routes"), webhook.at(&["extra", "routes"])]
            .iter()
            .flat_map(|node| node.entries())
        {
            toolsets.extend(route.value.get("toolsets").one_or_many());
        }
    }
    let subscribed: BTreeMap<String, serde_json::Value> =
        files::json(&home.join("webhook_subscriptions.json"))?.unwrap_or_default();
    for names in subscribed
        .values()
        .filter_map(|route| route["toolsets"].as_array())
    {
        toolsets.extend(
            names
                .iter()
                .filter_map(|name| name.as_str())
                .map(str::to_owned),
        );
    }
    Ok(toolsets
        .iter()
        .flat_map(|name| catalog.tools(name))
        .collect())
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
