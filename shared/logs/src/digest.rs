//! One pass over some logs.

use crate::groups::Groups;
use crate::incidents::Incidents;
use crate::{Catalogue, Clock, Group, Incident, Source, Streams, Tally};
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
}

impl Reading<'_> {
    pub fn digest(&self, sources: Vec<Source>) -> Digest {
        let paths: Vec<_> = sources.iter().map(|source| source.path.clone()).collect();
        let partial = sources.iter().filter(|source| source.is_partial).map(|source| source.path.clone()).collect();
        let (mut groups, mut incidents) = (Groups::new(self.catalogue, self.mask), Incidents::new(self.catalogue));
        let (mut streams, since) = (Streams::new(sources, Clock::at(self.now)), self.since.map(Clock::seconds));
        while let Some((record, source)) = streams.next_since(since) {
            let (group, matcher) = groups.of(record, source);
            group.tally.add(record);
            group.level = group.level.max(record.level);
            if self.with_lines {
                group.lines.push((source, record.line));
            }
            if let Some(matcher) = matcher {
                incidents.note(matcher, record);
            }
        }
        let (groups, mut total) = (groups.finish(), Tally::default());
        groups.iter().for_each(|group| total.absorb(&group.tally));
        let unreadable = streams
            .errors
            .iter()
            .map(|(source, error)| format!("{}: {error}", files::cannot_read(&paths[*source])))
            .collect();
        Digest { paths, partial, unreadable, total, groups, incidents: incidents.finish() }
    }
}
