//! `toolsets/`: which platform gets which tools.

mod drift;
mod exposed;
pub mod idle;
mod init;
mod narrow;
pub mod not_live;
mod picture;
mod repair;
mod rule;
mod uses;

pub(crate) use drift::used_lately;
pub use init::init;
pub use repair::{Task, repair};

use crate::{Check, Snapshot};
use lean_home::toolsets::Resolver;
use lean_home::{Names, Settings, platforms};
use std::collections::BTreeMap;

pub const CHECKS: &[Check] = &[
    exposed::CHECK,
    drift::CHECK,
    idle::CHECK,
    not_live::CHECK,
    picture::CHECK,
];

/// The platforms that are in use or have a list. The others follow the same keys as these.
pub(crate) fn configured_platforms(snapshot: &Snapshot, settings: &Settings) -> Names {
    let listed = settings
        .at(&["platform_toolsets"])
        .entries()
        .iter()
        .map(|entry| entry.name().into_owned());
    let in_use = snapshot.platforms().into_iter().flatten().cloned();
    listed
        .filter(|name| platforms::is_known(name))
        .chain(in_use)
        .collect()
}

/// One release adds a newly shipped toolset to every list by itself. Unless it is known to be this home's, that is left out.
pub(crate) fn settled_tools(snapshot: &Snapshot, resolver: Resolver, platform: &str) -> Names {
    let mut tools = resolver.tools(platform);
    if snapshot.dialects().len() > 1 {
        for toolset in &resolver.catalog.recent {
            tools = &tools - &resolver.catalog.tools(toolset);
        }
    }
    tools
}

/// The tools that any platform, in use or not, or any cron job would gain from one config to the other.
pub(crate) fn gains(
    snapshot: &Snapshot,
    before: Resolver,
    after: Resolver,
) -> BTreeMap<String, Names> {
    let by_platform = configured_platforms(snapshot, after.settings)
        .into_iter()
        .map(|platform| {
            (
                &settled_tools(snapshot, after, &platform) - &before.tools(&platform),
                platform,
            )
        });
    let jobs = snapshot
        .jobs()
        .into_iter()
        .flatten()
        .filter(|job| !job.toolsets.is_empty() && after.rules.jobs_get_servers);
    let by_job = jobs.map(|job| {
        let of = |resolver: Resolver| resolver.with_servers(job.toolsets.iter().cloned().collect());
        (
            &of(after) - &of(before),
            lean_text::t!("cron-job", name = &job.name),
        )
    });
    by_platform
        .chain(by_job)
        .filter(|(tools, _)| !tools.is_empty())
        .map(|(tools, name)| (name, tools))
        .collect()
}

/// The bytes of a toolset or MCP server on one platform, if measured.
fn bytes_on(snapshot: &Snapshot, platform: &str, name: &str) -> Option<u64> {
    let figures = &snapshot.measured()?.figures;
    let groups = figures.toolsets(figures.platforms.get(platform)?);
    Some(
        groups
            .get(name)
            .or(groups.get(&format!("mcp-{name}")))
            .copied()
            .unwrap_or(0),
    )
}
