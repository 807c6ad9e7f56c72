//! The only writer: the state folder, atomic replacement, backups and rollback.

mod atomic;
mod backup;
mod change;
mod job_list;
mod moving;
mod refill;
mod restore;
mod rollback;
mod state;
mod step;
mod trim;

pub use atomic::{Access, Written, create_dirs, replace};
pub use backup::BackupSummary;
pub use change::{Change, Committed};
pub use moving::move_dir;
pub use rollback::{POLICY_TOOL, Undone};
pub use state::Store;
pub use step::Step;
