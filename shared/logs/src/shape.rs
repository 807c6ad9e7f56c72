//! A message with its values taken out.

use crate::clock::MONTHS;
use std::ops::Range;

/// Of a longer message, the start decides its group.
const LOOKED_AT: usize = 1024;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

pub(crate) fn looked_at(message: &[u8]) -> &[u8] {
    if message.len() <= LOOKED_AT {
        return message;
    }
    // Half a secret could not be recognised as one.
    &message[..memchr::memrchr(b' ', &message[..LOOKED_AT])
        .filter(|end| *end > 0)
        .unwrap_or(8)]
}

fn next_digit(text: &[u8], mut at: usize) -> Option<usize> {
    // Eight bytes at a time: a digit is a byte that `^ '0'` brings below ten.
    while let Some(chunk) = text[at..].first_chunk() {
        let shifted = u64::from_le_bytes(*chunk) ^ (ONES * u64::from(b'0'));
        let digits = shifted.wrapping_sub(ONES * 10) & !shifted & (ONES * 0x80);
        if digits != 0 {
            return Some(at + digits.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    text[at..]
        .iter()
        .position(u8::is_ascii_digit)
        .map(|found| at + found)
}

/// The quick form, made for every record: each run of letters and digits that has a digit becomes `0`.
pub(crate) fn outline(message: &[u8], outline: &mut Vec<u8>) {
    let mut done = 0;
    while let Some(digit) = next_digit(message, done) {
        let before = message[done..digit]
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_alphabetic())
            .count();
        outline.extend_from_slice(&message[done..digit - before]);
        outline.push(b'0');
        done = end_of_run(message, digit);
    }
    outline.extend_from_slice(&message[done..]);
}

/// Eight bytes at a time, since a loop over an id's bytes mispredicts at each change between letter and digit.
fn end_of_run(text: &[u8], mut at: usize) -> usize {
    let within = |bytes: u64, low: u8, high: u8| {
        (bytes + ONES * u64::from(0x80 - low)) & !(bytes + ONES * u64::from(0x7f - high))
    };
    while let Some(chunk) = text[at..].first_chunk() {
        let bytes = u64::from_le_bytes(*chunk);
        let ascii = bytes & (ONES * 0x7f);
        let others = (!(within(ascii, b'0', b'9') | within(ascii | (ONES * 0x20), b'a', b'z'))
            | bytes)
            & (ONES * 0x80);
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + text[at..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count()
}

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

const UNITS: [&str; 22] = [
    "b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "byte", "bytes", "ns", "us", "ms", "s",
    "sec", "secs", "second", "seconds", "min", "minutes", "am", "pm",
];
const CALENDAR: [&str; 9] = [
    "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "UTC", "GMT",
];

fn is_value(word: &str) -> bool {
    let core = word.trim_matches(['.', '-']);
    let count = |mark| core.bytes().filter(|byte| *byte == mark).count();
    let is_path =
        word.starts_with(['/', '~']) && core.len() > 1 || count(b'/') > 1 || count(b'\\') > 1;
    let is_host = count(b'.') > 1 && !core.contains(|c: char| c.is_ascii_uppercase())
        || count(b'@') == 1 && count(b'.') > 0;
    let is_hex = core.len() >= 6 && core.bytes().all(|byte| byte.is_ascii_hexdigit());
    word.contains(|c: char| c.is_ascii_digit())
        || is_path
        || is_host
        || is_hex
        || MONTHS.contains(&word)
        || CALENDAR.contains(&word)
}

/// Where the text ends that `key='` or `key="` opens at `at`.
fn quoted_argument(text: &str, at: usize) -> Option<usize> {
    let quote = text[at..]
        .chars()
        .next()
        .filter(|c| "'\"".contains(*c) && text[..at].ends_with('='))?;
    let closes = |end: &usize| !text[end + 1..].starts_with(char::is_alphanumeric);
    Some(
        text[at + 1..]
            .match_indices(quote)
            .map(|(length, _)| at + 1 + length)
            .find(closes)
            .map_or(text.len(), |end| end + 1),
    )
}

/// Punctuation separates tokens, and is not compared.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let separates = |c: char| {
        c.is_whitespace() || c.is_control() || "=,;:|()[]{}<>\"'`，。：；（）".contains(c)
    };
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let quoted = quoted_argument(text, at);
        let is_address = first == '/' && !text[..at].ends_with(char::is_alphanumeric);
        let ends = |c: char| separates(c) && !(is_address && "=:".contains(c));
        let end = quoted.unwrap_or_else(|| {
            text[at..]
                .find(ends)
                .map_or(text.len(), |length| at + length)
        });
        let (span, word) = (at..end, &text[at..end]);
        at = end.max(at + first.len_utf8());
        let is_masked = word.trim_matches(['.', '-']) == "***"
            || word.contains("***") && word.contains(char::is_alphanumeric);
        if quoted.is_none() && !is_masked && !word.contains(char::is_alphanumeric) {
            continue;
        }
        let has_port = word.contains('.')
            && text[end..]
                .strip_prefix(':')
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_variable = quoted.is_some() || is_masked || has_port || is_value(word);
        match tokens.last_mut().filter(|last| last.kind == Kind::Value) {
            Some(last)
                if is_variable || UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(word)) =>
            {
                last.span.end = end
            }
            _ => {
                let before = &text[..span.start];
                if let Some(last) = tokens.last_mut().filter(|last| {
                    is_variable
                        && last.span.end + 1 == span.start
                        && before.ends_with(['(', '{', '[', ':'])
                }) {
                    last.kind = Kind::Label;
                }
                let is_argument = before.ends_with('=')
                    || tokens.last().is_some_and(|last| {
                        last.kind == Kind::Word
                            && text[last.span.start..span.start].eq_ignore_ascii_case("user ")
                    })
                    || before.ends_with(['\'', '"'])
                        && text[end..].starts_with(['\'', '"'])
                        && !text[end + 1..].starts_with(':');
                let kind = if is_variable {
                    Kind::Value
                } else if is_argument {
                    Kind::Argument
                } else {
                    Kind::Word
                };
                tokens.push(Token { span, kind });
            }
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_finds_a_digit_at_every_place_and_beside_every_byte() {
        for neighbour in (0..=255u8).filter(|byte| !byte.is_ascii_alphanumeric()) {
            for place in 0..20 {
                let (mut message, mut found) = (vec![neighbour; 20], Vec::new());
                message[place] = b'9';
                outline(&message, &mut found);
                message[place] = b'0';
                assert_eq!(found, message);
            }
        }
        let mut found = Vec::new();
        outline(b"id 0azAZ9f00ff09zzAZ-a1 on x86", &mut found);
        assert_eq!(found, b"id 0-0 on 0");
    }
}
