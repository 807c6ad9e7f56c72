//! All skills below some folders, in Hermes's order.

use super::frontmatter;
use super::scan::{LinkLoop, Scan};
use super::skill::{Identity, Skill, category, python_text};
use crate::files;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Library {
    pub roots: Vec<PathBuf>,
    pub skills: Vec<Skill>,
    /// Each category's text.
    pub categories: BTreeMap<String, String>,
    /// Where symbolic links among the skills lead.
    pub linked: Vec<PathBuf>,
    pub loops: Vec<LinkLoop>,
    /// What could not be read, each with its cause.
    pub unreadable: Vec<String>,
}

impl Library {
    pub fn read(scans: &[Scan]) -> Self {
        let mut library = Self::default();
        for (root, scan) in scans.iter().enumerate() {
            library.roots.push(scan.root.clone());
            library.loops.extend_from_slice(&scan.loops);
            library.linked.extend_from_slice(&scan.linked);
            library.unreadable.extend_from_slice(&scan.unreadable);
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
                library.read_category(file, &scan.root);
            }
        }
        library.identify_namesakes();
        library
    }

    fn read_category(&mut self, file: &Path, root_dir: &Path) {
        // Hermes, too, lists a category without the text that it cannot read.
        let Ok(Some(text)) = python_text(file) else {
            return;
        };
        let description = frontmatter::parse(&text).description();
        if !description.is_empty()
            && let Some(dir) = file.parent()
            && let Ok(folder) = dir.strip_prefix(root_dir)
        {
            self.categories
                .entry(category(folder))
                .or_insert(description);
        }
    }

    fn identify_namesakes(&mut self) {
        let mut dirs = HashSet::new();
        for skill in self.shared_names().into_values().flatten() {
            dirs.insert(skill.dir.clone());
        }
        for skill in &mut self.skills {
            if dirs.contains(&skill.dir) {
                skill.identity = identify(&skill.file());
            }
        }
    }

    /// Each name that several paths answer to, by `name` or by folder.
    pub(super) fn shared_names(&self) -> BTreeMap<&str, Vec<&Skill>> {
        let mut by_name = BTreeMap::new();
        for skill in &self.skills {
            by_name.insert(skill.name.as_str(), Vec::new());
        }
        for skill in &self.skills {
            by_name.entry(&skill.name).or_default().push(skill);
            if skill.dir_name != skill.name
                && let Some(skills) = by_name.get_mut(skill.dir_name.as_str())
            {
                skills.push(skill);
            }
        }
        by_name.retain(|_, skills| skills.len() > 1);
        by_name
    }

    /// A skill's path below its root, as `skill_view` also takes it.
    pub fn relative<'a>(&self, skill: &'a Skill) -> &'a Path {
        skill
            .dir
            .strip_prefix(&self.roots[skill.root])
            .unwrap_or(&skill.dir)
    }

    /// The skills that answer to a name, or to a path spelled with `/` or `:`.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Skill> {
        let path = PathBuf::from(name.replace(':', "/"));
        self.skills
            .iter()
            .filter(move |skill| skill.answers_to(name) || self.relative(skill) == path)
    }
}

/// Hermes takes a file that it cannot read to differ from all others.
fn identify(file: &Path) -> Option<Identity> {
    let bytes = files::read(file, files::TEXT_LIMIT).ok()??;
    Some(Identity {
        real_file: file.canonicalize().ok()?,
        digest: files::digest(&bytes),
    })
}
