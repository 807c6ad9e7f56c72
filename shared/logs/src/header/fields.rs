//! Passes over the fields of a header that are neither its time nor its level.

use crate::level::Level;
use crate::scan::{skip, skip_prefix, split_while};
use memchr::{memchr, memmem, memrchr2};

/// Python's logging is often set up as `TIME - LOGGER - LEVEL - MESSAGE`.
const DASH: &[u8] = b" - ";
/// The dash after a logger's name is looked for this far.
const DASH_REACH: usize = 40;

/// A word, or what is in brackets. Of `production.ERROR:` it is the part before the level.
pub(super) fn first_field(text: &[u8]) -> &[u8] {
    if text.starts_with(b"[")
        && let Some(bracket) = memchr(b']', text)
    {
        return &text[..=bracket];
    }
    // A logger's name between dashes may have spaces.
    if let Some(dash) = memmem::find(&text[..text.len().min(DASH_REACH)], DASH)
        && Level::leading(&text[dash + DASH.len()..]).is_some()
    {
        return &text[..dash];
    }
    let (word, _) = split_while(text, |byte| !matches!(byte, b' ' | b'\t' | b'|'));
    if let Some(name) = word.strip_suffix(b":")
        && let Some(mark) = memrchr2(b'.', b':', name)
        && Level::leading(&word[mark + 1..]).is_some()
    {
        return &word[..=mark];
    }
    word
}

pub(super) fn after_separators(text: &[u8]) -> &[u8] {
    skip(text, |byte| {
        matches!(byte, b' ' | b'-' | b'|' | b':' | b'\t')
    })
}

/// Passes over Compose's `NAME  | `.
pub(super) fn after_container_name(line: &[u8]) -> Option<&[u8]> {
    let (name, rest) = split_while(line, |byte| {
        byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)
    });
    if name.is_empty() || !rest.starts_with(b" ") {
        return None;
    }
    let inner = rest.trim_ascii_start().strip_prefix(b"|")?;
    Some(skip_prefix(inner, b" "))
}

/// Passes over the journal's `HOST PROGRAM[PID]: ` before a line of a traceback, so that its lines
/// join.
pub(super) fn after_journal_tag(text: &[u8]) -> &[u8] {
    let mut parts = text.splitn(3, |byte| *byte == b' ');
    let _host = parts.next();
    if let Some(program) = parts.next()
        && program.ends_with(b"]:")
        && let Some(line) = parts.next()
        && is_of_traceback(line)
    {
        return line;
    }
    text
}

/// Its first word is missing, as in an indented line, or names an exception.
fn is_of_traceback(line: &[u8]) -> bool {
    let (word, _) = split_while(line, |byte| !matches!(byte, b':' | b' '));
    word.is_empty()
        || word.ends_with(b"Traceback")
        || word.ends_with(b"Error")
        || word.ends_with(b"Exception")
}

/// Passes over `[SESSION] LOGGER: `.
/// Loggers are renamed between releases, so they are no part of a template.
pub(super) fn after_logger(text: &[u8]) -> &[u8] {
    let named = after_session(text).unwrap_or(text);
    let Some(colon) = memchr(b':', named) else {
        return text;
    };
    let (logger, rest) = named.split_at(colon);
    match rest.strip_prefix(b": ") {
        Some(message) if is_logger_name(logger) => message,
        _ => text,
    }
}

fn after_session(text: &[u8]) -> Option<&[u8]> {
    let inner = text.strip_prefix(b"[")?;
    let bracket = memchr(b']', inner)?;
    inner.get(bracket + "] ".len()..)
}

fn is_logger_name(name: &[u8]) -> bool {
    name.iter()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-'))
}
