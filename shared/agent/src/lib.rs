//! lean-agent: a tool loop whose fixed cost stays flat, however many skills, notes and MCP tools it has.

mod client;
mod console;
mod conversation;
mod history;
mod home;
pub mod local;
mod log;
mod mcp;
pub mod models;
pub mod prefix;
pub mod routing;
pub mod setup;
pub mod skills;
mod summary;
mod tether;
mod tools;

pub use console::Console;
pub use conversation::Conversation;
pub use home::AgentHome;

/// The start of a text, cut at a character.
fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
