//! The parts of a request, as a person calls them.

use lean_snapshot::{MEMORY, SKILLS_INDEX, ToolGroup, USER_PROFILE};
use lean_text::t;

/// The section of what the agent itself says before any heading.
pub const INSTRUCTIONS: &str = "instructions";

pub fn group_label(group: &ToolGroup) -> String {
    match group {
        ToolGroup::Toolset(name) => name.clone(),
        ToolGroup::Server(name) => t!("mcp-server", name),
    }
}

pub fn section_label(section: &str) -> String {
    match section {
        SKILLS_INDEX => t!("part-skills-index"),
        MEMORY => t!("part-memory"),
        USER_PROFILE => t!("part-user-profile"),
        INSTRUCTIONS => t!("part-instructions"),
        other => match other.strip_prefix("# ") {
            Some(title) => t!("part-section", title),
            None => other.to_owned(),
        },
    }
}
