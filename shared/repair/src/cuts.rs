//! What an edit of the config takes from each platform, so that it can be had back.

use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::gains::configured_platforms;
use lean_analysis::toolsets::sync::Lists;
use lean_snapshot::toolsets::KANBAN;
use lean_snapshot::{Cut, Names, Settings};

/// The toolsets and servers that the platform has, by its list or by a key for all platforms.
pub(crate) fn holdings(lists: Lists, platform: &str) -> Names {
    let tools = lists.resolver.tools(platform);
    let mut names = lists.effective(platform);
    names.insert(KANBAN.to_owned());
    names.retain(|name| !lists.resolver.tools_of(name).is_disjoint(&tools));
    names
}

pub(crate) fn between(input: Input, before: &Settings, after: &Settings) -> Result<Vec<Cut>> {
    let mut cuts = Vec::new();
    for platform in configured_platforms(input, before)? {
        let had = holdings(Lists::of(input, before)?, &platform);
        for group in &had - &holdings(Lists::of(input, after)?, &platform) {
            let platform = platform.clone();
            cuts.push(Cut::FromPlatform { group, platform });
        }
    }
    Ok(cuts)
}
