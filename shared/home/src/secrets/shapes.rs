//! Recognises secrets that are not known, by their label or their form.

use super::MASK;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// What a pattern's groups match is context, and stays: the first before the mask, the second after
/// it.
///
/// Classes, word boundaries and case are ASCII, since Unicode's take longer to compile than a tool
/// takes to run.
const SHAPES: &[&str] = &[
    // https://user:PASSWORD@host
    r"(://[^/@:[:space:]]*:)[^/[:space:]]+(@)",
    // Bearer TOKEN
    r"((?i-u:\b(?:bearer|basic)) +)[A-Za-z0-9._~+/=-]*[0-9=][A-Za-z0-9._~+/=-]{4,}",
    // api_key=VALUE and "password": "VALUE"
    concat!(
        r"((?:(?i-u:api[_-]?key|access[_-]?key|token|secret|passw(?:or)?d|_pass|\bpwd|cookie",
        r"|signature|[?&]key|[?&]sign)|密码|口令|密钥)",
        r#"\\*["']? ?[=:：] ?\\*["']?)"#,
        r#"[^[:space:]"',;&<*\\][^[:space:]"',;&\\]{3,}"#,
    ),
    // curl -u user:PASSWORD and mysql -pPASSWORD
    concat!(
        r"([[:space:]](?:-u|--user) ?[^[:space:]:]+:|(?-u:\bmysql\w*) (?:[^;]* )?-p)",
        r"[^[:space:];]{3,}",
    ),
    // --api-key VALUE
    r"((?i-u:--[a-z-]*(?:key|token|secret|password)) )[^[:space:]-][^[:space:]]{5,}",
    // Keys that begin with their provider's mark.
    concat!(
        r"(?-u:\b)(?:sk|pk|rk|gsk|xai|hf|ntn|ghp|gho|ghs|ghu|glpat|tvly|pplx|github_pat|xox[a-z])",
        r"[-_][A-Za-z0-9_-]{14,}",
    ),
    // AWS
    r"(?-u:\b)AKIA[A-Z0-9]{16}",
    // Google
    r"(?-u:\b)AIza[A-Za-z0-9_-]{30,}",
    // A JSON web token
    r"(?-u:\b)eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_.-]{10,}",
    // A Telegram bot's token
    r"[0-9]{5,}:[A-Za-z0-9_-]{30,}",
];

static ANY_SHAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&SHAPES.join("|")).expect("a valid pattern"));

/// From this length on, a mix of letters and digits is more likely a key than a name.
const SHORTEST_RANDOM_WORD: usize = 20;

pub(super) fn mask_shapes(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    // Line by line, so that no match swallows the line after it.
    for line in text.split_inclusive('\n') {
        masked += &ANY_SHAPE.replace_all(line, mask_in_context);
    }
    masked
}

fn mask_in_context(found: &Captures) -> String {
    let mut context = found.iter().skip(1).flatten().map(|group| group.as_str());
    let before = context.next().unwrap_or("");
    let after = context.next().unwrap_or("");
    format!("{before}{MASK}{after}")
}

pub(super) fn mask_random_words(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(ends_a_word) {
        let word = piece.trim_end_matches(ends_a_word);
        if word.len() >= SHORTEST_RANDOM_WORD && has_letters_and_digits(word) {
            masked += MASK;
            masked += &piece[word.len()..];
        } else {
            masked += piece;
        }
    }
    masked
}

fn ends_a_word(character: char) -> bool {
    !character.is_ascii_alphanumeric() && !matches!(character, '_' | '-' | '+')
}

pub(super) fn has_letters_and_digits(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_ends_with_its_line() {
        let text = "mysql is down\nrun it with -pretty\n密码：hunter22";
        assert_eq!(
            mask_shapes(text),
            "mysql is down\nrun it with -pretty\n密码：***"
        );
    }

    #[test]
    fn a_long_word_is_random_only_with_letters_and_digits() {
        assert_eq!(
            mask_random_words("a1b2c3d4e5f6g7h8i9j0, a_very_long_function_name"),
            "***, a_very_long_function_name"
        );
    }
}
