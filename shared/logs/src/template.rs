//! Decides which shapes are one template.
//! It sees them all at once, so the order of the lines does not matter.
//!
//! A shape is a message with its values taken out, and a [`Key`] stands for it.

use crate::Level;
use crate::tokens::{Kind, Token, tokens};
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};
use std::hash::BuildHasher;

/// A word's hash, whose lowest bits say what may happen to it. Baselines hold digests of these.
type WordHash = u64;

/// Stands for any token.
const ANY: WordHash = 0;
const IS_ARGUMENT: WordHash = 0b001;
const IS_FIXED: WordHash = 0b010;
const IS_LABEL: WordHash = 0b100;
const FLAG_BITS: u32 = 3;

/// With fewer words in one place, they are more likely different events, as in "opened" and
/// "closed".
const VARIETY: usize = 4;
/// So many words in one place are values even where little else speaks for it.
const GREAT_VARIETY: usize = 16;
/// A shorter word that ends in "ed", such as "speed", is not taken for a verb.
const SHORTEST_PARTICIPLE: usize = 6;
/// A label stays if fewer words than this would be left.
const FEWEST_WORDS_WITHOUT_LABEL: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub level: Level,
    /// The catalogue's pattern that matches.
    pub matcher: Option<usize>,
    pub words: Vec<WordHash>,
}

impl Key {
    pub fn of(message: &str, level: Level, matcher: Option<usize>) -> Self {
        let words = tokens(message)
            .iter()
            .map(|token| word_hash(message, token))
            .collect();
        Self {
            level,
            matcher,
            words,
        }
    }

    /// Any number of values in a row is one.
    pub fn collapsed(&self) -> Self {
        let mut key = self.clone();
        key.words
            .dedup_by(|one, other| *one == ANY && *other == ANY);
        key
    }

    /// The places at which it takes any token.
    pub fn open_places(&self) -> Vec<usize> {
        (0..self.words.len())
            .filter(|place| self.words[*place] == ANY)
            .collect()
    }

    pub fn with_any_at(&self, places: &[usize]) -> Self {
        let mut key = self.clone();
        for place in places {
            key.words[*place] = ANY;
        }
        key
    }

    pub fn digest(&self) -> u64 {
        stable_hash(self.words.iter().flat_map(|word| word.to_le_bytes()))
    }

    /// The example, which has one token for each word of this key, with `<*>` wherever the key
    /// takes any.
    pub fn spell(&self, example: &str) -> String {
        let mut template = String::new();
        let mut done = 0;
        for (token, word) in tokens(example).iter().zip(&self.words) {
            if *word == ANY {
                template += &example[done..token.span.start];
                template += "<*>";
                done = token.span.end;
            }
        }
        template + &example[done..]
    }
}

/// FNV-1a, which is the same in every run and release.
fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;

    let mut hash = OFFSET_BASIS;
    for byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    }
    hash
}

fn word_hash(message: &str, token: &Token) -> WordHash {
    let word = &message[token.span.clone()];
    let hash = stable_hash(word.trim_end_matches('.').bytes()) << FLAG_BITS;
    match token.kind {
        Kind::Value => ANY,
        // A traceback is known by its exception.
        _ if word.ends_with("Error") || word.ends_with("Exception") => hash | IS_FIXED,
        Kind::Argument => hash | IS_ARGUMENT,
        Kind::Label => hash | IS_LABEL,
        // "Started", "paused" and "stopped" are different events, however many of them there are.
        Kind::Word if word.len() >= SHORTEST_PARTICIPLE && word.ends_with("ed") => hash | IS_FIXED,
        Kind::Word => hash,
    }
}

/// How many are not [`ANY`].
fn count_literal(words: &[WordHash]) -> usize {
    words.iter().filter(|word| **word != ANY).count()
}

/// Replaces the words that vary by [`ANY`], until the shapes of one template have the same
/// [`Key::collapsed`].
pub(crate) fn generalise(keys: &mut [Key]) {
    let longest = keys.iter().map(|key| key.words.len()).max().unwrap_or(0);
    let mut shapes = Shapes::new(keys);
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        for place in (0..longest).rev() {
            for alike in shapes.alike_except_at(place) {
                if shapes.varies(&alike, place) {
                    shapes.open(&alike, place);
                    has_changed = true;
                }
            }
        }
    }
    drop_labels(keys);
}

/// The keys, each with a sum of the hashes of its parts.
/// A key without one word is then one subtraction away.
struct Shapes<'a> {
    keys: &'a mut [Key],
    sums: Vec<u64>,
    hasher: DefaultHashBuilder,
}

impl<'a> Shapes<'a> {
    fn new(keys: &'a mut [Key]) -> Self {
        let mut shapes = Self {
            keys,
            sums: Vec::new(),
            hasher: DefaultHashBuilder::default(),
        };
        shapes.sums = shapes.keys.iter().map(|key| shapes.sum(key)).collect();
        shapes
    }

    fn sum(&self, key: &Key) -> u64 {
        let mut sum = self
            .hasher
            .hash_one((key.level, key.matcher, key.words.len()));
        for (place, word) in key.words.iter().enumerate() {
            sum = sum.wrapping_add(self.term(place, *word));
        }
        sum
    }

    fn term(&self, place: usize, word: WordHash) -> u64 {
        self.hasher.hash_one((place, word))
    }

    fn sum_without(&self, index: usize, place: usize) -> u64 {
        let word = self.keys[index].words[place];
        self.sums[index].wrapping_sub(self.term(place, word))
    }

    /// The sets of keys, by index, that differ in nothing but their word at this place.
    fn alike_except_at(&self, place: usize) -> Vec<Vec<usize>> {
        let mut by_rest: HashMap<u64, Vec<usize>> = HashMap::new();
        for (index, key) in self.keys.iter().enumerate() {
            if let Some(word) = key.words.get(place)
                && word & IS_FIXED == 0
            {
                by_rest
                    .entry(self.sum_without(index, place))
                    .or_default()
                    .push(index);
            }
        }
        by_rest
            .into_values()
            .filter(|alike| alike.len() > 1)
            .collect()
    }

    /// Whether keys that differ only at `place` are one template.
    /// The more words they share, the less it takes.
    fn varies(&self, alike: &[usize], place: usize) -> bool {
        let mut words: Vec<_> = alike
            .iter()
            .map(|index| self.keys[*index].words[place])
            .collect();
        words.sort_unstable();
        words.dedup();
        let variety = words.len();
        if variety == 1 {
            return false;
        }

        let sample = &self.keys[alike[0]].words;
        let shared = count_literal(&sample[..place]) + count_literal(&sample[place + 1..]);
        if words
            .iter()
            .all(|word| *word == ANY || word & IS_ARGUMENT != 0)
        {
            return shared >= 1;
        }
        let has_value = words.contains(&ANY);
        // The first word usually names the event.
        if place == 0 {
            return (variety >= GREAT_VARIETY && shared >= 2) || (has_value && shared >= 3);
        }
        match shared {
            0 => false,
            1 => variety >= GREAT_VARIETY,
            _ => variety >= VARIETY || has_value,
        }
    }

    fn open(&mut self, alike: &[usize], place: usize) {
        for &index in alike {
            self.sums[index] = self
                .sum_without(index, place)
                .wrapping_add(self.term(place, ANY));
            self.keys[index].words[place] = ANY;
        }
    }
}

/// A label goes where other messages have a bare value in its place.
fn drop_labels(keys: &mut [Key]) {
    let known: HashSet<Key> = keys.iter().map(Key::collapsed).collect();
    for key in keys {
        for place in 0..key.words.len() {
            if key.words[place] & IS_LABEL == 0 {
                continue;
            }
            let unlabelled = key.with_any_at(&[place]);
            if count_literal(&unlabelled.words) >= FEWEST_WORDS_WITHOUT_LABEL
                && known.contains(&unlabelled.collapsed())
            {
                *key = unlabelled;
            }
        }
    }
}
