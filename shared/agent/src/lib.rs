//! lean-agent: a tool loop whose fixed cost stays flat, however many skills, notes and MCP tools it
//! has.
//!
//! Each module imports only from the groups below its own, and in one direction within a group:
//!
//! 1. `repl`, `conversation`, `setup`: what the commands do.
//! 2. `tools`, `prefix`, `summary`, `history`, `speech`: the parts of a conversation.
//! 3. `chat`, `local`, `mcp`, `skills`: models, MCP servers and the skill library.
//! 4. `routing`, `lineup`, `models`, `providers`, `demand`, `offer`, `definitions`: what is
//!    configured.
//! 5. `log`, `process`, `home`, `console`, `http`, `text`: the surroundings.

mod chat;
mod console;
mod conversation;
mod definitions;
mod demand;
pub mod history;
mod home;
mod http;
mod lineup;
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
mod speech;
mod summary;
mod text;
mod tools;

pub use console::{ALLOW_ALL, Console};
pub use conversation::Start;
pub use home::AgentHome;
pub use providers::Tier;
