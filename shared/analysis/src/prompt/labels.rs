//! The parts of a request, as a person calls them.

use lean_snapshot::{Section, ToolGroup};
use lean_text::t;

pub fn group_label(group: &ToolGroup) -> String {
    match group {
        ToolGroup::Toolset(name) => name.clone(),
        ToolGroup::Server(name) => t!("mcp-server", name),
    }
}

pub fn section_label(key: &str) -> String {
    match Section::of(key) {
        Section::Instructions => t!("part-instructions"),
        Section::Heading(title) => t!("part-section", title),
        Section::SkillsIndex => t!("part-skills-index"),
        Section::Memory => t!("part-memory"),
        Section::UserProfile => t!("part-user-profile"),
        Section::UserContext => t!("part-user-context"),
        Section::Folders => t!("part-folders"),
        Section::ResponseSchema => t!("part-response-schema"),
        Section::Field(name) => t!("part-field", name),
        Section::Context(file) => file.to_owned(),
        Section::Date | Section::OwnText(_) => key.to_owned(),
    }
}
