//! Which platform gets which tools, and which of them are used.

pub mod deferral;
pub mod exposure;
pub mod fit;
pub mod gains;
pub mod idle;
pub mod idle_on_platform;
mod novelty;
pub mod sync;
mod uses;

pub use uses::{Uses, used_lately};

use lean_snapshot::{Snapshot, ToolGroup};

/// The bytes of a toolset or MCP server on one platform. 0 if it was not measured.
pub fn bytes_on(snapshot: &Snapshot, platform: &str, name: &str) -> u64 {
    let Some(measured) = snapshot.measured() else {
        return 0;
    };
    let Some(cost) = measured.figures.platforms.get(platform) else {
        return 0;
    };
    let groups = measured.figures.toolsets(cost);
    let as_toolset = groups.get(&ToolGroup::Toolset(name.to_owned()));
    let as_server = groups.get(&ToolGroup::Server(name.to_owned()));
    as_toolset.or(as_server).copied().unwrap_or(0)
}
