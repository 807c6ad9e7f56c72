//! Clusters of nearly equal texts, in time that grows with their size and not with the number of pairs.
//!
//! A text is the set of its word pairs. A MinHash sketch proposes candidates, and the exact overlap decides.

use std::collections::{BTreeMap, HashMap, HashSet};

/// The share of word pairs that two texts have in common.
const THRESHOLD: f64 = 0.55;
/// Texts that are nearly the same also start nearly the same.
const SKETCHED_BYTES: usize = 4 << 10;
const ROWS: usize = 3;
const BINS: usize = 32 * ROWS;
/// Shorter texts resemble each other by chance.
const MIN_PAIRS: usize = 8;

/// Chinese and Japanese have no spaces, so each of their characters is a word.
fn each_pair(text: &str, mut visit: impl FnMut(u64)) {
    let (mut previous, mut word) = (0u64, 0u64);
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at <= bytes.len() {
        // Decoding is most of the work, and ASCII needs none.
        let (character, is_letter) = match *bytes.get(at).unwrap_or(&b' ') {
            byte @ ..0x80 => (
                u64::from(byte | 0x20),
                byte.wrapping_sub(b'0') < 10 || (byte | 0x20).wrapping_sub(b'a') < 26,
            ),
            _ => text[at..]
                .chars()
                .next()
                .map_or((0, false), |wide| (u64::from(wide), wide.is_alphanumeric())),
        };
        at += 1
            + usize::from(character >= 0x80)
            + usize::from(character >= 0x800)
            + usize::from(character >= 0x10000);
        let stands_alone = character >= 0x2e80;
        if is_letter {
            word = (word ^ character).wrapping_mul(0x0100_0000_01b3);
        }
        if word != 0 && (stands_alone || !is_letter) {
            let pair = (previous.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            visit((pair ^ pair >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93));
            (previous, word) = (word, 0);
        }
    }
}

/// One hash, cut into bins. An empty bin borrows from a filled one, in an order of its own.
fn sketch(text: &str) -> Option<[u32; BINS]> {
    let mut least = [u32::MAX; BINS];
    each_pair(&text[..text.floor_char_boundary(SKETCHED_BYTES)], |pair| {
        let bin = &mut least[(((pair >> 32) * BINS as u64) >> 32) as usize];
        *bin = (*bin).min(pair as u32);
    });
    // BINS + 1 is a prime, so every stride visits every bin.
    let filled = |bin: usize| {
        let visits = (0..=BINS).map(|step| (bin + step * (bin * 37 % BINS + 1)) % (BINS + 1));
        visits
            .filter_map(|bin| least.get(bin).copied())
            .find(|value| *value != u32::MAX)
            .unwrap_or(0)
    };
    (least.iter().filter(|value| **value != u32::MAX).count() >= MIN_PAIRS)
        .then(|| std::array::from_fn(filled))
}

fn overlap(texts: [&str; 2]) -> f64 {
    let [one, other] = texts.map(|text| {
        let mut pairs = HashSet::new();
        each_pair(text, |pair| _ = pairs.insert(pair));
        pairs
    });
    let shared = one.intersection(&other).count();
    shared as f64 / (one.len() + other.len() - shared) as f64
}

fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}

/// The indexes of each cluster of two or more.
pub(super) fn clusters(texts: &[&str]) -> Vec<Vec<usize>> {
    let sketches: Vec<_> = texts.iter().map(|text| sketch(text)).collect();
    let (mut leaders, mut rejected): (Vec<_>, _) = ((0..texts.len()).collect(), HashSet::new());
    for band in (0..BINS).step_by(ROWS) {
        let mut latest = HashMap::with_capacity(texts.len());
        for (index, own) in sketches
            .iter()
            .enumerate()
            .filter_map(|(index, sketch)| Some((index, sketch.as_ref()?)))
        {
            let Some((other, theirs)) = latest.insert(&own[band..band + ROWS], (index, own)) else {
                continue;
            };
            let (first, second) = (leader(&mut leaders, other), leader(&mut leaders, index));
            let estimate = own
                .iter()
                .zip(theirs)
                .filter(|(one, other)| one == other)
                .count() as f64
                / BINS as f64;
            if first != second
                && estimate > THRESHOLD - 0.2
                && rejected.insert((other, index))
                && overlap([texts[other], texts[index]]) >= THRESHOLD
            {
                leaders[second] = first;
            }
        }
    }
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    (0..texts.len()).for_each(|index| {
        members
            .entry(leader(&mut leaders, index))
            .or_default()
            .push(index)
    });
    members
        .into_values()
        .filter(|cluster| cluster.len() > 1)
        .collect()
}
