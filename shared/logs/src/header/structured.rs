//! The time and level of a line that is made of named fields: JSON or logfmt.

use super::Header;
use crate::clock::{Clock, Seconds};
use crate::level::Level;
use crate::scan::{skip, skip_prefix, split_while};
use memchr::memmem;

const TIME_KEYS: [&str; 10] = [
    "__REALTIME_TIMESTAMP",
    "ts",
    "time",
    "timestamp",
    "@timestamp",
    "asctime",
    "datetime",
    "date",
    "t",
    "@t",
];
const LEVEL_KEYS: [&str; 8] = [
    "level",
    "levelname",
    "severity",
    "lvl",
    "log.level",
    "loglevel",
    "level_name",
    "@l",
];

fn is_among(keys: &[&str], key: &[u8]) -> bool {
    keys.iter()
        .any(|known| known.as_bytes().eq_ignore_ascii_case(key))
}

fn level_of(value: &[u8]) -> Option<Level> {
    let (word, _) = split_while(value, |byte| byte.is_ascii_alphanumeric());
    // Pino and Bunyan number their levels.
    match word {
        [b'1'..=b'3', b'0'..=b'9'] => Some(Level::Info),
        [b'4', b'0'..=b'9'] => Some(Level::Warning),
        [b'5'..=b'6', b'0'..=b'9'] => Some(Level::Error),
        _ => Level::named(word),
    }
}

/// Notes what a field tells, and whether it told anything.
/// Of two fields for one thing, the first counts.
fn read_field(clock: &mut Clock, header: &mut Header, key: &[u8], value: &[u8]) -> bool {
    let value = skip_prefix(value, b"\"");
    if header.time.is_none() && is_among(&TIME_KEYS, key) {
        header.time = clock.of_field(value);
        return header.time.is_some();
    }
    if header.level == Level::None && is_among(&LEVEL_KEYS, key) {
        header.level = level_of(value).unwrap_or(Level::None);
        return header.level != Level::None;
    }
    false
}

/// Looks for keys without parsing, since a line may be cut short.
pub(super) fn json(clock: &mut Clock, line: &[u8]) -> Header {
    const AFTER_KEY: &[u8] = b"\":";

    let mut own = Header::default();
    for key_end in memmem::find_iter(line, AFTER_KEY) {
        let key = match memchr::memrchr(b'"', &line[..key_end]) {
            Some(quote) => &line[quote + 1..key_end],
            None => &line[..key_end],
        };
        let value = line[key_end + AFTER_KEY.len()..].trim_ascii_start();
        read_field(clock, &mut own, key, value);
        if own.is_complete() {
            break;
        }
    }
    if own.level == Level::None
        && let Some(header) = of_journal(clock, line, own.time)
    {
        return header;
    }
    // Docker wraps each line that a container prints.
    match line.strip_prefix(b"{\"log\":\"") {
        Some(inner) if !is_nested(inner) => Header::of(clock, inner).within(line, inner, own.time),
        _ => own,
    }
}

/// In a JSON string every quote is escaped, so this is no wrapped line.
/// Refusing it bounds the recursion.
fn is_nested(inner: &[u8]) -> bool {
    inner.starts_with(b"{") || memmem::find(inner, b"{\"").is_some()
}

/// A line of `journalctl -o json`.
/// All that a service prints has one priority, so its own level goes first.
fn of_journal(clock: &mut Clock, line: &[u8], time: Option<Seconds>) -> Option<Header> {
    let message = text_after(line, br#""MESSAGE":""#)?;
    if is_nested(message) {
        return None;
    }
    let mut header = Header::of(clock, message).within(line, message, time);
    if header.level == Level::None {
        header.level = match text_after(line, br#""PRIORITY":""#) {
            Some([b'0'..=b'3', ..]) => Level::Error,
            Some([b'4', ..]) => Level::Warning,
            _ => Level::None,
        };
    }
    Some(header)
}

fn text_after<'a>(line: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    let start = memmem::find(line, mark)?;
    Some(&line[start + mark.len()..])
}

/// `key=value key="a value"`, if it has a level.
/// The message starts at the first field that is not time or level.
pub(super) fn logfmt(clock: &mut Clock, line: &[u8]) -> Option<Header> {
    let mut header = Header::default();
    let mut message = None;
    let mut rest = line;
    while let (key, [b'=', value @ ..]) = split_while(rest, is_in_key) {
        let is_of_header = read_field(clock, &mut header, key, value);
        if !is_of_header && message.is_none() {
            message = Some(rest);
        }
        rest = after_value(value).trim_ascii_start();
    }
    if header.level == Level::None {
        return None;
    }
    // A template would take a quoted text for one value.
    let message = skip_prefix(message.unwrap_or(rest), b"msg=\"");
    header.length = line.len() - message.len();
    Some(header)
}

fn is_in_key(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'@')
}

fn after_value(value: &[u8]) -> &[u8] {
    let Some(quoted) = value.strip_prefix(b"\"") else {
        return skip(value, |byte| byte != b' ');
    };
    for quote in memchr::memchr_iter(b'"', quoted) {
        if !quoted[..quote].ends_with(b"\\") {
            return &quoted[quote + 1..];
        }
    }
    &[]
}
