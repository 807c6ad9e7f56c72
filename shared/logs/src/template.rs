//! Decides which shapes are one template. It sees them all at once, so the order of the lines does not matter.

use crate::Level;
use crate::shape::{Kind, Token};
use hashbrown::HashMap;
use std::hash::BuildHasher;

/// Stands for any token.
pub(crate) const ANY: u64 = 0;
/// With fewer words in one place, they are more likely different events, as in "opened" and "closed".
const VARIETY: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub level: Level,
    /// The catalogue's pattern that matches.
    pub matcher: Option<usize>,
    pub words: Vec<u64>,
}

/// The same in every run and release, since baselines hold it.
pub(crate) fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// A word's hash says in its lowest bits what may happen to it.
const IS_ARGUMENT: u64 = 1;
const IS_FIXED: u64 = 2;
const IS_LABEL: u64 = 4;

pub(crate) fn word(text: &str, token: &Token) -> u64 {
    let text = &text[token.span.clone()];
    let hash = stable_hash(text.trim_end_matches('.').bytes()) << 3;
    match token.kind {
        Kind::Value => ANY,
        // A traceback is known by its exception.
        _ if text.ends_with("Error") || text.ends_with("Exception") => hash | IS_FIXED,
        Kind::Argument => hash | IS_ARGUMENT,
        Kind::Label => hash | IS_LABEL,
        // "Started", "paused" and "stopped" are different events, however many of them there are.
        Kind::Word if text.len() > 5 && text.ends_with("ed") => hash | IS_FIXED,
        Kind::Word => hash,
    }
}

/// Whether shapes that differ only at `place` are one template.
fn is_variable(alike: &[&Key], place: usize) -> bool {
    let context = alike[0]
        .words
        .iter()
        .enumerate()
        .filter(|(at, word)| *at != place && **word != ANY)
        .count();
    let mut words: Vec<_> = alike.iter().map(|key| key.words[place]).collect();
    words.sort_unstable();
    words.dedup();
    let is_argument = words
        .iter()
        .all(|word| *word == ANY || word & IS_ARGUMENT != 0);
    let has_value = words[0] == ANY;
    match words.len() {
        1 => false,
        _ if is_argument => context >= 1,
        // The first word usually names the event.
        variety if place == 0 => {
            variety >= 4 * VARIETY && context >= 2 || has_value && context >= 3
        }
        variety => {
            (has_value || variety >= VARIETY) && context >= 2
                || variety >= 4 * VARIETY && context >= 1
        }
    }
}

/// A label goes where other messages have a bare value in its place.
fn drop_labels(keys: &mut [Key]) {
    let known: hashbrown::HashSet<_> = keys.iter().map(Key::collapsed).collect();
    for key in keys {
        for place in 0..key.words.len() {
            let word = key.words[place];
            if word & IS_LABEL != 0 {
                key.words[place] = ANY;
                if !known.contains(&key.collapsed())
                    || key.words.iter().filter(|word| **word != ANY).count() < 2
                {
                    key.words[place] = word;
                }
            }
        }
    }
}

/// Replaces the words that vary by [`ANY`], until the shapes of one template have the same [`Key::collapsed`].
pub(crate) fn generalise(keys: &mut [Key]) {
    let hasher = hashbrown::DefaultHashBuilder::default();
    let at_place = |place: usize, word: u64| hasher.hash_one((place, word));
    let sum = |key: &Key| {
        key.words.iter().enumerate().fold(
            hasher.hash_one((key.level, key.matcher, key.words.len())),
            |sum, (place, word)| sum.wrapping_add(at_place(place, *word)),
        )
    };
    let mut sums: Vec<u64> = keys.iter().map(sum).collect();
    let longest = keys.iter().map(|key| key.words.len()).max().unwrap_or(0);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for place in (0..longest).rev() {
            let mut by_rest = HashMap::<u64, Vec<usize>>::new();
            for (index, key) in keys.iter().enumerate() {
                if let Some(word) = key.words.get(place).filter(|word| **word & IS_FIXED == 0) {
                    by_rest
                        .entry(sums[index].wrapping_sub(at_place(place, *word)))
                        .or_default()
                        .push(index);
                }
            }
            for (rest, members) in by_rest.into_iter().filter(|(_, members)| members.len() > 1) {
                if is_variable(
                    &members
                        .iter()
                        .map(|index| &keys[*index])
                        .collect::<Vec<_>>(),
                    place,
                ) {
                    has_changed = true;
                    for index in members {
                        (keys[index].words[place], sums[index]) =
                            (ANY, rest.wrapping_add(at_place(place, ANY)));
                    }
                }
            }
        }
    }
    drop_labels(keys);
}

impl Key {
    /// Any number of values in a row is one.
    pub fn collapsed(&self) -> Self {
        let mut key = self.clone();
        key.words
            .dedup_by(|one, other| *one == ANY && *other == ANY);
        key
    }

    pub fn digest(&self) -> u64 {
        stable_hash(self.words.iter().flat_map(|word| word.to_le_bytes()))
    }

    /// The text with `<*>` wherever this key has any token. `text` has one token for each word of the key.
    pub fn spell(&self, text: &str, tokens: &[Token]) -> String {
        let (mut template, mut done) = (String::new(), 0);
        for (token, _) in tokens
            .iter()
            .zip(&self.words)
            .filter(|(_, word)| **word == ANY)
        {
            template += &text[done..token.span.start];
            template += "<*>";
            done = token.span.end;
        }
        template + &text[done..]
    }
}
