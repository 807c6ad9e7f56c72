//! Follows each known problem through time: when it began, whether it ended, and whether it came back.

use crate::{Catalogue, Class, Clock, Record, Seconds, Tally};
use std::collections::BTreeSet;

/// For each entry of the catalogue. Further subjects count under the entry's name.
const MOST_SUBJECTS: usize = 2000;
const DAYS_TO_RECUR: usize = 3;
/// A failure sooner than this after an end belongs to the same outage.
const SHORTEST_RECOVERY: Seconds = 120;

#[derive(Clone, Debug, Default)]
pub struct Incident {
    pub entry: usize,
    pub subject: String,
    pub tally: Tally,
    /// From the latest record.
    pub detail: Vec<u8>,
    /// No record has shown that it is over.
    pub is_open: bool,
    ended: Option<Seconds>,
    began_on: BTreeSet<i64>,
}

impl Incident {
    /// It ended, but keeps coming back.
    pub fn recurs(&self) -> bool {
        self.began_on.len() >= DAYS_TO_RECUR
    }

    fn add(&mut self, record: &Record, detail: &[u8]) {
        let had_ended = self
            .ended
            .zip(record.time)
            .is_none_or(|(ended, time)| time - ended > SHORTEST_RECOVERY);
        if !std::mem::replace(&mut self.is_open, true) && had_ended && !self.recurs() {
            self.began_on.extend(record.time.map(Clock::day));
        }
        self.tally.add(record);
        detail.clone_into(&mut self.detail);
    }
}

pub(crate) struct Incidents<'a> {
    catalogue: &'a Catalogue,
    /// Each with its subject as it was logged.
    by_entry: Vec<Vec<(Vec<u8>, Incident)>>,
    /// The records whose subject is not followed.
    pub unfollowed: u64,
}

impl<'a> Incidents<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self {
            catalogue,
            by_entry: vec![Vec::new(); catalogue.entries.len()],
            unfollowed: 0,
        }
    }

    /// Records come in order of time.
    pub fn note(&mut self, matcher: usize, record: &Record) {
        let known = &self.catalogue.matchers[matcher];
        if known.is_ending {
            return self.end(matcher, record);
        }
        let is_broken = self.catalogue.entries[known.entry].class == Class::Broken;
        let Some(found) = is_broken
            .then(|| known.pattern.find(&record.message))
            .flatten()
        else {
            return;
        };
        let incidents = &mut self.by_entry[known.entry];
        let place_of = |subject: &[u8]| incidents.iter().position(|(own, _)| own == subject);
        let is_followed = found.subject.len() < 200
            && (incidents.len() < MOST_SUBJECTS || place_of(found.subject).is_some());
        self.unfollowed += u64::from(!is_followed);
        let subject = if is_followed { found.subject } else { &[] };
        let place = place_of(subject).unwrap_or(incidents.len());
        if place == incidents.len() {
            incidents.push((subject.to_vec(), Incident::default()));
        }
        incidents[place].1.add(record, found.detail);
    }

    /// Ends the subject's incidents under every entry that shares this ending.
    fn end(&mut self, matcher: usize, record: &Record) {
        let known = &self.catalogue.matchers[matcher];
        let mut found = None;
        for entry in &known.ends {
            for (subject, incident) in self.by_entry[*entry]
                .iter_mut()
                .filter(|(_, incident)| incident.is_open)
            {
                // In a tool's name, a server's own has `_` for each mark.
                let is_meant = |logged: &[u8]| {
                    subject.len() == logged.len()
                        && subject
                            .iter()
                            .zip(logged)
                            .all(|(own, logged)| own == logged || *logged == b'_')
                };
                let found = found.get_or_insert_with(|| known.pattern.find(&record.message));
                if found.is_some_and(|found| is_meant(found.subject)) {
                    (incident.is_open, incident.ended) = (false, record.time);
                }
            }
        }
    }

    pub fn finish(self) -> Vec<Incident> {
        let of_entry = |(entry, incidents): (usize, Vec<(Vec<u8>, Incident)>)| {
            let known = &self.catalogue.entries[entry];
            incidents.into_iter().map(move |(subject, incident)| {
                let unnamed = || known.name.clone().unwrap_or_else(|| known.pattern.clone());
                let subject = if subject.is_empty() {
                    unnamed()
                } else {
                    String::from_utf8_lossy(&subject).into_owned()
                };
                Incident {
                    entry,
                    subject,
                    ..incident
                }
            })
        };
        self.by_entry
            .into_iter()
            .enumerate()
            .flat_map(of_entry)
            .collect()
    }
}
