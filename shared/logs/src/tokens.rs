//! Cuts a message into tokens, and tells its values from its words.

use crate::clock::MONTHS;
use lean_home::secrets::MASK;
use std::ops::Range;

const UNITS: [&str; 22] = [
    "b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "byte", "bytes", "ns", "us", "ms", "s",
    "sec", "secs", "second", "seconds", "min", "minutes", "am", "pm",
];
const CALENDAR: [&str; 9] = [
    "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "UTC", "GMT",
];
const SEPARATORS: &str = "=,;:|()[]{}<>\"'`，。：；（）";
const QUOTES: [char; 2] = ['\'', '"'];
/// These are a part of a word within it, and punctuation at its ends.
const JOINERS: [char; 2] = ['.', '-'];
/// A shorter run of the letters a to f is more likely a word than an id.
const SHORTEST_HEX_ID: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Token {
    pub span: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// A word in the place of a value: after `=` or "user", or alone in quotes.
    Argument,
    /// A word with a value attached, as in `Socket(7)`. The two may be one value.
    Label,
    /// One or more numbers, ids, addresses, paths, dates or quantities in a row.
    Value,
}

/// Punctuation separates tokens, and is not compared.
pub(crate) fn tokens(message: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = message[at..].chars().next() {
        let word = Word::at(message, at);
        // At a separator the word is empty.
        at += word.text.len().max(first.len_utf8());
        if !word.is_punctuation() {
            add(&word, &mut tokens);
        }
    }
    tokens
}

fn add(word: &Word, tokens: &mut Vec<Token>) {
    let span = word.span();
    let is_value = word.is_value();
    if let Some(previous) = tokens.last_mut() {
        if previous.kind == Kind::Value && (is_value || word.is_unit()) {
            previous.span.end = span.end;
            return;
        }
        if is_value && word.is_attached_to(previous) {
            previous.kind = Kind::Label;
        }
    }
    let kind = if is_value {
        Kind::Value
    } else if word.is_argument(tokens.last()) {
        Kind::Argument
    } else {
        Kind::Word
    };
    tokens.push(Token { span, kind });
}

/// A piece of a message between separators, with all that stands before and after it.
struct Word<'a> {
    before: &'a str,
    text: &'a str,
    after: &'a str,
    /// It is the whole of `'…'` in `key='…'`.
    is_quoted: bool,
}

impl<'a> Word<'a> {
    fn at(message: &'a str, start: usize) -> Self {
        let (before, rest) = message.split_at(start);
        let quoted_length = quoted_length(before, rest);
        let length = match quoted_length {
            Some(length) => length,
            None => plain_length(before, rest),
        };
        let (text, after) = rest.split_at(length);
        Self {
            before,
            text,
            after,
            is_quoted: quoted_length.is_some(),
        }
    }

    fn span(&self) -> Range<usize> {
        self.before.len()..self.before.len() + self.text.len()
    }

    fn is_punctuation(&self) -> bool {
        !self.is_quoted && !self.text.contains(char::is_alphanumeric) && !self.is_masked()
    }

    /// A longer row of stars alone is an ornament.
    fn is_masked(&self) -> bool {
        self.text.trim_matches(JOINERS) == MASK
            || (self.text.contains(MASK) && self.text.contains(char::is_alphanumeric))
    }

    fn is_value(&self) -> bool {
        self.is_quoted
            || self.is_masked()
            || self.is_host_before_port()
            || looks_like_a_value(self.text)
    }

    fn is_host_before_port(&self) -> bool {
        self.text.contains('.') && matches!(self.after.as_bytes(), [b':', b'0'..=b'9', ..])
    }

    fn is_unit(&self) -> bool {
        UNITS
            .iter()
            .any(|unit| unit.eq_ignore_ascii_case(self.text))
    }

    /// Only a bracket or a colon stands between them.
    fn is_attached_to(&self, previous: &Token) -> bool {
        matches!(&self.before[previous.span.end..], "(" | "{" | "[" | ":")
    }

    fn is_argument(&self, previous: Option<&Token>) -> bool {
        if self.before.ends_with('=') {
            return true;
        }
        if let Some(previous) = previous
            && previous.kind == Kind::Word
            && self.before[previous.span.start..].eq_ignore_ascii_case("user ")
        {
            return true;
        }
        // With a colon after its quotes, it is a key of a dictionary.
        match self.after.strip_prefix(QUOTES) {
            Some(after_quote) => self.before.ends_with(QUOTES) && !after_quote.starts_with(':'),
            None => false,
        }
    }
}

/// The length, with its quotes, of the text that `key='` or `key="` opens at the start of `rest`.
fn quoted_length(before: &str, rest: &str) -> Option<usize> {
    let quote = rest.chars().next()?;
    if !QUOTES.contains(&quote) || !before.ends_with('=') {
        return None;
    }
    for (at, _) in rest.match_indices(quote).skip(1) {
        let end = at + quote.len_utf8();
        // One within a word is an apostrophe.
        if !rest[end..].starts_with(char::is_alphanumeric) {
            return Some(end);
        }
    }
    Some(rest.len())
}

fn plain_length(before: &str, rest: &str) -> usize {
    // A path or a URL keeps its port and its query.
    let is_address = rest.starts_with('/') && !before.ends_with(char::is_alphanumeric);
    for (at, character) in rest.char_indices() {
        if is_address && matches!(character, '=' | ':') {
            continue;
        }
        if character.is_whitespace() || character.is_control() || SEPARATORS.contains(character) {
            return at;
        }
    }
    rest.len()
}

fn looks_like_a_value(word: &str) -> bool {
    let core = word.trim_matches(JOINERS);
    word.contains(|c: char| c.is_ascii_digit())
        || is_path(word, core)
        || is_host_or_mailbox(core)
        || is_hex_id(core)
        || MONTHS.contains(&word)
        || CALENDAR.contains(&word)
}

fn is_path(word: &str, core: &str) -> bool {
    let is_rooted = word.starts_with(['/', '~']) && core.len() > 1;
    is_rooted || count(b'/', core) > 1 || count(b'\\', core) > 1
}

fn is_host_or_mailbox(word: &str) -> bool {
    let dots = count(b'.', word);
    // With a capital, it is the name of a class.
    let is_host = dots > 1 && !word.contains(|c: char| c.is_ascii_uppercase());
    let is_mailbox = dots > 0 && count(b'@', word) == 1;
    is_host || is_mailbox
}

fn is_hex_id(word: &str) -> bool {
    word.len() >= SHORTEST_HEX_ID && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn count(mark: u8, word: &str) -> usize {
    word.bytes().filter(|byte| *byte == mark).count()
}
