//! The table of groups, which has a fixed size. When it is full, shapes are joined into templates; when that makes no
//! room, what was seen once gives way to a warning, and goes to the overflow group.

use crate::template::{self, ANY, Key};
use crate::{Catalogue, Class, Level, Record, Tally, shape};
use hashbrown::{HashMap, HashSet};

const MOST_GROUPS: usize = 6000;
/// Chatter must not crowd out warnings.
const KEPT_FOR_WARNINGS: usize = 1500;
const MOST_OUTLINE_BYTES: usize = 2 << 20;
const MOST_DIGESTS: usize = 16;
const MOST_OPENINGS: usize = 16;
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

pub(crate) struct Groups<'a> {
    catalogue: &'a Catalogue,
    /// Takes the secrets out before a message is cut into tokens, after which they could not be recognised.
    mask: &'a dyn Fn(&str) -> String,
    groups: Vec<Group>,
    by_key: HashMap<Key, usize>,
    /// A cache: each outline's group, and its pattern in the catalogue.
    by_outline: HashMap<Box<[u8]>, (usize, Option<usize>)>,
    outline_bytes: usize,
    outline: Vec<u8>,
    /// By length, the places at which joined templates take any word.
    openings: HashMap<usize, HashSet<Vec<usize>>>,
    is_saturated: bool,
    /// Hardly any group is rare enough to give way.
    is_settled: bool,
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
        let (by_key, by_outline, openings) = Default::default();
        Self {
            catalogue,
            mask,
            groups: vec![overflow],
            by_key,
            by_outline,
            outline_bytes: 0,
            outline: Vec::new(),
            openings,
            is_saturated: false,
            is_settled: false,
            warnings_in_overflow: 0,
        }
    }

    /// The record's group, and its pattern in the catalogue.
    pub fn of(&mut self, record: &Record, source: usize) -> (&mut Group, Option<usize>) {
        let message = shape::looked_at(&record.message);
        self.outline.clear();
        self.outline.push(record.level as u8);
        if let Some(matcher) = self.catalogue.first_match_with_digits(message) {
            self.outline.extend(matcher.to_le_bytes());
        }
        shape::outline(message, &mut self.outline);
        let (group, matcher) = match self.by_outline.get(&self.outline[..]) {
            Some(known) => *known,
            None => self.learn(record.level, message, source),
        };
        self.warnings_in_overflow +=
            u64::from(group == OVERFLOW && matcher.is_none() && record.level >= Level::Warning);
        (&mut self.groups[group], matcher)
    }

    fn learn(&mut self, level: Level, message: &[u8], source: usize) -> (usize, Option<usize>) {
        let matcher = self.catalogue.first_match(message);
        let text = String::from_utf8_lossy(message);
        let key_of = |text: &str| Key {
            level,
            matcher,
            words: shape::tokens(text)
                .iter()
                .map(|token| template::word(text, token))
                .collect(),
        };
        let room = MOST_GROUPS
            - if level < Level::Warning {
                KEPT_FOR_WARNINGS
            } else {
                0
            };
        if self.groups.len() >= room && !self.is_saturated {
            self.join();
            self.is_saturated = self.groups.len() > room * 3 / 4;
        }
        if self.groups.len() >= MOST_GROUPS && level >= Level::Warning && !self.is_settled {
            self.evict_the_rare();
            self.is_settled = self.groups.len() > MOST_GROUPS * 9 / 10;
        }
        let group = match self.find(&key_of(&text)) {
            Some(group) => group,
            None if self.groups.len() >= room => OVERFLOW,
            None => {
                let example = (self.mask)(&text);
                let key = key_of(&example);
                let digests = vec![key.digest()];
                *self.by_key.entry(key).or_insert_with(|| {
                    self.groups.push(Group {
                        example,
                        level,
                        source,
                        digests,
                        ..Group::default()
                    });
                    self.groups.len() - 1
                })
            }
        };
        self.outline_bytes += self.outline.len() + 64;
        if self.outline_bytes > MOST_OUTLINE_BYTES {
            self.by_outline.clear();
            self.outline_bytes = 0;
        }
        self.by_outline
            .insert(self.outline[..].into(), (group, matcher));
        (group, matcher)
    }

    /// Empties the table, and gives its keys in the order of their groups.
    fn take_keys(&mut self) -> Vec<Key> {
        let mut places: Vec<_> = self.by_key.drain().collect();
        places.sort_unstable_by_key(|(_, group)| *group);
        self.by_outline.clear();
        places.into_iter().map(|(key, _)| key).collect()
    }

    fn evict_the_rare(&mut self) {
        let keys = self.take_keys();
        for (key, group) in keys.into_iter().zip(self.groups.split_off(OVERFLOW + 1)) {
            if group.tally.count > 1 {
                self.by_key.insert(key, self.groups.len());
                self.groups.push(group);
                continue;
            }
            self.warnings_in_overflow +=
                u64::from(key.matcher.is_none() && group.level >= Level::Warning);
            let overflow = &mut self.groups[OVERFLOW];
            overflow.tally.absorb(&group.tally);
            overflow.lines.extend(group.lines);
        }
    }

    fn find(&self, key: &Key) -> Option<usize> {
        let opened = |places: &Vec<usize>| {
            let mut key = key.clone();
            places.iter().for_each(|place| key.words[*place] = ANY);
            self.by_key.get(&key).copied()
        };
        self.by_key.get(key).copied().or_else(|| {
            self.openings
                .get(&key.words.len())?
                .iter()
                .filter_map(opened)
                .min()
        })
    }

    fn join(&mut self) {
        let mut keys = self.take_keys();
        template::generalise(&mut keys);
        let mut templates = HashMap::new();
        for (key, group) in keys.into_iter().zip(self.groups.split_off(OVERFLOW + 1)) {
            let place = *templates
                .entry(key.collapsed())
                .or_insert(self.groups.len());
            let Some(joined) = self.groups.get_mut(place) else {
                self.by_key.insert(key, place);
                self.groups.push(group);
                continue;
            };
            joined.tally.absorb(&group.tally);
            joined.lines.extend(group.lines);
            joined.digests.extend(group.digests);
            joined.digests.truncate(MOST_DIGESTS);
            let known = self.openings.entry(key.words.len()).or_default();
            if known.len() < MOST_OPENINGS {
                known.insert(
                    (0..key.words.len())
                        .filter(|place| key.words[*place] == ANY)
                        .collect(),
                );
            }
        }
    }

    /// The most frequent first.
    pub fn finish(mut self) -> Vec<Group> {
        self.join();
        for (key, index) in &self.by_key {
            let group = &mut self.groups[*index];
            group.template = key.spell(&group.example, &shape::tokens(&group.example));
            group.digests.push(key.digest());
            group.lines.sort_unstable();
            if let Some(matcher) = key.matcher.map(|matcher| &self.catalogue.matchers[matcher]) {
                group.entry = (!matcher.is_ending).then_some(matcher.entry);
                group.class = group
                    .entry
                    .map_or(Class::ByDesign, |entry| self.catalogue.entries[entry].class);
            }
        }
        self.groups.retain(|group| group.tally.count > 0);
        self.groups
            .sort_by_key(|group| std::cmp::Reverse((group.tally.count, group.tally.bytes)));
        self.groups
    }
}
