//! Which tier a message calls for.
//!
//! The embedded model needs a sign that the work is simple: a wrong answer costs more than a paid
//! one. Lengths are in bytes, which suits both languages: a Chinese character says about as much as
//! three letters, and has three bytes.

use crate::providers::Tier;
use serde::Deserialize;
use std::ops::Range;
use std::sync::LazyLock;

const EMBEDDED_INSTRUCTION_BYTES: usize = 120;
const EMBEDDED_MESSAGE_BYTES: usize = 500;
const SMALL_TALK_BYTES: usize = 120;
const OLLAMA_MESSAGE_BYTES: usize = 600;
/// A message below this length goes to Ollama without any sign that it is easy.
const SHORT_MESSAGE_BYTES: usize = 70;

static SIGNS: LazyLock<Signs> = LazyLock::new(|| lean_config::built_in(include_str!("signs.yaml")));

#[derive(Deserialize)]
struct Signs {
    small_talk: Vec<String>,
    simple: Vec<String>,
    fact: Vec<String>,
    medium: Vec<String>,
    complex: Vec<String>,
    tools: Vec<String>,
    extensions: Vec<String>,
}

pub fn tier(message: &str) -> Tier {
    // The signs need not be sought in a whole piped file.
    if message.len() >= OLLAMA_MESSAGE_BYTES {
        return Tier::Cloud;
    }
    let message = message.to_lowercase();
    let instruction = instruction_of(&message);
    if is_small_talk(&message) || suits_embedded(&message, &instruction) {
        Tier::Embedded
    } else if suits_ollama(&message, &instruction) {
        Tier::Ollama
    } else {
        Tier::Cloud
    }
}

/// Whether the message is only a greeting, thanks or the like. One that goes on to a question is
/// not.
pub(crate) fn is_small_talk(message: &str) -> bool {
    if message.len() > SMALL_TALK_BYTES {
        return false;
    }
    let message = message.to_lowercase().replace('’', "'");
    let mut is_covered = vec![false; message.len()];
    for sign in &SIGNS.small_talk {
        for place in places(sign, &message) {
            is_covered[place].fill(true);
        }
    }
    let mut characters = message.char_indices();
    characters.all(|(index, character)| is_covered[index] || !character.is_alphanumeric())
}

pub(crate) fn needs_tools(message: &str) -> bool {
    has_sign(&message.to_lowercase(), &SIGNS.tools) || message.split(is_gap).any(is_path)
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
    if has_sign(message, &SIGNS.complex) {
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

/// Chinese puts no space around a file's name.
fn is_gap(character: char) -> bool {
    !character.is_ascii_graphic() || matches!(character, ',' | ':' | '?' | '"' | '`')
}

fn is_path(word: &str) -> bool {
    let has_folder = ["/", "./", "~/"]
        .iter()
        .any(|start| word.starts_with(start));
    let has_extension = match word.trim_end_matches('.').rsplit_once('.') {
        Some((_, extension)) => SIGNS.extensions.iter().any(|known| known == extension),
        None => false,
    };
    word.len() > 2 && (has_folder || has_extension)
}

fn has_sign(text: &str, signs: &[String]) -> bool {
    signs.iter().any(|sign| !places(sign, text).is_empty())
}

fn places(sign: &str, text: &str) -> Vec<Range<usize>> {
    let stem = sign.trim_end_matches('*');
    let mut places = Vec::new();
    for (start, _) in text.match_indices(stem) {
        let end = start + stem.len();
        // Chinese has no spaces between its words.
        if !stem.is_ascii() {
            places.push(start..end);
            continue;
        }
        let starts_word = !text[..start].ends_with(is_word_character);
        let word_end = text.len() - text[end..].trim_start_matches(is_word_character).len();
        if starts_word && (word_end == end || sign.ends_with('*')) {
            places.push(start..word_end);
        }
    }
    places
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_english_sign_matches_whole_words_or_with_a_star_their_start() {
        assert_eq!(places("hi", "hi, this history, hi!"), [0..2, 18..20]);
        assert_eq!(places("debug*", "debug by debugging"), [0..5, 9..18]);
    }

    #[test]
    fn a_greeting_is_simple_only_by_itself() {
        for greeting in ["Hi there! 👋", "thanks a lot", "你好呀～"] {
            assert_eq!(tier(greeting), Tier::Embedded, "{greeting}");
            let question = format!("{greeting} what is a monad");
            assert_eq!(tier(&question), Tier::Ollama, "{question}");
        }
    }

    #[test]
    fn the_text_to_work_on_does_not_raise_the_tier() {
        assert_eq!(tier("Translate: design a compiler"), Tier::Embedded);
        assert_eq!(tier("把「架构设计」翻译成英文"), Tier::Embedded);
        assert_eq!(tier("Design a compiler"), Tier::Cloud);
    }
}
