//! Follows each known problem through time: when it began, whether it ended, and whether it came
//! back.

use crate::catalogue::Meaning;
use crate::pattern::{Found, Pattern};
use crate::{Catalogue, Class, Clock, Entry, Level, Record, Seconds, Tally};
use std::collections::BTreeSet;

/// For each entry of the catalogue. Further subjects count under the entry's name.
const MOST_SUBJECTS: usize = 2000;
/// So does a longer subject, which is no name.
const LONGEST_SUBJECT: usize = 199;
/// Of one incident.
const MOST_MEMBERS: usize = 100;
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
    /// All that stood for `{each}`, such as the plugins that lack one package.
    pub members: BTreeSet<String>,
    /// No record has shown that it is over.
    pub is_open: bool,
    ended: Option<Seconds>,
    /// The days on which an outage began.
    pub began_on: BTreeSet<i64>,
}

impl Incident {
    /// It ended, but keeps coming back.
    pub fn recurs(&self) -> bool {
        self.began_on.len() >= DAYS_TO_RECUR
    }

    fn add(&mut self, record: &Record, found: Found) {
        if let Some(time) = record.time
            && self.is_new_outage_at(time)
            && !self.recurs()
        {
            self.began_on.insert(Clock::day(time));
        }
        self.is_open = true;
        self.tally.add(record);
        found.detail.clone_into(&mut self.detail);
        if !found.each.is_empty() && self.members.len() < MOST_MEMBERS {
            self.members
                .insert(String::from_utf8_lossy(found.each).into_owned());
        }
    }

    fn is_new_outage_at(&self, time: Seconds) -> bool {
        !self.is_open
            && self
                .ended
                .is_none_or(|ended| time - ended > SHORTEST_RECOVERY)
    }
}

#[derive(Clone)]
struct Followed {
    /// As it was logged. Empty for the records that count under the entry's name.
    subject: Vec<u8>,
    incident: Incident,
}

pub(crate) struct Incidents<'a> {
    catalogue: &'a Catalogue,
    by_entry: Vec<Vec<Followed>>,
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
        let matcher = &self.catalogue.matchers[matcher];
        match &matcher.meaning {
            Meaning::Symptom { entry } => self.note_symptom(*entry, &matcher.pattern, record),
            Meaning::Ending { entries } => {
                for entry in entries {
                    self.note_ending(*entry, &matcher.pattern, record);
                }
            }
        }
    }

    fn note_symptom(&mut self, entry: usize, pattern: &Pattern, record: &Record) {
        if self.catalogue.entries[entry].class != Class::Broken {
            return;
        }
        // Such records quote what people write, who may well paste an error.
        if record.level == Level::Info && entry >= self.catalogue.own_count {
            return;
        }
        let Some(found) = pattern.find(&record.message) else {
            return;
        };
        let followed = &mut self.by_entry[entry];
        let mut subject = found.subject;
        let has_room = followed.len() < MOST_SUBJECTS || place_of(subject, followed).is_some();
        if !has_room || subject.len() > LONGEST_SUBJECT {
            self.unfollowed += 1;
            subject = &[];
        }
        let place = match place_of(subject, followed) {
            Some(place) => place,
            None => {
                followed.push(Followed {
                    subject: subject.to_vec(),
                    incident: Incident::default(),
                });
                followed.len() - 1
            }
        };
        followed[place].incident.add(record, found);
    }

    fn note_ending(&mut self, entry: usize, pattern: &Pattern, record: &Record) {
        let followed = &mut self.by_entry[entry];
        // Most endings are everyday messages with nothing to end, and need no search.
        if !followed.iter().any(|known| known.incident.is_open) {
            return;
        }
        let Some(found) = pattern.find(&record.message) else {
            return;
        };
        for Followed { subject, incident } in followed {
            if incident.is_open && is_same_subject(subject, found.subject) {
                incident.is_open = false;
                incident.ended = record.time;
            }
        }
    }

    pub fn finish(self) -> Vec<Incident> {
        let mut incidents = Vec::new();
        for (entry, followed) in self.by_entry.into_iter().enumerate() {
            for Followed { subject, incident } in followed {
                incidents.push(Incident {
                    entry,
                    subject: shown_subject(&subject, &self.catalogue.entries[entry]),
                    ..incident
                });
            }
        }
        incidents
    }
}

fn place_of(subject: &[u8], followed: &[Followed]) -> Option<usize> {
    followed.iter().position(|known| known.subject == subject)
}

/// In a tool's name, a server's own has `_` for each mark.
fn is_same_subject(known: &[u8], logged: &[u8]) -> bool {
    let mut pairs = known.iter().zip(logged);
    known.len() == logged.len()
        && pairs.all(|(known, logged)| known.eq_ignore_ascii_case(logged) || *logged == b'_')
}

fn shown_subject(logged: &[u8], entry: &Entry) -> String {
    if logged.is_empty() {
        return entry.name.as_ref().unwrap_or(&entry.pattern).clone();
    }
    String::from_utf8_lossy(logged).into_owned()
}
