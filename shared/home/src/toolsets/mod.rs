//! From the names in config.yaml to toolsets and tools.

mod group;
mod resolve;

pub use crate::dialect::{Catalog, current_name};
pub use crate::settings::LISTS;
pub use group::{ToolGroup, plain_name};
pub use resolve::{KANBAN, NO_MCP, Resolver, literal_list};
