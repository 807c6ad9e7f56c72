//! Whether a voice can speak a text. Piper takes any, and makes noise of a foreign one.

use whatlang::{Lang, Script};

/// A voice for another script may meet this many Latin words with none of its own, as in "OK".
const MAX_STRAY_WORDS: usize = 2;

/// From the English name that a voice's config gives.
pub(super) fn named(name: &str) -> Option<Lang> {
    let name = match name {
        "Chinese" => "Mandarin",
        "Farsi" => "Persian",
        "Norwegian" => "Bokmal",
        "Slovenian" => "Slovene",
        name => name,
    };
    Lang::all()
        .iter()
        .copied()
        .find(|language| language.eng_name() == name)
}

pub(super) fn can_speak(voice: Lang, text: &str) -> bool {
    let mut has_own_script = false;
    for letter in text.matches(char::is_alphabetic) {
        match whatlang::detect_script(letter) {
            Some(script) if is_written_in(voice, script) => has_own_script = true,
            // Every voice meets Latin names, and Greek letters as symbols.
            Some(Script::Latin | Script::Greek) | None => {}
            Some(_) => return false,
        }
    }
    if !has_own_script {
        let words = text
            .split_whitespace()
            .filter(|word| word.contains(char::is_alphabetic));
        return words.count() <= MAX_STRAY_WORDS;
    }
    match whatlang::detect(text) {
        Some(found) if found.is_reliable() && is_written_in(voice, found.script()) => {
            found.lang() == voice || found.script() == Script::Mandarin
        }
        _ => true,
    }
}

fn is_written_in(language: Lang, script: Script) -> bool {
    script.langs().contains(&language) || (language == Lang::Jpn && script == Script::Mandarin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_voice_takes_its_own_language_with_names_and_numbers_in_it() {
        let english = named("English").unwrap();
        let chinese = named("Chinese").unwrap();
        let french =
            "La capitale de la France est Paris, et c'est aussi la plus grande ville du pays.";
        for (voice, text, expected) in [
            (english, "Paris.", true),
            (english, "A café in Zürich has π tables.", true),
            (english, "42", true),
            (english, "Hello is 你好 in Chinese.", false),
            (english, "Привет", false),
            (english, french, false),
            (chinese, "请运行 docker compose up 命令。", true),
            (chinese, "OK", true),
            (chinese, "The capital is Paris.", false),
            (chinese, "こんにちは", false),
        ] {
            assert_eq!(can_speak(voice, text), expected, "{text}");
        }
    }
}
