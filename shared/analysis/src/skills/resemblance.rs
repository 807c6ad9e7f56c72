//! Clusters of nearly equal texts, in time that grows with their size and not with the number of
//! pairs.
//!
//! A text is the set of its word pairs. A MinHash sketch proposes candidates, and the exact overlap
//! decides.

use std::collections::{BTreeMap, HashMap, HashSet};

/// The share of word pairs that two texts have in common.
const THRESHOLD: f64 = 0.55;
/// How far a sketch's estimate may lie below that.
const ESTIMATE_ERROR: f64 = 0.2;
/// Texts that are nearly the same also start nearly the same.
const SKETCHED_BYTES: usize = 4 << 10;
/// Two texts are candidates if their sketches agree in one band of this many bins.
const BAND: usize = 3;
const BINS: usize = 32 * BAND;
const EMPTY_BIN: u32 = u32::MAX;
/// Shorter texts resemble each other by chance.
const MIN_PAIRS: usize = 8;
/// Chinese and Japanese have no spaces, so each of their characters is a word.
const FIRST_IDEOGRAPH: char = '\u{2e80}';
const FNV_PRIME: u64 = 0x0100_0000_01b3;

type Sketch = [u32; BINS];

/// Gives `visit` a hash of each two words in a row. ASCII letters count without their case.
fn each_pair(text: &str, mut visit: impl FnMut(u64)) {
    let mut previous = 0;
    let mut word = 0u64;
    for character in text.chars().chain([' ']) {
        let is_letter = character.is_alphanumeric();
        if is_letter {
            word = (word ^ u64::from(character.to_ascii_lowercase())).wrapping_mul(FNV_PRIME);
        }
        if word != 0 && (!is_letter || character >= FIRST_IDEOGRAPH) {
            visit(mix(previous, word));
            previous = word;
            word = 0;
        }
    }
}

/// Spreads two hashes over all bits of one, in a way that depends on their order.
fn mix(first: u64, second: u64) -> u64 {
    let pair = (first.rotate_left(29) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (pair ^ pair >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The upper half of a pair's hash picks a bin, which keeps the least lower half.
fn sketch(text: &str) -> Option<Sketch> {
    let mut least = [EMPTY_BIN; BINS];
    each_pair(&text[..text.floor_char_boundary(SKETCHED_BYTES)], |pair| {
        let bin = (((pair >> 32) * BINS as u64) >> 32) as usize;
        least[bin] = least[bin].min(pair as u32);
    });
    if least.iter().filter(|value| **value != EMPTY_BIN).count() < MIN_PAIRS {
        return None;
    }
    Some(std::array::from_fn(|bin| own_or_borrowed(&least, bin)))
}

/// An empty bin borrows from a filled one, which it looks for with a stride of its own.
fn own_or_borrowed(least: &Sketch, bin: usize) -> u32 {
    let stride = bin * 37 % BINS + 1;
    for step in 0..=BINS {
        // BINS + 1 is a prime, so every stride visits every bin.
        if let Some(&value) = least.get((bin + step * stride) % (BINS + 1))
            && value != EMPTY_BIN
        {
            return value;
        }
    }
    EMPTY_BIN
}

fn estimated_overlap(one: &Sketch, other: &Sketch) -> f64 {
    one.iter()
        .zip(other)
        .filter(|(own, theirs)| own == theirs)
        .count() as f64
        / BINS as f64
}

fn pairs(text: &str) -> HashSet<u64> {
    let mut pairs = HashSet::new();
    each_pair(text, |pair| {
        pairs.insert(pair);
    });
    pairs
}

fn overlap(one: &str, other: &str) -> f64 {
    let own = pairs(one);
    let theirs = pairs(other);
    let shared = own.intersection(&theirs).count();
    shared as f64 / (own.len() + theirs.len() - shared) as f64
}

/// Union-find: each index leads, step by step, to the one that stands for its cluster.
fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}

/// The indexes of each cluster of two or more.
pub fn clusters(texts: &[&str]) -> Vec<Vec<usize>> {
    let sketches: Vec<_> = texts.iter().map(|text| sketch(text)).collect();
    let mut leaders: Vec<usize> = (0..texts.len()).collect();
    let mut compared = HashSet::new();
    for band in (0..BINS).step_by(BAND) {
        let mut latest = HashMap::with_capacity(texts.len());
        for (index, own) in sketches.iter().enumerate() {
            let Some(own) = own else { continue };
            let Some((other, theirs)) = latest.insert(&own[band..band + BAND], (index, own)) else {
                continue;
            };
            let other_leader = leader(&mut leaders, other);
            let own_leader = leader(&mut leaders, index);
            if other_leader != own_leader
                && estimated_overlap(own, theirs) > THRESHOLD - ESTIMATE_ERROR
                && compared.insert((other, index))
                && overlap(texts[other], texts[index]) >= THRESHOLD
            {
                leaders[own_leader] = other_leader;
            }
        }
    }
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for index in 0..texts.len() {
        members
            .entry(leader(&mut leaders, index))
            .or_default()
            .push(index);
    }
    members
        .into_values()
        .filter(|cluster| cluster.len() > 1)
        .collect()
}
