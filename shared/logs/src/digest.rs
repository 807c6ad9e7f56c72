//! One pass over some logs.

use crate::groups::Groups;
use crate::incidents::Incidents;
use crate::{Catalogue, Clock, Group, Incident, Record, Seconds, Source, Streams, Tally};
use lean_home::{Time, files};
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub catalogue: &'a Catalogue,
    /// Takes secrets out of a message.
    pub mask: &'a dyn Fn(&str) -> String,
    pub now: Time,
    pub since: Option<Time>,
    /// Keep each record's line number, which takes memory for each.
    pub with_lines: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Digest {
    pub paths: Vec<PathBuf>,
    /// The files of which only a part was read.
    pub partial: Vec<PathBuf>,
    /// What could not be read, each with its cause.
    pub unreadable: Vec<String>,
    /// The sum of the groups.
    pub total: Tally,
    pub groups: Vec<Group>,
    pub incidents: Vec<Incident>,
    /// The warnings and errors that were only counted, since the templates or the subjects were at their limit.
    pub beyond_limits: u64,
}

/// Records, each with its source and the length of its message, and the messages end to end.
type Batch = (Vec<(Record, usize, usize)>, Vec<u8>);
const BATCH_BYTES: usize = 64 << 10;

/// Reading and grouping take about as long as each other, so reading gets a thread. Gives the sources that broke off.
fn read_ahead(
    sources: Vec<Source>,
    clock: Clock,
    since: Option<Seconds>,
    mut visit: impl FnMut(&Record, usize),
) -> Vec<(usize, std::io::Error)> {
    let (sender, batches) = std::sync::mpsc::sync_channel::<Batch>(8);
    let read = move || {
        let (mut streams, mut batch) = (Streams::new(sources, clock), Batch::default());
        while let Some((record, source)) = streams.next_since(since) {
            batch.0.push((
                Record {
                    message: Vec::new(),
                    detail: Vec::new(),
                    ..*record
                },
                source,
                record.message.len(),
            ));
            batch.1.extend_from_slice(&record.message);
            if batch.1.len() + batch.0.len() * 16 > BATCH_BYTES {
                let empty = (
                    Vec::with_capacity(batch.0.len()),
                    Vec::with_capacity(BATCH_BYTES),
                );
                if sender.send(std::mem::replace(&mut batch, empty)).is_err() {
                    break;
                }
            }
        }
        sender.send(batch).map_or(Vec::new(), |()| streams.errors)
    };
    std::thread::scope(|scope| {
        let (reader, mut message) = (scope.spawn(read), Vec::new());
        for (records, messages) in batches {
            let mut rest = &messages[..];
            for (record, source, length) in records {
                rest.split_off(..length)
                    .unwrap_or_default()
                    .clone_into(&mut message);
                let record = Record { message, ..record };
                visit(&record, source);
                message = record.message;
            }
        }
        reader
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Reading<'_> {
    pub fn digest(&self, sources: Vec<Source>) -> Digest {
        let paths: Vec<_> = sources.iter().map(|source| source.path.clone()).collect();
        let partial = sources
            .iter()
            .filter(|source| source.is_partial)
            .map(|source| source.path.clone())
            .collect();
        let (mut groups, mut incidents) = (
            Groups::new(self.catalogue, self.mask),
            Incidents::new(self.catalogue),
        );
        let (clock, since) = (Clock::at(self.now), self.since.map(Clock::seconds));
        let errors = read_ahead(sources, clock, since, |record, source| {
            let (group, matcher) = groups.of(record, source);
            group.tally.add(record);
            group.level = group.level.max(record.level);
            if self.with_lines {
                group.lines.push((source, record.line));
            }
            if let Some(matcher) = matcher {
                incidents.note(matcher, record);
            }
        });
        let beyond_limits = groups.warnings_in_overflow + incidents.unfollowed;
        let (groups, mut total) = (groups.finish(), Tally::default());
        groups.iter().for_each(|group| total.absorb(&group.tally));
        let unreadable = errors
            .iter()
            .map(|(source, error)| format!("{}: {error}", files::cannot_read(&paths[*source])))
            .collect();
        Digest {
            paths,
            partial,
            unreadable,
            total,
            groups,
            incidents: incidents.finish(),
            beyond_limits,
        }
    }
}
