//! Which model gets a message.

mod difficulty;
mod route;

pub use difficulty::tier;
pub(crate) use difficulty::{is_small_talk, needs_tools};
pub(crate) use route::{Origin, Route, TO_CLOUD};
