//! What stands before a message: its time, level and logger, and what a supervisor has put before
//! those.

mod fields;
mod structured;

use crate::clock::{Clock, Seconds};
use crate::level::Level;
use fields::{
    after_container_name, after_journal_tag, after_logger, after_separators, first_field,
};

/// So many fields, such as a host, a process and a logger, may stand between the time and the
/// level.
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
        let header = own_header(clock, inner).unwrap_or_default();
        header.within(line, inner, None)
    }

    pub fn is_complete(self) -> bool {
        self.time.is_some() && self.level != Level::None
    }

    pub fn is_bare(self) -> bool {
        self.time.is_none() && self.level == Level::None
    }

    /// The header of `inner` as that of the `line` which ends with it.
    /// The inner time goes before the outer.
    fn within(self, line: &[u8], inner: &[u8], outer_time: Option<Seconds>) -> Self {
        Self {
            time: self.time.or(outer_time),
            length: self.length + line.len() - inner.len(),
            ..self
        }
    }

    /// The header that reaches up to `message`, with which the line ends.
    fn before(message: &[u8], line: &[u8], time: Option<Seconds>, level: Level) -> Self {
        Self {
            time,
            level,
            length: line.len() - message.len(),
        }
    }
}

fn own_header(clock: &mut Clock, line: &[u8]) -> Option<Header> {
    let Some((time, rest)) = clock.stamp(after_lead_in(line)) else {
        return undated(clock, line);
    };
    Some(match after_time(clock, rest) {
        Some(header) => header.within(line, rest, Some(time)),
        None => Header::before(after_journal_tag(rest), line, Some(time), Level::None),
    })
}

/// Passes over what some loggers put before the time.
fn after_lead_in(line: &[u8]) -> &[u8] {
    match line {
        // Ruby's logger starts with the level's letter: `E, [2027-…`.
        [_, b',', b' ', rest @ ..] if rest.starts_with(b"[") => rest,
        // journalctl may start with the weekday: `Tue 2027-…`.
        [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b' ', rest @ ..]
            if matches!(rest, [b'2', b'0', b'0'..=b'9', ..]) =>
        {
            rest
        }
        _ => line,
    }
}

/// The forms that do not start with their time.
fn undated(clock: &mut Clock, line: &[u8]) -> Option<Header> {
    if line.starts_with(b"{\"") || line.starts_with(b"{ \"") {
        return Some(structured::json(clock, line));
    }
    let Some((level, rest)) = Level::leading(line) else {
        return structured::logfmt(clock, line).or_else(|| glog(clock, line));
    };
    let Some((time, rest)) = clock.stamp(after_separators(rest)) else {
        return Some(Header::before(after_logger(rest), line, None, level));
    };
    let message = after_logger(after_separators(rest));
    Some(Header::before(message, line, Some(time), level))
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

/// Looks for the level behind the fields that come first.
/// Two plain words are a sentence, and end the search.
fn after_time(clock: &mut Clock, text: &[u8]) -> Option<Header> {
    let mut rest = after_separators(text);
    let mut plain_words = 0;
    for fields_passed in 0..=MOST_FIELDS {
        if let Some((level, mut message)) = Level::after_time(rest) {
            if fields_passed > 0 {
                message = after_separators(message);
            }
            return Some(Header::before(after_logger(message), text, None, level));
        }

        // The journal and container runtimes put their fields before a whole line of the program's.
        let mut inner_time = None;
        if let Some((time, after_stamp)) = clock.stamp(rest) {
            inner_time = Some(time);
            rest = after_stamp;
        }
        if let Some(header) = undated(clock, rest)
            && header.level != Level::None
        {
            return Some(header.within(text, rest, inner_time));
        }

        let field = first_field(rest);
        if field.len() > 1 && field.iter().all(u8::is_ascii_alphabetic) {
            plain_words += 1;
        }
        if field.is_empty() || plain_words > 1 {
            return None;
        }
        // A time counts as this round's field.
        if inner_time.is_none() {
            rest = &rest[field.len()..];
        }
        rest = after_separators(rest);
    }
    None
}
