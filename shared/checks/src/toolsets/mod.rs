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

pub use init::init;
pub use repair::{Wishes, repair};

use crate::{Check, Snapshot};
use lean_home::toolsets::Resolver;
use lean_home::{Names, platforms};
use std::collections::BTreeMap;

pub const CHECKS: &[Check] = &[exposed::CHECK, drift::CHECK, idle::CHECK, not_live::CHECK, picture::CHECK];

/// The tools that any platform, in use or not, or any cron job would gain from one config to the other.
pub fn gains(snapshot: &Snapshot, before: Resolver, after: Resolver) -> BTreeMap<String, Names> {
    let listed = after.settings.at(&["platform_toolsets"]).entries().iter().map(|entry| entry.name().into_owned());
    // Without a list, the other platforms follow the same keys as these.
    let platforms =
        listed.filter(|name| platforms::is_known(name)).chain(snapshot.platforms().into_iter().flatten().cloned());
    let by_platform = platforms
        .collect::<Names>()
        .into_iter()
        .map(|platform| (&after.tools(&platform) - &before.tools(&platform), platform));
    let jobs =
        snapshot.jobs().into_iter().flatten().filter(|job| !job.toolsets.is_empty() && after.catalog.jobs_get_servers);
    let by_job = jobs.map(|job| {
        let of = |resolver: Resolver| resolver.with_servers(job.toolsets.iter().cloned().collect());
        (&of(after) - &of(before), lean_text::t!("cron-job", name = &job.name))
    });
    by_platform.chain(by_job).filter(|(tools, _)| !tools.is_empty()).map(|(tools, name)| (name, tools)).collect()
}

/// The bytes of a toolset or MCP server on one platform, if measured.
fn bytes_on(snapshot: &Snapshot, platform: &str, name: &str) -> Option<u64> {
    let figures = &snapshot.measured()?.figures;
    let groups = figures.toolsets(figures.platforms.get(platform)?);
    Some(groups.get(name).or(groups.get(&format!("mcp-{name}"))).copied().unwrap_or(0))
}
