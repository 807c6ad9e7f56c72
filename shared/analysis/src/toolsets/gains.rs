//! What an edit of the config would give to anyone.

use crate::Input;
use anyhow::Result;
use lean_snapshot::{Names, Resolver, Settings, platforms};
use lean_text::t;
use std::collections::BTreeMap;

/// Tools, by the platform or the job that would gain them.
pub type Gains = BTreeMap<String, Names>;

/// The platforms that are in use or have a list. The others follow the same keys as these.
pub fn configured_platforms(input: Input, settings: &Settings) -> Result<Names> {
    let mut names = settings.listed_platforms();
    names.retain(|name| platforms::is_known(name));
    Ok(&names | input.snapshot.platforms.get()?)
}

/// One release adds a newly shipped toolset to every list by itself. Unless it is known to be this
/// home's, that is left out.
pub fn settled_tools(input: Input, resolver: Resolver, platform: &str) -> Names {
    let mut tools = resolver.tools(platform);
    if !input.is_dialect_certain() {
        for toolset in &resolver.catalog.recent {
            tools = &tools - &resolver.catalog.tools(toolset);
        }
    }
    tools
}

/// What any platform, in use or not, or any cron job would gain from one config to the other.
pub fn between(input: Input, before: &Settings, after: &Settings) -> Result<Gains> {
    let before = input.resolver_for(before)?;
    let after = input.resolver_for(after)?;
    let mut gains = Gains::new();
    for platform in configured_platforms(input, after.settings)? {
        let tools = &settled_tools(input, after, &platform) - &before.tools(&platform);
        if !tools.is_empty() {
            gains.insert(platform, tools);
        }
    }
    // Jobs that cannot be read do not run.
    for job in input.snapshot.jobs.if_readable().into_iter().flatten() {
        if job.toolsets.is_empty() || !after.rules.jobs_get_servers {
            continue;
        }
        let servers = &after.servers_of_job(&job.toolsets) - &before.servers_of_job(&job.toolsets);
        if !servers.is_empty() {
            gains.insert(t!("cron-job", name = &job.name), servers);
        }
    }
    Ok(gains)
}
