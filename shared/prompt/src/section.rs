//! The names of the parts of a prompt, as a cost stores them.

use std::ops::Range;

pub const SKILLS_INDEX: &str = "skills_index";
pub const MEMORY: &str = "memory";
pub const USER_PROFILE: &str = "user_profile";
/// Changes by a few bytes from day to day.
pub const DATE: &str = "date";
/// Text under no heading.
pub(crate) const INSTRUCTIONS: &str = "instructions";
pub(crate) const USER_CONTEXT: &str = "user_context";
pub(crate) const RESPONSE_SCHEMA: &str = "response_schema";
pub(crate) const FOLDERS: &str = "folders";
pub(crate) const FIELD_PREFIX: &str = "field: ";
const CONTEXT_PREFIX: &str = "context: ";
/// Of a heading that becomes a name.
const TITLE_CHARACTERS: usize = 60;

/// What a key of a cost's `sections` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section<'a> {
    /// What the agent itself says under no heading.
    Instructions,
    /// What it says under this one.
    Heading(&'a str),
    /// What it says under none in a user's message.
    UserContext,
    Date,
    /// The paths of the working folder and of HOME, which differ from one checkout to the next.
    Folders,
    SkillsIndex,
    Memory,
    UserProfile,
    ResponseSchema,
    /// A part of the body that is not known, by its key or type.
    Field(&'a str),
    /// A file such as AGENTS.md.
    Context(&'a str),
    /// Text that the user wrote, by where it is edited.
    OwnText(&'a str),
}

impl<'a> Section<'a> {
    pub fn of(key: &'a str) -> Self {
        if let Some(title) = key.strip_prefix("# ") {
            return Self::Heading(title);
        }
        if let Some(file) = key.strip_prefix(CONTEXT_PREFIX) {
            return Self::Context(file);
        }
        if let Some(name) = key.strip_prefix(FIELD_PREFIX) {
            return Self::Field(name);
        }
        match key {
            INSTRUCTIONS => Self::Instructions,
            USER_CONTEXT => Self::UserContext,
            DATE => Self::Date,
            FOLDERS => Self::Folders,
            SKILLS_INDEX => Self::SkillsIndex,
            MEMORY => Self::Memory,
            USER_PROFILE => Self::UserProfile,
            RESPONSE_SCHEMA => Self::ResponseSchema,
            other => Self::OwnText(other),
        }
    }

    /// It fills up or changes by itself, and so is no growth.
    pub fn is_unsettled(self) -> bool {
        matches!(
            self,
            Self::Memory | Self::UserProfile | Self::Date | Self::Folders
        )
    }
}

pub(crate) fn heading_key(title: &str) -> String {
    format!("# {:.TITLE_CHARACTERS$}", title.trim())
}

pub(crate) fn context_key(file: &str) -> String {
    format!("{CONTEXT_PREFIX}{file}")
}

/// A stretch of a prompt, with the key of its section.
pub(crate) struct Span {
    pub name: String,
    pub range: Range<usize>,
}

impl Span {
    pub fn new(name: &str, range: Range<usize>) -> Self {
        Self {
            name: name.to_owned(),
            range,
        }
    }
}
