//! The time and level of a line that is made of named fields: JSON or logfmt.

use crate::clock::{Clock, Seconds, skip};
use crate::header::Header;
use crate::level::Level;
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
    let word = value.split(|byte| !byte.is_ascii_alphanumeric()).next()?;
    // Pino and Bunyan number their levels.
    match word {
        [b'1'..=b'3', b'0'..=b'9'] => Some(Level::Info),
        [b'4', b'0'..=b'9'] => Some(Level::Warning),
        [b'5'..=b'6', b'0'..=b'9'] => Some(Level::Error),
        _ => Level::named(word),
    }
}

/// Notes what a field tells, and whether it told anything. Of two fields for one thing, the first counts.
fn take(clock: &mut Clock, header: &mut Header, key: &[u8], value: &[u8]) -> bool {
    let value = value.strip_prefix(b"\"").unwrap_or(value);
    if header.time.is_none() && is_among(&TIME_KEYS, key) {
        header.time = clock.of_field(value);
        return header.time.is_some();
    }
    if header.level == Level::None && is_among(&LEVEL_KEYS, key) {
        header.level = level_of(value).unwrap_or_default();
        return header.level != Level::None;
    }
    false
}

pub(crate) fn json(clock: &mut Clock, line: &[u8]) -> Header {
    let mut own = Header::default();
    for end in memmem::find_iter(line, b"\":") {
        let start = memchr::memrchr(b'"', &line[..end]).map_or(0, |quote| quote + 1);
        take(
            clock,
            &mut own,
            &line[start..end],
            line[end + 2..].trim_ascii_start(),
        );
        if own.time.is_some() && own.level != Level::None {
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

/// In a JSON string every quote is escaped, so this is no wrapped line. Refusing it bounds the recursion.
fn is_nested(inner: &[u8]) -> bool {
    inner.starts_with(b"{") || memmem::find(inner, b"{\"").is_some()
}

/// A line of `journalctl -o json`. All that a service prints has one priority, so its own level goes first.
fn of_journal(clock: &mut Clock, line: &[u8], time: Option<Seconds>) -> Option<Header> {
    let value = |key: &[u8]| Some(&line[memmem::find(line, key)? + key.len()..]);
    let message = value(b"\"MESSAGE\":\"").filter(|message| !is_nested(message))?;
    let mut header = Header::of(clock, message).within(line, message, time);
    if header.level == Level::None {
        header.level = match value(b"\"PRIORITY\":\"").unwrap_or(&[]) {
            [b'0'..=b'3', ..] => Level::Error,
            [b'4', ..] => Level::Warning,
            _ => Level::None,
        };
    }
    Some(header)
}

/// `key=value key="a value"`, if it has a level. The message starts at the first field that is not time or level.
pub(crate) fn logfmt(clock: &mut Clock, line: &[u8]) -> Option<Header> {
    let mut header = Header::default();
    let mut message = None;
    let mut rest = line;
    while let [b'=', value @ ..] = skip(rest, |byte| {
        byte.is_ascii_alphanumeric() || b"_.@".contains(&byte)
    }) {
        let key = &rest[..rest.len() - value.len() - 1];
        if !take(clock, &mut header, key, value) {
            message = message.or(Some(rest));
        }
        rest = after_value(value).trim_ascii_start();
    }
    // A template would take a quoted text for one value.
    let message = message.unwrap_or(rest);
    header.length = line.len() - message.strip_prefix(b"msg=\"").unwrap_or(message).len();
    (header.level != Level::None).then_some(header)
}

fn after_value(value: &[u8]) -> &[u8] {
    let Some(quoted) = value.strip_prefix(b"\"") else {
        return skip(value, |byte| byte != b' ');
    };
    let end = memchr::memchr_iter(b'"', quoted).find(|at| !quoted[..*at].ends_with(b"\\"));
    end.map_or(&[], |end| &quoted[end + 1..])
}
