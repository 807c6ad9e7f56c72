//! When a heavy part of the home is too heavy, and what prunes it.

use lean_snapshot::HeavyPart;
use lean_text::t;

/// Without a baseline, a part of this size speaks all the same.
pub const HUGE: u64 = 2 << 30;

pub fn pruning_advice(part: HeavyPart) -> String {
    match part {
        HeavyPart::Database | HeavyPart::Sessions => t!("prune-database"),
        HeavyPart::Snapshots => t!("prune-snapshots"),
        HeavyPart::Backups => t!("prune-backups"),
        HeavyPart::Checkpoints => t!("prune-checkpoints"),
        HeavyPart::CronOutput => t!("prune-cron-output"),
        HeavyPart::Cache => t!("prune-cache"),
        HeavyPart::OwnBackups => t!("prune-own-backups"),
    }
}
