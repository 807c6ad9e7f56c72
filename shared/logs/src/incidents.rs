//! Follows each known problem through time: when it began, whether it ended, and whether it came back.

use crate::{Catalogue, Class, Clock, Record, Tally};
use std::collections::{BTreeMap, BTreeSet};

/// For each entry of the catalogue. Further subjects count under the entry's name.
const MOST_SUBJECTS: usize = 200;
const DAYS_TO_RECUR: usize = 3;
/// A failure sooner than this after an end belongs to the same outage.
const SHORTEST_RECOVERY: i64 = 120;

#[derive(Clone, Debug, Default)]
pub struct Incident {
    pub entry: usize,
    pub subject: String,
    pub tally: Tally,
    /// From the latest record.
    pub detail: Vec<u8>,
    /// No record has shown that it is over.
    pub is_open: bool,
    ended: Option<crate::Seconds>,
    began_on: BTreeSet<i64>,
}

impl Incident {
    /// It ended, but keeps coming back.
    pub fn recurs(&self) -> bool {
        self.began_on.len() >= DAYS_TO_RECUR
    }
}

pub(crate) struct Incidents<'a> {
    catalogue: &'a Catalogue,
    by_entry: Vec<BTreeMap<Vec<u8>, Incident>>,
}

impl<'a> Incidents<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, by_entry: vec![BTreeMap::new(); catalogue.entries.len()] }
    }

    /// Records come in order of time.
    pub fn note(&mut self, matcher: usize, record: &Record) {
        let (catalogue, known) = (self.catalogue, &self.catalogue.matchers[matcher]);
        let entry = &catalogue.entries[known.entry];
        let Some(found) = (entry.class == Class::Broken).then(|| catalogue.find(matcher, &record.message)).flatten()
        else {
            return;
        };
        if known.is_ending {
            let ended = catalogue
                .entries
                .iter()
                .zip(&mut self.by_entry)
                .filter(|(other, incidents)| !incidents.is_empty() && other.ended_by == entry.ended_by);
            let is_meant = |subject: &[u8]| {
                subject.len() == found.subject.len()
                    && subject.iter().zip(found.subject).all(|(own, logged)| own == logged || *logged == b'_')
            };
            // In a tool's name, a server's own has `_` for each mark.
            ended
                .flat_map(|(_, incidents)| incidents)
                .filter(|(subject, _)| is_meant(subject))
                .map(|(_, incident)| incident)
                .filter(|incident| incident.is_open)
                .for_each(|incident| (incident.is_open, incident.ended) = (false, record.time));
            return;
        }
        let incidents = &mut self.by_entry[known.entry];
        let is_followed =
            found.subject.len() < 200 && (incidents.len() < MOST_SUBJECTS || incidents.contains_key(found.subject));
        let incident = incidents.entry(if is_followed { found.subject.to_vec() } else { Vec::new() }).or_default();
        let had_ended = incident.ended.zip(record.time).is_none_or(|(ended, time)| time - ended > SHORTEST_RECOVERY);
        if !std::mem::replace(&mut incident.is_open, true) && had_ended && !incident.recurs() {
            incident.began_on.extend(record.time.map(Clock::day));
        }
        incident.tally.add(record);
        incident.detail.clear();
        incident.detail.extend_from_slice(found.detail);
    }

    pub fn finish(self) -> Vec<Incident> {
        let of_entry = |(entry, incidents): (usize, BTreeMap<Vec<u8>, Incident>)| {
            let known = &self.catalogue.entries[entry];
            incidents.into_iter().map(move |(subject, incident)| {
                let unnamed = || known.name.clone().unwrap_or_else(|| known.pattern.clone());
                let subject =
                    if subject.is_empty() { unnamed() } else { String::from_utf8_lossy(&subject).into_owned() };
                Incident { entry, subject, ..incident }
            })
        };
        self.by_entry.into_iter().enumerate().flat_map(of_entry).collect()
    }
}
