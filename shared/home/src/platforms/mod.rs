//! Which platforms there are, and which of them a home uses.

mod known;
mod used;

pub use known::{is_chat, is_known, known};
pub use used::{has_home_channel, in_use};
