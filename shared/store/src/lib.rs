//! The only writer: the state folder, atomic replacement, backups and rollback.

mod atomic;
mod state;

pub use atomic::{Access, Written, create_dirs, replace};
pub use state::{Store, pretty_json};
