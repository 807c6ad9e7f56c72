//! lean-agent: a tool loop whose fixed cost stays flat, however many skills, notes and MCP tools it
//! has.
//!
//! Each module imports only from the groups below its own, and in one direction within a group:
//!
//! 1. `repl`, `conversation`, `setup`: what the commands do.
//! 2. `tools`, `prefix`, `summary`, `history`: the parts of a conversation.
//! 3. `chat`, `local`, `mcp`, `skills`: models, MCP servers and the skill library.
//! 4. `fallback`, `routing`, `models`, `providers`, `offer`, `definitions`: what is configured.
//! 5. `log`, `home`, `console`, `http`, `process`, `text`: the surroundings.

mod chat;
mod console;
mod conversation;
mod definitions;
mod fallback;
mod history;
mod home;
mod http;
pub mod local;
mod log;
mod mcp;
mod models;
mod offer;
pub mod prefix;
mod process;
mod providers;
pub mod repl;
pub mod routing;
pub mod setup;
pub mod skills;
mod summary;
mod text;
mod tools;

pub use console::{ALLOW_ALL, Console};
pub use conversation::Start;
pub use home::AgentHome;
pub use providers::Tier;
