//! Reads several logs as one stream, in order of time.

use crate::{Clock, Level, Record, Records, Seconds, Source};
use hashbrown::{DefaultHashBuilder, HashMap};
use lean_home::files;
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};

/// Copies of one record lie within this many records of each other.
const REACH: usize = 32 * 1024;

struct Stream<'a> {
    source: usize,
    /// The first source that is the same log as this one, but for rotation.
    family: usize,
    /// Under launchd, the gateway's warnings land here a second time, without their times.
    has_echoes: bool,
    records: Records<'a>,
}

impl Stream<'_> {
    fn time(&self) -> Option<Seconds> {
        self.records.current.time
    }

    fn is_at_echo(&self) -> bool {
        let record = &self.records.current;
        self.has_echoes && !record.has_own_time && record.level != Level::None
    }
}

/// A record that several logs have counts as often as in the log that has it most.
pub struct Streams<'a> {
    /// The earliest last.
    open: Vec<Stream<'a>>,
    /// `None` if all sources are one log, which has no copies.
    copies: Option<Copies>,
    /// The earliest stream is still at the record that was last looked at.
    must_advance: bool,
    /// The sources that broke off.
    pub errors: Vec<(usize, io::Error)>,
}

impl<'a> Streams<'a> {
    pub fn new(sources: Vec<Source<'a>>, clock: Clock) -> Self {
        let logs: Vec<_> = sources
            .iter()
            .map(|source| unrotated(&source.path))
            .collect();
        let has_several_logs = logs.iter().any(|log| *log != logs[0]);
        let mut streams = Self {
            open: Vec::new(),
            copies: has_several_logs.then(Copies::default),
            must_advance: false,
            errors: Vec::new(),
        };
        for (index, source) in sources.into_iter().enumerate() {
            let records = match Records::new(source.input, clock) {
                Ok(records) => records,
                Err(error) => {
                    streams.errors.push((index, error));
                    continue;
                }
            };
            streams.open.push(Stream {
                source: index,
                family: logs
                    .iter()
                    .position(|log| *log == logs[index])
                    .unwrap_or(index),
                has_echoes: has_several_logs && source.path.ends_with("gateway.error.log"),
                records,
            });
            streams.advance_last();
        }
        streams
    }

    /// The next record that is not older than `since`, and the index of its source.
    pub fn next_since(&mut self, since: Option<Seconds>) -> Option<(&Record, usize)> {
        loop {
            if self.must_advance {
                self.advance_last();
            }
            self.must_advance = true;

            let stream = self.open.last()?;
            let is_too_old = stream.time().is_some() && stream.time() < since;
            if is_too_old || stream.is_at_echo() {
                continue;
            }
            if let Some(copies) = &mut self.copies
                && copies.is_copy(&stream.records.current, stream.family)
            {
                continue;
            }
            break;
        }
        let stream = self.open.last()?;
        Some((&stream.records.current, stream.source))
    }

    fn advance_last(&mut self) {
        let Some(stream) = self.open.last_mut() else {
            return;
        };
        match stream.records.advance() {
            Ok(true) => self.sort_in_last(),
            Ok(false) => {
                self.open.pop();
            }
            Err(error) => {
                self.errors.push((stream.source, error));
                self.open.pop();
            }
        }
    }

    fn sort_in_last(&mut self) {
        let mut place = self.open.len() - 1;
        while place > 0 && self.open[place].time() > self.open[place - 1].time() {
            self.open.swap(place, place - 1);
            place -= 1;
        }
    }
}

/// Rotated files are one log, in which an equal record is a repeat and no copy.
fn unrotated(path: &Path) -> PathBuf {
    let name = files::name(path);
    // s6 renames `current` to `@` and a time.
    if name.starts_with('@') {
        return path.with_file_name("current");
    }
    let stem = name
        .trim_end_matches(".gz")
        .trim_end_matches(|c| matches!(c, '0'..='9' | '.' | '-'));
    path.with_file_name(stem)
}

/// Counts recent records, in two generations so that the old ones can be forgotten at once.
#[derive(Default)]
struct Copies {
    recent: HashMap<Counted, u32>,
    older: HashMap<Counted, u32>,
    hasher: DefaultHashBuilder,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Counted {
    /// The hash of its time and message.
    record: u64,
    /// The family that had it, or [`GIVEN_OUT`].
    family: usize,
}

/// In place of a family, for how often the merged stream has had a record.
const GIVEN_OUT: usize = usize::MAX;

impl Copies {
    /// Also counts the record.
    fn is_copy(&mut self, record: &Record, family: usize) -> bool {
        if !record.has_own_time {
            return false;
        }
        let record = self.hasher.hash_one((record.time, &record.message));
        let counter = self.counter(Counted { record, family });
        *counter += 1;
        let seen = *counter;

        let given_out = self.counter(Counted {
            record,
            family: GIVEN_OUT,
        });
        if seen <= *given_out {
            return true;
        }
        *given_out = seen;
        false
    }

    fn counter(&mut self, key: Counted) -> &mut u32 {
        if self.recent.len() > REACH {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent
            .entry(key)
            .or_insert_with(|| self.older.get(&key).copied().unwrap_or(0))
    }
}
