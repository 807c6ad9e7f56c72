//! One skill's SKILL.md, read.

use super::conditions::Conditions;
use super::frontmatter;
use super::scan::Folder;
use crate::files;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The index cuts a longer description, and ends it with three dots.
const DESCRIPTION_LIMIT: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Skill {
    pub dir: PathBuf,
    /// Its place among the library's roots. In a home, 0 is the home's own and the others are
    /// external.
    pub root: usize,
    pub folder: Folder,
    pub name: String,
    pub dir_name: String,
    pub category: String,
    /// In full. The index cuts it.
    pub description: String,
    pub tags: Vec<String>,
    pub conditions: Conditions,
    /// The environment variables that it says it needs.
    pub variables: Vec<String>,
    pub has_invalid_yaml: bool,
    /// Hermes lists a file that is not UTF-8, and cannot load it.
    pub is_utf8: bool,
    pub body: String,
    /// When SKILL.md was last written.
    pub modified: Option<crate::Time>,
    /// Only of a skill that shares a name with another.
    pub identity: Option<Identity>,
}

/// What tells two skills of one name apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// SKILL.md, with all links followed.
    pub real_file: PathBuf,
    /// Of SKILL.md.
    pub digest: String,
}

/// The text as Python reads it, or `None` if it is not UTF-8.
pub(super) fn python_text(path: &Path) -> Result<Option<String>> {
    let bytes = files::read(path, files::TEXT_LIMIT)?.unwrap_or_default();
    let Ok(text) = String::from_utf8(bytes) else {
        return Ok(None);
    };
    if text.contains('\r') {
        return Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n")));
    }
    Ok(Some(text))
}

/// The category of what lies in this folder below a root.
pub(super) fn category(folder: &Path) -> String {
    if folder.as_os_str().is_empty() {
        "general".to_owned()
    } else {
        lean_text::path(folder)
    }
}

/// Each is a name, or a mapping with one.
fn required_variables(fields: &lean_config::Node) -> Vec<String> {
    let mut names = fields.at(&["prerequisites", "env_vars"]).one_or_many();
    for entry in fields
        .get("required_environment_variables")
        .list()
        .unwrap_or_default()
    {
        if let Some(name) = entry.str().or(entry.get("name").str()) {
            names.push(name.to_owned());
        }
    }
    names
}

impl Skill {
    pub fn read(file: &Path, root_dir: &Path, root: usize) -> Result<Self> {
        let dir = file.parent().unwrap_or(root_dir);
        let dir_name = files::name(dir);
        let relative = dir.strip_prefix(root_dir).unwrap_or(dir);
        // A skill that lies directly in a root is a category of its own.
        let category_dir = match relative.parent() {
            Some(parent) if !parent.as_os_str().is_empty() => parent,
            _ => relative,
        };
        let text = python_text(file)?;
        let parsed = frontmatter::parse(text.as_deref().unwrap_or(""));
        let name = match parsed.fields.entry("name") {
            Some(entry) => entry.value.python_str(),
            None => dir_name.clone(),
        };
        let mut tags = parsed.fields.get("tags").one_or_many();
        tags.extend(
            parsed
                .fields
                .at(&["metadata", "hermes", "tags"])
                .one_or_many(),
        );
        Ok(Self {
            dir: dir.to_owned(),
            root,
            folder: Folder::default(),
            name,
            dir_name,
            category: category(category_dir),
            description: parsed.description(),
            tags,
            conditions: Conditions::of(&parsed.fields),
            variables: required_variables(&parsed.fields),
            has_invalid_yaml: parsed.is_fallback,
            is_utf8: text.is_some(),
            body: parsed.body.to_owned(),
            modified: files::modified(file),
            identity: None,
        })
    }

    /// It lies in the home's own folder of skills.
    pub fn is_own(&self) -> bool {
        self.root == 0
    }

    /// Its SKILL.md.
    pub fn file(&self) -> PathBuf {
        self.dir.join("SKILL.md")
    }

    /// Hermes loads and disables a skill by either name.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.dir_name == name
    }

    pub fn index_line(&self) -> String {
        self.index_line_as(&self.name)
    }

    pub(super) fn index_line_as(&self, name: &str) -> String {
        if self.description.is_empty() {
            return format!("    - {name}\n");
        }
        if self.description.chars().nth(DESCRIPTION_LIMIT).is_none() {
            return format!("    - {name}: {}\n", self.description);
        }
        let start: String = self
            .description
            .chars()
            .take(DESCRIPTION_LIMIT - 3)
            .collect();
        format!("    - {name}: {start}...\n")
    }
}
