//! Finds the files of skills.

use crate::dotenv::Variables;
use crate::{Home, Settings, files};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const PRUNED: [&str; 16] = [
    ".git",
    ".github",
    ".hub",
    ".archive",
    ".venv",
    "venv",
    "node_modules",
    "site-packages",
    "__pycache__",
    ".tox",
    ".nox",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".curator_backups",
    ".locks",
];
/// Pruned only beside a SKILL.md.
const SUPPORT: [&str; 4] = ["references", "templates", "assets", "scripts"];

/// The kinds of folders that hold skills, the nearest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Folder {
    Own,
    /// `skills.create_dir`, where the agent puts the skills that it writes.
    Created,
    #[default]
    External,
}

/// The home's own folder, then each other one that exists.
pub fn scan_home(home: &Home, settings: &Settings, variables: &Variables) -> Vec<Scan> {
    let own = home.join("skills");
    let mut seen = vec![own.canonicalize().unwrap_or_default()];
    let mut scans = vec![Scan {
        folder: Folder::Own,
        ..Scan::of(&own)
    }];
    for (folder, key) in [
        (Folder::Created, "create_dir"),
        (Folder::External, "external_dirs"),
    ] {
        let entries = settings.at(&["skills", key]).one_or_many();
        for entry in entries
            .iter()
            .map(|entry| entry.trim())
            .filter(|entry| !entry.is_empty())
        {
            if let Ok(dir) = home.join(variables.expand(entry)).canonicalize()
                && dir.is_dir()
                && !seen.contains(&dir)
            {
                scans.push(Scan {
                    folder,
                    ..Scan::of(&dir)
                });
                seen.push(dir);
            }
        }
    }
    scans
}

/// What lies below one root, in the order in which Hermes visits it.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    pub root: PathBuf,
    pub folder: Folder,
    /// Each SKILL.md.
    pub skills: Vec<PathBuf>,
    /// Each DESCRIPTION.md.
    pub descriptions: Vec<PathBuf>,
    /// Where the symbolic links lead.
    pub linked: Vec<PathBuf>,
    /// Folders that could not be entered, each with its cause.
    pub unreadable: Vec<String>,
    pub loops: Vec<LinkLoop>,
}

#[derive(Clone, Debug)]
pub struct LinkLoop {
    pub link: PathBuf,
    /// Above the link, and where it leads.
    pub folder: PathBuf,
}

impl Scan {
    pub fn of(root: &Path) -> Self {
        let mut scan = Self {
            root: root.to_owned(),
            ..Self::default()
        };
        if let Err(error) = files::refuse_dangling(root) {
            scan.unreadable.push(error.to_string());
        }
        for entry in WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_visited)
        {
            match entry {
                Ok(entry) => scan.note(entry),
                Err(error) => scan.note_error(&error),
            }
        }
        // Python sorts the paths as strings.
        for paths in [&mut scan.skills, &mut scan.descriptions] {
            paths.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        }
        scan
    }

    fn note(&mut self, entry: DirEntry) {
        if entry.depth() > 0
            && entry.path_is_symlink()
            && let Ok(target) = entry.path().canonicalize()
        {
            self.linked.push(target);
        }
        if entry.file_type().is_dir() {
            return;
        }
        if entry.file_name() == "SKILL.md" {
            self.skills.push(entry.into_path());
        } else if entry.file_name() == "DESCRIPTION.md" {
            self.descriptions.push(entry.into_path());
        }
    }

    /// A loop or a dangling link hides nothing.
    fn note_error(&mut self, error: &walkdir::Error) {
        if let Some(folder) = error.loop_ancestor()
            && let Some(link) = error.path()
        {
            self.loops.push(LinkLoop {
                link: link.to_owned(),
                folder: folder.to_owned(),
            });
        }
        if let Some(cause) = error.io_error()
            && cause.kind() == std::io::ErrorKind::PermissionDenied
        {
            let path = error.path().unwrap_or(&self.root);
            self.unreadable
                .push(format!("{}: {cause}", files::cannot_read(path)));
        }
    }
}

fn is_visited(entry: &DirEntry) -> bool {
    if entry.depth() == 0 {
        return true;
    }
    let name = entry.file_name().to_str().unwrap_or("");
    let supports_a_skill =
        SUPPORT.contains(&name) && entry.path().with_file_name("SKILL.md").is_file();
    !PRUNED.contains(&name) && !supports_a_skill
}
