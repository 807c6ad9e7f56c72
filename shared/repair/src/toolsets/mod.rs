//! Repairs of the lists of toolsets.

mod defer;
mod init;
mod narrow;
mod remove;
mod restore;
mod sync;

pub(crate) use defer::defer_idle;
pub(crate) use init::init_policy;
pub(crate) use narrow::drop_everywhere;
pub(crate) use remove::remove;
pub(crate) use restore::restore;
pub(crate) use sync::{mend, sync_all, sync_named, sync_unasked};

use anyhow::{Result, ensure};
use lean_snapshot::Snapshot;
use lean_text::t;

fn require_in_use(snapshot: &Snapshot, platforms: &[String]) -> Result<()> {
    for platform in platforms {
        ensure!(
            snapshot.platforms.get()?.contains(platform),
            t!("platform-not-in-use", platform)
        );
    }
    Ok(())
}
