//! Ranks skills for a request with BM25F. English words are stemmed; Chinese counts by characters and their pairs.

use lean_home::skills::Skill;
use rust_stemmers::{Algorithm, Stemmer};
use std::collections::HashMap;

/// The weight of a word in the name, the description, the tags and the body.
const WEIGHTS: [f64; 4] = [5.0, 4.0, 3.0, 0.6];
const SATURATION: f64 = 3.0;
/// The start of a body says what the skill is for.
const BODY_BYTES: usize = 8 << 10;
const STOP_WORDS: &str = "a about all an and any are as at be but by can could do does for from get give has have help how i \
    if in into is it its just let like make me my need of on or our out please so some that the their them then there \
    these this to up us use using want we what when which will with would you your \
    的 了 我 你 帮 把 一 下 个 这 请 吗 是 在 给";

fn is_ideograph(character: char) -> bool {
    character >= '\u{2e80}' && character.is_alphanumeric()
}

fn each_word<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    for run in text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|run| !run.is_empty())
    {
        run.split(is_ideograph)
            .filter(|word| !word.is_empty())
            .for_each(&mut visit);
        let mut previous = None;
        for (at, character) in run.char_indices().filter(|_| !run.is_ascii()) {
            let start = is_ideograph(character).then_some(at);
            start
                .into_iter()
                .chain(previous.filter(|_| start.is_some()))
                .for_each(|start| visit(&run[start..at + character.len_utf8()]));
            previous = start;
        }
    }
}

/// The best first. A skill that shares no word with the request is left out.
pub(super) fn rank<'a>(skills: &[&'a Skill], request: &str) -> Vec<&'a Skill> {
    let stemmer = Stemmer::create(Algorithm::English);
    let stem = |word: &str| stemmer.stem(&word.to_lowercase()).into_owned();
    let mut terms = Vec::new();
    each_word(request, |word| {
        if !STOP_WORDS
            .split(' ')
            .any(|stop| stop.eq_ignore_ascii_case(word))
            && !terms.contains(&stem(word))
        {
            terms.push(stem(word));
        }
    });
    // Stemming is the slow part, and a library has few distinct words.
    let mut term_of = HashMap::<&str, Option<usize>>::new();
    let mut counted = Vec::new();
    for skill in skills {
        let tags = skill
            .tags
            .iter()
            .chain([&skill.category])
            .map(|tag| (2, tag.as_str()));
        let (mut lengths, mut counts) = ([0.0; 4], vec![[0.0; 4]; terms.len()]);
        for (field, text) in [
            (0, skill.name.as_str()),
            (1, &skill.description),
            (3, crate::head(&skill.body, BODY_BYTES)),
        ]
        .into_iter()
        .chain(tags)
        {
            each_word(text, |word| {
                lengths[field] += 1.0;
                if let Some(term) = term_of.entry(word).or_insert_with(|| {
                    terms.iter().position(|term| {
                        term.starts_with(&word.chars().take(1).collect::<String>().to_lowercase())
                            && *term == stem(word)
                    })
                }) {
                    counts[*term][field] += 1.0;
                }
            });
        }
        counted.push((lengths, counts));
    }
    let total = skills.len() as f64;
    let mean: [f64; 4] = std::array::from_fn(|field| {
        (counted
            .iter()
            .map(|(lengths, _)| lengths[field])
            .sum::<f64>()
            / total)
            .max(1.0)
    });
    let rarity = |term: usize| {
        let holders = counted
            .iter()
            .filter(|(_, counts)| counts[term] != [0.0; 4])
            .count() as f64;
        (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln()
    };
    let rarities: Vec<_> = (0..terms.len()).map(rarity).collect();
    let score = |(lengths, counts): &([f64; 4], Vec<[f64; 4]>)| {
        let weight = |counts: &[f64; 4]| {
            (0..4)
                .map(|field| {
                    WEIGHTS[field] * counts[field] / (0.5 + 0.5 * lengths[field] / mean[field])
                })
                .sum::<f64>()
        };
        counts
            .iter()
            .map(weight)
            .zip(&rarities)
            .map(|(weight, rarity)| rarity * weight / (weight + SATURATION))
            .sum::<f64>()
    };
    let mut ranked: Vec<_> = counted
        .iter()
        .map(score)
        .zip(skills)
        .filter(|(score, _)| *score > 0.0)
        .collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().map(|(_, skill)| *skill).collect()
}
