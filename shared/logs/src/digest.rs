//! One pass over some logs.

use crate::groups::Groups;
use crate::incidents::Incidents;
use crate::read_ahead::read_ahead;
use crate::{Catalogue, Clock, Group, Incident, Seconds, Source, Tally};
use lean_home::{Time, files};
use std::collections::VecDeque;
use std::path::PathBuf;

const START: &[u8] = b"Starting Hermes Gateway";
const MOST_STARTS: usize = 100_000;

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
    /// When the gateway started, the newest last.
    pub starts: VecDeque<Seconds>,
    /// The warnings and errors that were only counted, since the templates or the subjects were at
    /// their limit.
    pub beyond_limits: u64,
}

impl Reading<'_> {
    pub fn digest(&self, sources: Vec<Source>) -> Digest {
        let mut digest = Digest::default();
        for source in &sources {
            digest.paths.push(source.path.clone());
            if source.is_partial {
                digest.partial.push(source.path.clone());
            }
        }

        let mut groups = Groups::new(self.catalogue, self.mask);
        let mut incidents = Incidents::new(self.catalogue);
        let since = self.since.map(Clock::seconds);
        let errors = read_ahead(sources, Clock::at(self.now), since, |record, source| {
            let (group, matcher) = groups.of(record, source);
            group.tally.add(record);
            group.level = group.level.max(record.level);
            if self.with_lines {
                group.lines.push((source, record.line));
            }
            if let Some(matcher) = matcher {
                incidents.note(matcher, record);
                if record.message.starts_with(START) {
                    digest.starts.extend(record.time);
                    digest
                        .starts
                        .drain(..digest.starts.len().saturating_sub(MOST_STARTS));
                }
            }
        });

        for (source, error) in errors {
            let failure = files::cannot_read(&digest.paths[source]);
            digest.unreadable.push(format!("{failure}: {error}"));
        }
        digest.beyond_limits = groups.warnings_in_overflow + incidents.unfollowed;
        digest.groups = groups.finish();
        digest.incidents = incidents.finish();
        for group in &digest.groups {
            digest.total.absorb(&group.tally);
        }
        digest
    }
}
