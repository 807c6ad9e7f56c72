//! Finds logs and opens them.

use anyhow::{Context, Result, bail};
use flate2::read::MultiGzDecoder;
use lean_home::{files, owner, sparse};
use lean_text::t;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

/// Of each file of a home, at most this much is read: the end of a plain file, the start of a
/// gzipped one.
pub const MOST_READ: u64 = 64 * 1024 * 1024;

/// What only a person reads, such as the curator's reports, and what a supervisor keeps beside its
/// logs.
const ENDINGS_OF_OTHER_FILES: [&str; 7] =
    [".md", ".json", ".html", ".lock", ".pid", ".tmp", ".zip"];
const NAMES_OF_OTHER_FILES: [&str; 2] = ["lock", "state"];

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// xz, Zstandard, bzip2 and zip.
const UNSUPPORTED_MAGICS: [&[u8]; 4] = [b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91A", b"PK\x03\x04"];
const LONGEST_MAGIC: usize = 6;

pub struct Source<'a> {
    pub path: PathBuf,
    pub input: Box<dyn Read + Send + 'a>,
    /// Only a part is read.
    pub is_partial: bool,
}

/// The logs below a folder, sorted.
pub fn log_files(dir: &Path) -> Result<Vec<PathBuf>> {
    owner::refuse_foreign_link(dir)?;
    let mut found = Vec::new();
    for path in files::children(dir)? {
        if path.is_dir() {
            // A link could lead in a circle.
            if !path.is_symlink() {
                found.extend(log_files(&path)?);
            }
        } else if is_name_of_a_log(&files::name(&path)) {
            found.push(path);
        }
    }
    Ok(found)
}

fn is_name_of_a_log(name: &str) -> bool {
    !name.starts_with('.')
        && !NAMES_OF_OTHER_FILES.contains(&name)
        && !ENDINGS_OF_OTHER_FILES
            .iter()
            .any(|ending| name.ends_with(ending))
}

impl<'a> Source<'a> {
    /// Gzip is known by its content, since standard input has no name.
    pub fn whole(path: &Path, input: impl Read + Send + 'a) -> Result<Self> {
        let mut input = BufReader::with_capacity(LONGEST_MAGIC, input);
        let start = input.fill_buf().with_context(|| files::cannot_read(path))?;
        if UNSUPPORTED_MAGICS
            .iter()
            .any(|magic| start.starts_with(magic))
        {
            bail!(t!("log-packed", path = lean_text::path(path)));
        }
        let input: Box<dyn Read + Send> = if start.starts_with(GZIP_MAGIC) {
            Box::new(MultiGzDecoder::new(input))
        } else {
            Box::new(input)
        };
        Ok(Self {
            path: path.to_owned(),
            input,
            is_partial: false,
        })
    }

    /// At most `limit` bytes. What is written after this moment is left for the next run.
    pub fn bounded(path: &Path, file: File, limit: u64) -> Result<Self> {
        let length = file.metadata()?.len();
        match path.extension().unwrap_or_default().to_str() {
            Some("gz" | "xz" | "bz2" | "zst") => Self::start_of_packed(path, file, length, limit),
            _ => Self::end_of_plain(path, file, length, limit),
        }
    }

    fn start_of_packed(path: &Path, file: File, length: u64, limit: u64) -> Result<Self> {
        let least_size = unpacked_size(&file, length)?.max(length);
        let text = Self::whole(path, file)?.input;
        Ok(Self {
            path: path.to_owned(),
            input: Box::new(text.take(limit)),
            is_partial: least_size > limit,
        })
    }

    fn end_of_plain(path: &Path, mut file: File, length: u64, limit: u64) -> Result<Self> {
        let text_start =
            sparse::start_of_text(&file, length).with_context(|| files::cannot_read(path))?;
        let is_partial = length - text_start > limit;
        let start = if is_partial {
            length - limit
        } else {
            text_start
        };
        file.seek(SeekFrom::Start(start))?;
        let mut input = BufReader::new(file.take(length - start));
        if is_partial {
            // The cut is likely within a line.
            input
                .skip_until(b'\n')
                .with_context(|| files::cannot_read(path))?;
        }
        Ok(Self {
            path: path.to_owned(),
            input: Box::new(input),
            is_partial,
        })
    }
}

/// Gzip's last four bytes give the size of the text, modulo 4 GiB.
fn unpacked_size(file: &File, length: u64) -> io::Result<u64> {
    let mut size = [0; 4];
    let start = length.saturating_sub(size.len() as u64);
    file.read_at(&mut size, start)?;
    Ok(u32::from_le_bytes(size).into())
}
