//! Which platforms a home uses.

use crate::dotenv::Variables;
use crate::platforms::{ALWAYS, GATEWAY_PLATFORMS, Platform};
use crate::{Names, Settings};

/// The sections of the config that hold a block for each platform, in order of precedence.
const PLATFORM_SECTIONS: [&[&str]; 2] = [&["platforms"], &["gateway", "platforms"]];

/// `seen` are platforms with other signs of life: connected now, or talked to lately.
pub fn in_use(settings: &Settings, variables: &Variables, seen: Names) -> Names {
    let mut used = seen;
    for platform in GATEWAY_PLATFORMS {
        if is_on_by_variables(platform, variables)
            || switch_in_config(settings, platform.name) == Some(true)
        {
            used.insert(platform.name.to_owned());
        }
    }
    // A plugin's platform is known only by its block.
    for section in PLATFORM_SECTIONS {
        for block in settings.at(section).entries() {
            if switch_in_config(settings, &block.name()) == Some(true) {
                used.insert(block.name().into_owned());
            }
        }
    }
    used.retain(|name| switch_in_config(settings, name) != Some(false));
    used.extend(ALWAYS.map(str::to_owned));
    used
}

/// A block at the top level goes before those in the sections.
fn switch_in_config(settings: &Settings, platform: &str) -> Option<bool> {
    if let Some(switch) = settings.at(&[platform, "enabled"]).switch() {
        return Some(switch);
    }
    PLATFORM_SECTIONS
        .iter()
        .find_map(|section| settings.at(section).get(platform).get("enabled").switch())
}

fn is_on_by_variables(platform: &Platform, variables: &Variables) -> bool {
    if platform.all_of.is_empty() && platform.any_of.is_empty() {
        return false;
    }
    let has_all = platform.all_of.iter().all(|name| is_set(name, variables));
    let has_any = platform.any_of.iter().any(|name| is_set(name, variables));
    has_all && (has_any || platform.any_of.is_empty())
}

fn is_set(name: &str, variables: &Variables) -> bool {
    let Some(value) = variables.get(name) else {
        return false;
    };
    if name.ends_with("_ENABLED") {
        return matches!(value.to_lowercase().as_str(), "true" | "1" | "yes" | "on");
    }
    true
}

/// Where Hermes sends a message for this platform when no chat is named.
pub fn home_channel(platform: &str, variables: &Variables) -> Option<String> {
    for kind in ["CHANNEL", "ROOM", "ADDRESS"] {
        let name = format!("{}_HOME_{kind}", platform.to_uppercase());
        let other_spelling = name.replace("QQBOT", "QQ");
        if let Some(chat) = variables.get(&name).or(variables.get(&other_spelling)) {
            return Some(chat);
        }
    }
    None
}
