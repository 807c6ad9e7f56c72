//! The table of groups, which has a fixed size. When it is full, shapes are joined into templates;
//! when that makes no room, what was seen once gives way to a warning, and goes to the overflow
//! group.

use crate::catalogue::Meaning;
use crate::outline::{looked_at, write_outline};
use crate::template::{self, Key};
use crate::{Catalogue, Class, Level, Record, Tally};
use hashbrown::{HashMap, HashSet};
use std::cmp::Reverse;

const MOST_GROUPS: usize = 6000;
/// Chatter must not crowd out warnings.
const KEPT_FOR_WARNINGS: usize = 1500;
/// Joining and evicting are slow, so each is given up once it leaves the table this full.
const PERCENT_FULL_AFTER_JOINING: usize = 75;
const PERCENT_FULL_AFTER_EVICTING: usize = 90;
const MOST_CACHE_BYTES: usize = 2 * 1024 * 1024;
/// What an entry of the cache takes beside its outline.
const CACHE_ENTRY_BYTES: usize = 64;
const MOST_DIGESTS: usize = 16;
const MOST_OPENINGS: usize = 16;
/// The place of the overflow group.
const OVERFLOW: usize = 0;

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub template: String,
    /// One of its messages.
    pub example: String,
    pub level: Level,
    pub class: Class,
    /// Its place in the catalogue.
    pub entry: Option<usize>,
    pub tally: Tally,
    /// The source of its first record.
    pub source: usize,
    /// The source and the line of each record, if asked for.
    pub lines: Vec<(usize, u64)>,
    /// Identify some of its shapes without their text.
    pub digests: Vec<u64>,
    pub is_overflow: bool,
}

impl Group {
    fn absorb(&mut self, other: Self) {
        self.tally.absorb(&other.tally);
        self.lines.extend(other.lines);
        if !self.is_overflow {
            self.digests.extend(other.digests);
            self.digests.truncate(MOST_DIGESTS);
        }
    }
}

/// Where a message belongs, in the table and in the catalogue.
#[derive(Clone, Copy)]
struct Verdict {
    group: usize,
    matcher: Option<usize>,
}

/// Cutting a message into tokens is slow, so it is done once for each outline.
#[derive(Default)]
struct Cache {
    by_outline: HashMap<Box<[u8]>, Verdict>,
    bytes: usize,
}

impl Cache {
    fn insert(&mut self, outline: &[u8], verdict: Verdict) {
        self.bytes += outline.len() + CACHE_ENTRY_BYTES;
        if self.bytes > MOST_CACHE_BYTES {
            self.by_outline.clear();
            self.bytes = 0;
        }
        self.by_outline.insert(outline.into(), verdict);
    }
}

pub(crate) struct Groups<'a> {
    catalogue: &'a Catalogue,
    /// Takes the secrets out before a message is cut into tokens, after which they could not be
    /// recognised.
    mask: &'a dyn Fn(&str) -> String,
    groups: Vec<Group>,
    by_key: HashMap<Key, usize>,
    cache: Cache,
    /// That of the current record. It is a field so that its memory is used again.
    outline: Vec<u8>,
    /// By length, the places at which joined templates take any word.
    openings: HashMap<usize, HashSet<Vec<usize>>>,
    joining_helps: bool,
    evicting_helps: bool,
    /// The warnings and errors that are in the overflow group.
    pub warnings_in_overflow: u64,
}

impl<'a> Groups<'a> {
    pub fn new(catalogue: &'a Catalogue, mask: &'a dyn Fn(&str) -> String) -> Self {
        let overflow = Group {
            template: "<*>".to_owned(),
            is_overflow: true,
            ..Group::default()
        };
        Self {
            catalogue,
            mask,
            groups: vec![overflow],
            by_key: HashMap::new(),
            cache: Cache::default(),
            outline: Vec::new(),
            openings: HashMap::new(),
            joining_helps: true,
            evicting_helps: true,
            warnings_in_overflow: 0,
        }
    }

    /// The record's group, and its matcher in the catalogue.
    pub fn of(&mut self, record: &Record, source: usize) -> (&mut Group, Option<usize>) {
        let message = looked_at(&record.message);
        // Beside the outline, the cache's key has all else that a verdict depends on.
        self.outline.clear();
        self.outline.push(record.level as u8);
        if let Some(matcher) = self
            .catalogue
            .first_match_with_digits(record.level, message)
        {
            self.outline.extend(matcher.to_le_bytes());
        }
        write_outline(message, &mut self.outline);

        let verdict = match self.cache.by_outline.get(self.outline.as_slice()) {
            Some(known) => *known,
            None => {
                let verdict = self.judge(record.level, message, source);
                self.cache.insert(&self.outline, verdict);
                verdict
            }
        };
        if verdict.group == OVERFLOW {
            self.count_overflow(record.level, verdict.matcher);
        }
        (&mut self.groups[verdict.group], verdict.matcher)
    }

    /// A known message is not lost in the overflow, since the incidents follow it.
    fn count_overflow(&mut self, level: Level, matcher: Option<usize>) {
        if level >= Level::Warning && matcher.is_none() {
            self.warnings_in_overflow += 1;
        }
    }

    fn judge(&mut self, level: Level, message: &[u8], source: usize) -> Verdict {
        let matcher = self.catalogue.first_match(message);
        let text = String::from_utf8_lossy(message);
        let has_room = self.make_room(level);
        let group = match self.find(&Key::of(&text, level, matcher)) {
            Some(group) => group,
            None if has_room => self.add(&text, level, matcher, source),
            None => OVERFLOW,
        };
        Verdict { group, matcher }
    }

    /// Whether a new group of this level then fits.
    fn make_room(&mut self, level: Level) -> bool {
        let is_warning = level >= Level::Warning;
        let limit = if is_warning {
            MOST_GROUPS
        } else {
            MOST_GROUPS - KEPT_FOR_WARNINGS
        };
        if self.groups.len() >= limit && self.joining_helps {
            self.join();
            self.joining_helps = self.groups.len() <= limit * PERCENT_FULL_AFTER_JOINING / 100;
        }
        if self.groups.len() >= limit && is_warning && self.evicting_helps {
            self.evict_the_rare();
            self.evicting_helps = self.groups.len() <= limit * PERCENT_FULL_AFTER_EVICTING / 100;
        }
        self.groups.len() < limit
    }

    /// The group with this very key, or else the first whose template takes it.
    fn find(&self, key: &Key) -> Option<usize> {
        if let Some(group) = self.by_key.get(key) {
            return Some(*group);
        }
        self.openings
            .get(&key.words.len())?
            .iter()
            .filter_map(|places| self.by_key.get(&key.with_any_at(places)))
            .min()
            .copied()
    }

    /// Once its secrets are masked, the message may turn out to have a group already.
    fn add(&mut self, text: &str, level: Level, matcher: Option<usize>, source: usize) -> usize {
        let example = (self.mask)(text);
        let key = Key::of(&example, level, matcher);
        if let Some(group) = self.by_key.get(&key) {
            return *group;
        }
        let group = Group {
            example,
            level,
            source,
            digests: vec![key.digest()],
            ..Group::default()
        };
        self.push(key, group)
    }

    fn push(&mut self, key: Key, group: Group) -> usize {
        let place = self.groups.len();
        self.by_key.insert(key, place);
        self.groups.push(group);
        place
    }

    /// Leaves only the overflow group. The keys come in the order of their groups.
    fn take_all(&mut self) -> (Vec<Key>, Vec<Group>) {
        let mut places: Vec<_> = self.by_key.drain().collect();
        places.sort_unstable_by_key(|(_, place)| *place);
        let keys = places.into_iter().map(|(key, _)| key).collect();
        self.cache.by_outline.clear();
        (keys, self.groups.split_off(OVERFLOW + 1))
    }

    fn evict_the_rare(&mut self) {
        let (keys, groups) = self.take_all();
        for (key, group) in keys.into_iter().zip(groups) {
            if group.tally.count > 1 {
                self.push(key, group);
            } else {
                self.count_overflow(group.level, key.matcher);
                self.groups[OVERFLOW].absorb(group);
            }
        }
    }

    /// Makes one group of those that are one template.
    fn join(&mut self) {
        let (mut keys, groups) = self.take_all();
        template::generalise(&mut keys);
        let mut by_template: HashMap<Key, usize> = HashMap::new();
        for (key, group) in keys.into_iter().zip(groups) {
            let template = key.collapsed();
            if let Some(place) = by_template.get(&template) {
                self.groups[*place].absorb(group);
                self.note_openings(&key);
            } else {
                by_template.insert(template, self.push(key, group));
            }
        }
    }

    fn note_openings(&mut self, key: &Key) {
        let known = self.openings.entry(key.words.len()).or_default();
        if known.len() < MOST_OPENINGS {
            known.insert(key.open_places());
        }
    }

    /// The most frequent first.
    pub fn finish(mut self) -> Vec<Group> {
        self.join();
        for (key, place) in &self.by_key {
            let group = &mut self.groups[*place];
            group.template = key.spell(&group.example);
            group.digests.push(key.digest());
            group.lines.sort_unstable();
            let Some(matcher) = key.matcher else {
                continue;
            };
            match self.catalogue.matchers[matcher].meaning {
                Meaning::Symptom { entry } => {
                    group.entry = Some(entry);
                    group.class = self.catalogue.entries[entry].class;
                }
                Meaning::Ending { .. } => group.class = Class::ByDesign,
            }
        }
        self.groups.retain(|group| group.tally.count > 0);
        self.groups
            .sort_by_key(|group| Reverse((group.tally.count, group.tally.bytes)));
        self.groups
    }
}
