//! What stands before a message: its time, level and logger, and what a supervisor has put before those.

use crate::clock::{Clock, Seconds, skip};
use crate::level::Level;
use crate::structured;

/// So many fields, such as a host, a process and a logger, may stand between the time and the level.
const MOST_FIELDS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub time: Option<Seconds>,
    pub level: Level,
    /// Where the message starts.
    pub length: usize,
}

impl Header {
    pub fn of(clock: &mut Clock, line: &[u8]) -> Self {
        if let Some(header) = own_header(clock, line) {
            return header;
        }
        let Some(inner) = after_container_name(line) else {
            return Self::default();
        };
        own_header(clock, inner)
            .unwrap_or_default()
            .within(line, inner, None)
    }

    /// The header of `inner` as that of the `line` which ends with it. The inner time goes before the outer.
    pub fn within(self, line: &[u8], inner: &[u8], outer_time: Option<Seconds>) -> Self {
        Self {
            time: self.time.or(outer_time),
            length: self.length + line.len() - inner.len(),
            ..self
        }
    }

    fn before(message: &[u8], line: &[u8], time: Option<Seconds>, level: Level) -> Self {
        Self {
            time,
            level,
            length: line.len() - message.len(),
        }
    }
}

fn own_header(clock: &mut Clock, line: &[u8]) -> Option<Header> {
    let dated = match line {
        // Ruby's logger starts with the level's letter, and journalctl may start with the weekday.
        [_, b',', b' ', b'[', ..] => &line[3..],
        [
            b'A'..=b'Z',
            b'a'..=b'z',
            b'a'..=b'z',
            b' ',
            b'2',
            b'0',
            b'0'..=b'9',
            ..,
        ] => &line[4..],
        _ => line,
    };
    let Some((time, rest)) = clock.stamp(dated) else {
        return undated(clock, line);
    };
    Some(match after_time(clock, rest) {
        Some(header) => header.within(line, rest, Some(time)),
        None => Header::before(after_journal_tag(rest), line, Some(time), Level::None),
    })
}

/// The forms that do not start with their time.
fn undated(clock: &mut Clock, line: &[u8]) -> Option<Header> {
    if line.starts_with(b"{\"") || line.starts_with(b"{ \"") {
        return Some(structured::json(clock, line));
    }
    if let Some((level, rest)) = Level::leading(line) {
        return Some(match clock.stamp(after_separators(rest)) {
            Some((time, rest)) => Header::before(
                after_logger(after_separators(rest)),
                line,
                Some(time),
                level,
            ),
            None => Header::before(after_logger(rest), line, None, level),
        });
    }
    structured::logfmt(clock, line).or_else(|| glog(clock, line))
}

/// `E0105 03:00:00.123456`.
fn glog(clock: &Clock, line: &[u8]) -> Option<Header> {
    let level = match line.first()? {
        b'I' => Level::Info,
        b'W' => Level::Warning,
        b'E' | b'F' => Level::Error,
        _ => return None,
    };
    let (time, rest) = clock.compact(&line[1..])?;
    Some(Header::before(rest, line, Some(time), level))
}

/// Looks for the level behind the fields that come first. Two plain words are a sentence, and end the search.
fn after_time(clock: &mut Clock, text: &[u8]) -> Option<Header> {
    let mut rest = after_separators(text);
    let mut plain_words = 0;
    for place in 0..=MOST_FIELDS {
        if let Some((level, message)) = Level::after_time(rest) {
            let message = if place == 0 {
                message
            } else {
                after_separators(message)
            };
            return Some(Header::before(after_logger(message), text, None, level));
        }
        // The journal and container runtimes put their fields before a whole line of the program's.
        let (time, inner) = clock
            .stamp(rest)
            .map_or((None, rest), |(time, inner)| (Some(time), inner));
        if let Some(header) = undated(clock, inner).filter(|header| header.level != Level::None) {
            return Some(header.within(text, inner, time));
        }
        let field = first_field(inner);
        plain_words += usize::from(field.len() > 1 && field.iter().all(u8::is_ascii_alphabetic));
        if field.is_empty() || plain_words > 1 {
            break;
        }
        rest = after_separators(if time.is_some() {
            inner
        } else {
            &inner[field.len()..]
        });
    }
    None
}

/// A word, or what is in brackets. Of `production.ERROR:` it is the part before the level.
fn first_field(text: &[u8]) -> &[u8] {
    if let Some(end) = text
        .strip_prefix(b"[")
        .and_then(|_| memchr::memchr(b']', text))
    {
        return &text[..=end];
    }
    // A logger's name between dashes may have spaces.
    let between_dashes = memchr::memmem::find(&text[..text.len().min(40)], b" - ");
    if let Some(end) = between_dashes.filter(|end| Level::leading(&text[end + 3..]).is_some()) {
        return &text[..end];
    }
    let word = &text[..text.len() - skip(text, |byte| !matches!(byte, b' ' | b'\t' | b'|')).len()];
    match memchr::memrchr2(b'.', b':', word.strip_suffix(b":").unwrap_or(&[])) {
        Some(mark) if Level::leading(&word[mark + 1..]).is_some() => &word[..=mark],
        _ => word,
    }
}

fn after_separators(text: &[u8]) -> &[u8] {
    skip(text, |byte| {
        matches!(byte, b' ' | b'-' | b'|' | b':' | b'\t')
    })
}

/// Passes over Compose's `NAME  | `.
fn after_container_name(line: &[u8]) -> Option<&[u8]> {
    let after_name = skip(line, |byte| {
        byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)
    });
    let inner = after_name
        .strip_prefix(b" ")?
        .trim_ascii_start()
        .strip_prefix(b"|")?;
    (after_name.len() < line.len()).then(|| inner.strip_prefix(b" ").unwrap_or(inner))
}

/// Passes over the journal's `HOST PROGRAM[PID]: ` before a line of a traceback, so that its lines join.
fn after_journal_tag(text: &[u8]) -> &[u8] {
    let mut words = text.splitn(3, |byte| *byte == b' ').skip(1);
    let (Some([.., b']', b':']), Some(rest)) = (words.next(), words.next()) else {
        return text;
    };
    let class = rest
        .split(|byte| matches!(byte, b':' | b' '))
        .next()
        .unwrap_or(rest);
    let is_of_traceback = class.is_empty()
        || [&b"Traceback"[..], b"Error", b"Exception"]
            .iter()
            .any(|end| class.ends_with(end));
    if is_of_traceback { rest } else { text }
}

/// Passes over `[SESSION] LOGGER: `. Loggers are renamed between releases, so they are no part of a template.
fn after_logger(text: &[u8]) -> &[u8] {
    let tagged = text
        .strip_prefix(b"[")
        .and_then(|rest| rest.get(memchr::memchr(b']', rest)? + 2..));
    let named = tagged.unwrap_or(text);
    let Some((logger, rest)) = memchr::memchr(b':', named).map(|colon| named.split_at(colon))
    else {
        return text;
    };
    // Without an early end, the compiler checks many bytes at once.
    let is_logger = logger.iter().fold(true, |is, byte| {
        is & matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-')
    });
    rest.strip_prefix(b": ")
        .filter(|_| is_logger)
        .unwrap_or(text)
}
