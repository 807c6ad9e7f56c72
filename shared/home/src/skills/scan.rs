//! Finds the files of skills.

use crate::dotenv::Variables;
use crate::{Home, Settings, files};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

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
        let visited = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_str().unwrap_or("");
            let supports_a_skill =
                || SUPPORT.contains(&name) && entry.path().with_file_name("SKILL.md").is_file();
            entry.depth() == 0 || !PRUNED.contains(&name) && !supports_a_skill()
        };
        for entry in WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(visited)
        {
            let link = entry
                .as_ref()
                .ok()
                .filter(|entry| entry.depth() > 0 && entry.path_is_symlink());
            scan.linked
                .extend(link.and_then(|link| link.path().canonicalize().ok()));
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.file_name() == "SKILL.md" => scan.skills.push(entry.into_path()),
                Ok(entry) if entry.file_name() == "DESCRIPTION.md" => {
                    scan.descriptions.push(entry.into_path())
                }
                Ok(_) => {}
                // A loop or a dangling link hides nothing.
                Err(error) => {
                    if let Some(cause) = error
                        .io_error()
                        .filter(|io| io.kind() == std::io::ErrorKind::PermissionDenied)
                    {
                        scan.unreadable.push(format!(
                            "{}: {cause}",
                            files::cannot_read(error.path().unwrap_or(root))
                        ));
                    }
                }
            }
        }
        for paths in [&mut scan.skills, &mut scan.descriptions] {
            paths.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        }
        scan
    }
}
