//! From the names in config.yaml to toolsets and tools.

mod catalog;
mod resolve;

pub use catalog::{Catalog, current_name};
pub use resolve::{KANBAN, NO_MCP, Resolver, literal_list};
