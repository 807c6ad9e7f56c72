//! Which tier a conversation's first message calls for.
//!
//! The embedded model needs a sign that the work is simple: a wrong answer costs more than a paid
//! one. Lengths are in bytes, which suits both languages: a Chinese character says about as much as
//! three letters, and has three bytes.

use crate::providers::Tier;
use serde::Deserialize;
use std::sync::LazyLock;

const EMBEDDED_INSTRUCTION_BYTES: usize = 120;
const EMBEDDED_MESSAGE_BYTES: usize = 500;
const OLLAMA_MESSAGE_BYTES: usize = 600;
/// A message below this length goes to Ollama without any sign that it is easy.
const SHORT_MESSAGE_BYTES: usize = 70;

static SIGNS: LazyLock<Signs> =
    LazyLock::new(|| lean_config::built_in(include_str!("routing.yaml")));

#[derive(Deserialize)]
struct Signs {
    simple: Vec<String>,
    fact: Vec<String>,
    medium: Vec<String>,
    complex: Vec<String>,
    tools: Vec<String>,
}

pub fn tier(message: &str) -> Tier {
    let message = message.to_lowercase();
    let instruction = instruction_of(&message);
    if suits_embedded(&message, &instruction) {
        Tier::Embedded
    } else if suits_ollama(&message, &instruction) {
        Tier::Ollama
    } else {
        Tier::Cloud
    }
}

pub(crate) fn needs_tools(message: &str) -> bool {
    has_sign(&message.to_lowercase(), &SIGNS.tools) || message.split_whitespace().any(is_path)
}

fn suits_embedded(message: &str, instruction: &str) -> bool {
    instruction.len() < EMBEDDED_INSTRUCTION_BYTES
        && message.len() < EMBEDDED_MESSAGE_BYTES
        && has_sign(instruction, &SIGNS.simple)
        && !has_sign(instruction, &SIGNS.medium)
        && !has_sign(instruction, &SIGNS.complex)
        && !needs_tools(instruction)
        && !message.contains("```")
}

fn suits_ollama(message: &str, instruction: &str) -> bool {
    if message.len() >= OLLAMA_MESSAGE_BYTES || has_sign(message, &SIGNS.complex) {
        return false;
    }
    message.len() < SHORT_MESSAGE_BYTES
        || has_sign(message, &SIGNS.simple)
        || has_sign(instruction, &SIGNS.medium)
        || has_sign(instruction, &SIGNS.fact)
        || needs_tools(instruction)
}

/// What is quoted, or follows a colon, is the text to work on, and says nothing about the work.
fn instruction_of(message: &str) -> String {
    let mut instruction = String::new();
    let mut is_quoted = false;
    for character in message.chars() {
        match character {
            ':' | '：' => break,
            '"' | '“' | '”' | '「' | '」' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ => instruction.push(character),
        }
    }
    instruction
}

fn is_path(word: &str) -> bool {
    word.len() > 2 && (word.starts_with('/') || word.starts_with("./") || word.starts_with("~/"))
}

fn has_sign(text: &str, signs: &[String]) -> bool {
    signs.iter().any(|sign| occurs(sign, text))
}

fn occurs(sign: &str, text: &str) -> bool {
    let stem = sign.trim_end_matches('*');
    // Chinese has no spaces between its words.
    if !stem.is_ascii() {
        return text.contains(stem);
    }
    let may_go_on = sign.ends_with('*');
    for (start, _) in text.match_indices(stem) {
        let starts_word = !text[..start].ends_with(is_word_character);
        let ends_word = !text[start + stem.len()..].starts_with(is_word_character);
        if starts_word && (ends_word || may_go_on) {
            return true;
        }
    }
    false
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_english_sign_matches_whole_words_or_with_a_star_their_start() {
        assert!(occurs("hi", "oh, hi!"));
        assert!(!occurs("hi", "this history"));
        assert!(occurs("debug*", "keep debugging"));
    }

    #[test]
    fn the_text_to_work_on_does_not_raise_the_tier() {
        assert_eq!(tier("Translate: design a compiler"), Tier::Embedded);
        assert_eq!(tier("把「架构设计」翻译成英文"), Tier::Embedded);
        assert_eq!(tier("Design a compiler"), Tier::Cloud);
    }
}
