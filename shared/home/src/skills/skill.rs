//! Each skill's SKILL.md, read.

use super::{Folder, Scan, frontmatter};
use crate::files;
use anyhow::Result;
use lean_config::Node;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Skill {
    pub dir: PathBuf,
    /// Its place among [`Library::roots`]. In a home, 0 is the home's own and the others are external.
    pub root: usize,
    pub folder: Folder,
    pub name: String,
    pub dir_name: String,
    pub category: String,
    /// In full. The index cuts it.
    pub description: String,
    pub tags: Vec<String>,
    pub conditions: Conditions,
    pub has_invalid_yaml: bool,
    /// Hermes lists a file that is not UTF-8, and cannot load it.
    pub is_utf8: bool,
    pub body: String,
}

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub platforms: Vec<String>,
    pub environments: Vec<String>,
    pub session_platforms: Vec<String>,
    pub requires_tools: Vec<String>,
    pub requires_toolsets: Vec<String>,
    pub fallback_for_tools: Vec<String>,
    pub fallback_for_toolsets: Vec<String>,
    /// A condition whose value is not a list. Hermes reads a string letter by letter, and fails on anything else.
    pub malformed: Option<(&'static str, Option<String>)>,
}

impl Conditions {
    fn of(fields: &Node) -> Self {
        let words = |key| {
            let node = fields.get(key);
            let items = node.list().unwrap_or(if node.is_truthy() {
                std::slice::from_ref(node)
            } else {
                &[]
            });
            items
                .iter()
                .map(|item| item.python_str().trim().to_lowercase())
                .collect()
        };
        let mut malformed = None;
        let mut names = |key: &'static str| {
            let Some(entry) = fields.at(&["metadata", "hermes"]).entry(key) else {
                return Vec::new();
            };
            let keys = entry.value.is_map().then(|| {
                entry
                    .value
                    .entries()
                    .iter()
                    .map(|entry| entry.name().into_owned())
                    .collect()
            });
            entry.value.names().or(keys).unwrap_or_else(|| {
                malformed = Some((key, entry.value.str().map(str::to_owned)));
                entry
                    .value
                    .str()
                    .unwrap_or("")
                    .chars()
                    .map(String::from)
                    .collect()
            })
        };
        Self {
            platforms: words("platforms"),
            environments: words("environments"),
            session_platforms: fields
                .at(&["metadata", "hermes", "session_platforms"])
                .one_or_many(),
            requires_tools: names("requires_tools"),
            requires_toolsets: names("requires_toolsets"),
            fallback_for_tools: names("fallback_for_tools"),
            fallback_for_toolsets: names("fallback_for_toolsets"),
            malformed,
        }
    }
}

/// The text as Python reads it, or `None` if it is not UTF-8.
fn python_text(path: &Path) -> Result<Option<String>> {
    let text = String::from_utf8(files::read(path, files::TEXT_LIMIT)?.unwrap_or_default()).ok();
    Ok(text.map(|text| {
        if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text
        }
    }))
}

fn description(fields: &Node) -> String {
    let node = fields.get("description");
    if node.is_truthy() {
        node.python_str()
            .trim()
            .trim_matches(['\'', '"'])
            .to_owned()
    } else {
        String::new()
    }
}

fn category(folder: &Path) -> String {
    if folder.as_os_str().is_empty() {
        "general".to_owned()
    } else {
        lean_text::path(folder)
    }
}

impl Skill {
    pub fn read(file: &Path, root_dir: &Path, root: usize) -> Result<Self> {
        let dir = file.parent().unwrap_or(root_dir);
        let relative = dir.strip_prefix(root_dir).unwrap_or(dir);
        let text = python_text(file)?;
        let parsed = frontmatter::parse(text.as_deref().unwrap_or(""));
        let dir_name = files::name(dir);
        Ok(Self {
            dir: dir.to_owned(),
            root,
            folder: Folder::default(),
            name: parsed
                .fields
                .entry("name")
                .map_or_else(|| dir_name.clone(), |entry| entry.value.python_str()),
            dir_name,
            category: category(
                relative
                    .parent()
                    .filter(|parent| !parent.as_os_str().is_empty())
                    .unwrap_or(relative),
            ),
            description: description(&parsed.fields),
            tags: [&["tags"][..], &["metadata", "hermes", "tags"]]
                .map(|path| parsed.fields.at(path).one_or_many())
                .concat(),
            conditions: Conditions::of(&parsed.fields),
            has_invalid_yaml: parsed.is_fallback,
            is_utf8: text.is_some(),
            body: parsed.body.to_owned(),
        })
    }

    /// Hermes loads and disables a skill by either name.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.dir_name == name
    }

    pub fn index_line(&self) -> String {
        self.index_line_as(&self.name)
    }

    pub(super) fn index_line_as(&self, name: &str) -> String {
        let cut = |length| {
            self.description
                .char_indices()
                .nth(length)
                .map(|(at, _)| &self.description[..at])
        };
        match cut(60).and(cut(57)) {
            _ if self.description.is_empty() => format!("    - {name}\n"),
            Some(start) => format!("    - {name}: {start}...\n"),
            None => format!("    - {name}: {}\n", self.description),
        }
    }
}

/// All skills below some folders, in Hermes's order.
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub roots: Vec<PathBuf>,
    pub skills: Vec<Skill>,
    /// Each category's text.
    pub categories: BTreeMap<String, String>,
    /// Where symbolic links among the skills lead.
    pub linked: Vec<PathBuf>,
    /// What could not be read, each with its cause.
    pub unreadable: Vec<String>,
}

impl Library {
    pub fn read(scans: &[Scan]) -> Self {
        let mut library = Self::default();
        for (root, scan) in scans.iter().enumerate() {
            library.roots.push(scan.root.clone());
            library.linked.extend(scan.linked.iter().cloned());
            library.unreadable.extend(scan.unreadable.iter().cloned());
            for file in &scan.skills {
                match Skill::read(file, &scan.root, root) {
                    Ok(skill) => library.skills.push(Skill {
                        folder: scan.folder,
                        ..skill
                    }),
                    Err(error) => library.unreadable.push(format!("{error:#}")),
                }
            }
            for file in &scan.descriptions {
                let text = description(
                    &frontmatter::parse(&python_text(file).ok().flatten().unwrap_or_default())
                        .fields,
                );
                let folder = file
                    .parent()
                    .and_then(|dir| dir.strip_prefix(&scan.root).ok());
                if let Some(folder) = folder.filter(|_| !text.is_empty()) {
                    library.categories.entry(category(folder)).or_insert(text);
                }
            }
        }
        library
    }

    /// A skill's path below its root, as `skill_view` also takes it.
    pub fn relative<'a>(&self, skill: &'a Skill) -> &'a Path {
        skill
            .dir
            .strip_prefix(&self.roots[skill.root])
            .unwrap_or(&skill.dir)
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Skill> {
        let by_path = name.replace(':', "/");
        self.skills.iter().filter(move |skill| {
            skill.answers_to(name) || self.relative(skill) == Path::new(&by_path)
        })
    }
}
