//! The files of the working folder that an agent may have put into its prompt.

use crate::outline::is_context_file;
use crate::section::context_key;
use lean_home::files;
use std::collections::BTreeMap;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

/// A shorter text could be in a prompt by chance.
const SHORTEST_QUOTED_FILE: usize = 60;
const FOREIGN_FOLDERS: [&str; 5] = [".git", ".venv", "venv", "node_modules", "target"];
const DEEPEST: usize = 3;
const MOST_ENTRIES: usize = 20_000;
const MOST_FILES: usize = 300;

/// By their text they are known in a prompt that does not name them. One that cannot be read is
/// counted all the same, under another name.
pub(super) fn read(dir: &Path) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    let is_own = |entry: &DirEntry| {
        !FOREIGN_FOLDERS
            .iter()
            .any(|name| entry.file_name() == *name)
    };
    let walk = WalkDir::new(dir)
        .max_depth(DEEPEST)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_own);
    let mut paths = Vec::from_iter(walk.flatten().take(MOST_ENTRIES).map(DirEntry::into_path));
    paths.retain(|path| is_context_file(&files::name(path)));
    // Of two with one name, the nearer is the likelier.
    paths.sort_by_key(|path| path.components().count());
    for path in paths.into_iter().take(MOST_FILES) {
        let name = files::name(&path);
        if let Ok(text) = files::text(&path)
            && text.trim().len() >= SHORTEST_QUOTED_FILE
        {
            texts
                .entry(context_key(&name))
                .or_insert(text.trim().to_owned());
        }
    }
    texts
}
