//! The files in a skill's folder, to compare copies.

use crate::files;
use anyhow::{Context, Result};
use md5::Md5;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const CACHES: [&str; 4] = ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"];

/// By the path within a skill.
pub type Digests = BTreeMap<PathBuf, String>;

#[derive(Clone, Debug)]
pub struct Content {
    dir: PathBuf,
    /// Relative, in the order of Hermes's hash, with links to folders.
    files: Vec<PathBuf>,
}

fn feed(path: &Path, hash: &mut impl Digest) -> Result<()> {
    let Some((mut file, _)) = files::open(path)? else {
        return Ok(());
    };
    let mut chunk = [0; 32 << 10];
    loop {
        match file
            .read(&mut chunk)
            .with_context(|| files::cannot_read(path))?
        {
            0 => return Ok(()),
            read => hash.update(&chunk[..read]),
        }
    }
}

impl Content {
    pub fn of(dir: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(dir).min_depth(1) {
            let entry = entry.with_context(|| files::cannot_read(dir))?;
            if !entry.file_type().is_dir() {
                files.push(entry.path().strip_prefix(dir)?.to_owned());
            }
        }
        files.sort();
        Ok(Self {
            dir: dir.to_owned(),
            files,
        })
    }

    /// Python makes these again by itself. Bytecode outside a cache folder counts only beside its
    /// source.
    fn is_cache(&self, file: &Path) -> bool {
        let is_bytecode = file
            .extension()
            .is_some_and(|extension| extension == "pyc" || extension == "pyo");
        let folder = CACHES
            .into_iter()
            .find(|cache| file.iter().any(|part| part == *cache));
        match folder {
            Some(cache) => is_bytecode || cache != "__pycache__",
            None => is_bytecode && self.files.binary_search(&file.with_extension("py")).is_ok(),
        }
    }

    /// The same words lead to different places from two folders, unless they stay inside the skill.
    fn destination(&self, link: &Path) -> Result<PathBuf> {
        let Ok(real) = link.canonicalize() else {
            return link.read_link().with_context(|| files::cannot_read(link));
        };
        Ok(real
            .strip_prefix(self.dir.canonicalize()?)
            .unwrap_or(&real)
            .to_owned())
    }

    pub fn has_links(&self) -> bool {
        self.files
            .iter()
            .any(|file| self.dir.join(file).is_symlink())
    }

    /// The hash of `.bundled_manifest`. Releases before 0.21.5 count caches in.
    pub fn bundled_hash(&self, with_caches: bool) -> Result<String> {
        let mut hash = Md5::new();
        for file in self
            .files
            .iter()
            .filter(|file| with_caches || !self.is_cache(file))
        {
            let path = self.dir.join(file);
            if path.is_file() {
                hash.update(file.as_os_str().as_encoded_bytes());
                feed(&path, &mut hash)?;
            }
        }
        Ok(files::hex(&hash.finalize()))
    }

    /// A digest of each file and its run bit, caches aside. A link counts as the place that it
    /// leads to.
    pub fn digests(&self) -> Result<Digests> {
        let mut digests = Digests::new();
        for file in &self.files {
            if !self.is_cache(file) {
                digests.insert(file.clone(), self.digest(&self.dir.join(file))?);
            }
        }
        Ok(digests)
    }

    fn digest(&self, path: &Path) -> Result<String> {
        let about = path
            .symlink_metadata()
            .with_context(|| files::cannot_read(path))?;
        let mut hash = Sha256::new();
        if about.is_symlink() {
            hash.update(format!("link to {:?}", self.destination(path)?));
        } else {
            let is_executable = about.mode() & 0o111 != 0;
            hash.update(if is_executable { "runs " } else { "plain" });
            feed(path, &mut hash)?;
        }
        Ok(files::hex(&hash.finalize()))
    }
}

/// One digest for a whole folder, caches aside.
pub fn digest_of_tree(dir: &Path) -> Result<String> {
    Ok(digest_of_digests(&Content::of(dir)?.digests()?))
}

/// [`digest_of_tree`] of a folder that has been read.
pub fn digest_of_digests(digests: &Digests) -> String {
    files::digest(format!("{digests:?}").as_bytes())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hash_is_the_one_in_the_bundled_manifest() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("a")).unwrap();
        for (name, text) in [
            ("a.md", "2"),
            ("a-b", "3"),
            ("a/b", "1"),
            ("SKILL.md", "s"),
            (".x", "4"),
        ] {
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        let hash = super::Content::of(dir.path())
            .unwrap()
            .bundled_hash(true)
            .unwrap();
        assert_eq!(hash, "a4c5c5843721071d0d599dc92d630869");
    }
}
