//! `spend/`: where the tokens go.

mod budget;
mod cache;
mod growth;
mod job;
mod long_chat;
mod model;

use crate::check::Check;
use lean_snapshot::{Conversation, local_day};
use lean_text::t;

pub const CHECKS: &[Check] = &[
    job::CHECK,
    growth::CHECK,
    long_chat::CHECK,
    cache::CHECK,
    model::CHECK,
    budget::CHECK,
];

/// Its title is the user's own text, and stays out of a message.
fn conversation_label(conversation: &Conversation) -> String {
    t!(
        "conversation-label",
        platform = conversation.starter.platform(),
        day = local_day(conversation.started).to_string()
    )
}
