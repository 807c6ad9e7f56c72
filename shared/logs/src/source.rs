//! Opens logs, and reads several as one stream in order of time.

use crate::{Clock, Record, Records};
use anyhow::{Context, Result};
use hashbrown::HashMap;
use lean_home::{files, owner, sparse};
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// Of each file of a home, at most this much is read: the end of a plain file, the start of a gzipped one.
pub const MOST_READ: u64 = 64 << 20;
/// Copies of one record lie within this many records of each other.
const REACH: usize = 32 << 10;

pub struct Source<'a> {
    pub path: PathBuf,
    pub input: Box<dyn Read + Send + 'a>,
    /// Only a part is read.
    pub is_partial: bool,
}

/// The regular files below a folder, sorted. What only a person reads, such as the curator's reports, is no log.
pub fn log_files(dir: &Path) -> Result<Vec<PathBuf>> {
    owner::refuse_foreign_link(dir)?;
    let mut found = Vec::new();
    for path in files::children(dir)? {
        let name = files::name(&path);
        let is_other = [".md", ".json", ".html", ".lock", ".pid", ".tmp", ".zip"]
            .iter()
            .any(|end| name.ends_with(end));
        if path.is_dir() {
            found.extend(if path.is_symlink() {
                Vec::new()
            } else {
                log_files(&path)?
            });
        } else if !is_other && !name.starts_with('.') && !["lock", "state"].contains(&name.as_str())
        {
            found.push(path);
        }
    }
    Ok(found)
}

impl<'a> Source<'a> {
    /// Gzip is known by its content, since standard input has no name.
    pub fn whole(path: &Path, input: impl Read + Send + 'a) -> Result<Self> {
        let mut input = BufReader::with_capacity(6, input);
        let start = input.fill_buf().with_context(|| files::cannot_read(path))?;
        let is_packed_otherwise = [
            &b"\xfd7zXZ"[..],
            b"\x28\xb5\x2f\xfd",
            b"BZh91A",
            b"PK\x03\x04",
        ]
        .iter()
        .any(|magic| start.starts_with(magic));
        anyhow::ensure!(
            !is_packed_otherwise,
            lean_text::t!("log-packed", path = lean_text::path(path))
        );
        let is_gzip = start.starts_with(&[0x1f, 0x8b]);
        let input: Box<dyn Read + Send> = if is_gzip {
            Box::new(flate2::read::MultiGzDecoder::new(input))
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
    pub fn bounded(path: &Path, mut file: File, limit: u64) -> Result<Self> {
        let length = file.metadata()?.len();
        if path.extension().is_some_and(|extension| {
            ["gz", "xz", "bz2", "zst"]
                .iter()
                .any(|packed| extension == *packed)
        }) {
            // The last four bytes give the size of the text, modulo 4 GiB.
            let mut size = [0; 4];
            std::os::unix::fs::FileExt::read_at(&file, &mut size, length.saturating_sub(4))?;
            let input = Box::new(Self::whole(path, file)?.input.take(limit));
            return Ok(Self {
                path: path.to_owned(),
                input,
                is_partial: length.max(u32::from_le_bytes(size).into()) > limit,
            });
        }
        let start =
            sparse::start_of_text(&file, length).with_context(|| files::cannot_read(path))?;
        let is_partial = length - start > limit;
        let start = start.max(length.saturating_sub(limit));
        file.seek(SeekFrom::Start(start))?;
        let mut input = BufReader::new(file.take(length - start));
        if is_partial {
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

    /// Rotated files are one log, in which an equal record is a repeat and no copy.
    fn family(&self) -> PathBuf {
        let name = files::name(&self.path);
        let is_rotation = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
        let stem = if name.starts_with('@') {
            "current"
        } else {
            name.trim_end_matches(".gz").trim_end_matches(is_rotation)
        };
        self.path.with_file_name(stem)
    }
}

struct Stream<'a> {
    source: usize,
    family: usize,
    /// Under launchd, the gateway's warnings land here a second time, without their times.
    is_echo: bool,
    records: Records<'a>,
}

/// A record that several logs have counts as often as in the log that has it most.
pub struct Streams<'a> {
    /// The earliest last.
    open: Vec<Stream<'a>>,
    has_families: bool,
    is_at_record: bool,
    /// By record and family, how often it was seen; by record alone, how often it was given out.
    seen: [HashMap<(u64, usize), u32>; 2],
    hasher: hashbrown::DefaultHashBuilder,
    /// The sources that broke off.
    pub errors: Vec<(usize, io::Error)>,
}

impl<'a> Streams<'a> {
    pub fn new(sources: Vec<Source<'a>>, clock: Clock) -> Self {
        let families: Vec<_> = sources.iter().map(Source::family).collect();
        let has_families = families.iter().any(|family| *family != families[0]);
        let mut streams = Self {
            open: Vec::new(),
            has_families,
            is_at_record: false,
            seen: Default::default(),
            hasher: Default::default(),
            errors: Vec::new(),
        };
        for (index, source) in sources.into_iter().enumerate() {
            let family = families
                .iter()
                .position(|family| *family == families[index])
                .unwrap_or(index);
            let is_echo = has_families && source.path.ends_with("gateway.error.log");
            match Records::new(source.input, clock) {
                Ok(records) => {
                    streams.open.push(Stream {
                        source: index,
                        family,
                        is_echo,
                        records,
                    });
                    streams.advance_last();
                }
                Err(error) => streams.errors.push((index, error)),
            }
        }
        streams
    }

    fn advance_last(&mut self) {
        let Some(stream) = self.open.last_mut() else {
            return;
        };
        match stream.records.advance() {
            Ok(true) => {
                let mut place = self.open.len() - 1;
                while place > 0
                    && self.open[place].records.current.time
                        > self.open[place - 1].records.current.time
                {
                    self.open.swap(place, place - 1);
                    place -= 1;
                }
            }
            ended => {
                self.errors
                    .extend(ended.err().map(|error| (stream.source, error)));
                self.open.pop();
            }
        }
    }

    /// The next record that is not older than `since`, and the index of its source.
    pub fn next_since(&mut self, since: Option<crate::Seconds>) -> Option<(&Record, usize)> {
        loop {
            if std::mem::replace(&mut self.is_at_record, true) {
                self.advance_last();
            }
            let stream = self.open.last()?;
            let record = &stream.records.current;
            if record.time.is_some() && record.time < since
                || stream.is_echo && !record.has_own_time && record.level != crate::Level::None
            {
                continue;
            }
            if !self.has_families || !record.has_own_time {
                break;
            }
            let (identity, family) = (
                self.hasher.hash_one((record.time, &record.message)),
                stream.family,
            );
            let count = *self.counter((identity, family), 1);
            let given = self.counter((identity, usize::MAX), 0);
            if count > *given {
                *given = count;
                break;
            }
        }
        self.open
            .last()
            .map(|stream| (&stream.records.current, stream.source))
    }

    fn counter(&mut self, key: (u64, usize), add: u32) -> &mut u32 {
        let [recent, older] = &mut self.seen;
        if recent.len() > REACH {
            std::mem::swap(recent, older);
            recent.clear();
        }
        let count = recent
            .entry(key)
            .or_insert_with(|| older.get(&key).copied().unwrap_or(0));
        *count += add;
        count
    }
}
