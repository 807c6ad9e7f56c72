//! Joins lines into records. A traceback or a stack trace belongs to the message above it.

use crate::header::Header;
use crate::lines::Lines;
use crate::{Clock, Level, Seconds};
use std::io::{self, Read};

/// Of a record's further lines, this much is kept.
const DETAIL: usize = 4 << 10;
const CHAINS: [&[u8]; 3] = [
    b"During handling of the above",
    b"The above exception was",
    b"Caused by: ",
];

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Its own, or else the last one above it.
    pub time: Option<Seconds>,
    pub has_own_time: bool,
    pub level: Level,
    /// The first line without its header, then a traceback's exception line.
    pub message: Vec<u8>,
    pub detail: Vec<u8>,
    pub line: u64,
    pub bytes: u64,
}

pub struct Records<'a> {
    lines: Lines<'a>,
    clock: Clock,
    /// That of the line which `lines` is at.
    ahead: Header,
    pub current: Record,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Text,
    /// In a Python traceback, above its exception line.
    Frames,
    AfterException,
}

fn starts_traceback(text: &[u8]) -> bool {
    text.ends_with(b"Traceback (most recent call last):")
}

/// `pkg.SomeError: text`, also behind the bar of an exception group.
pub(crate) fn exception(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_start().strip_prefix(b"| ").unwrap_or(text);
    let name = text.split(|byte| *byte == b':').next()?;
    let is_name = name
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"._<>".contains(byte));
    let class = name.rsplit(|byte| *byte == b'.').next()?;
    (is_name && class.iter().any(u8::is_ascii_uppercase)).then_some(text)
}

/// What Node.js prints between the lines of one error.
fn is_stack_note(text: &[u8]) -> bool {
    text == b"Require stack:" || text == b"}" || text.starts_with(b"- /")
}

impl<'a> Records<'a> {
    pub fn new(input: impl Read + 'a, clock: Clock) -> io::Result<Self> {
        let mut records = Self {
            lines: Lines::new(Box::new(input)),
            clock,
            ahead: Header::default(),
            current: Record::default(),
        };
        records.next_line()?;
        Ok(records)
    }

    /// Blank lines belong to nothing.
    fn next_line(&mut self) -> io::Result<()> {
        self.lines.advance()?;
        while self.lines.bytes > 0 && self.lines.current().is_empty() {
            self.lines.advance()?;
        }
        self.ahead = Header::of(&mut self.clock, self.lines.current());
        Ok(())
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        if self.lines.bytes == 0 {
            return Ok(false);
        }
        let (header, record) = (self.ahead, &mut self.current);
        (record.time, record.has_own_time) = (header.time.or(record.time), header.time.is_some());
        (record.level, record.line, record.bytes) =
            (header.level, self.lines.number, self.lines.bytes);
        record.message.clear();
        record.detail.clear();
        record
            .message
            .extend_from_slice(self.lines.current()[header.length..].trim_ascii_start());
        self.next_line()?;
        if self.ahead.level == Level::None || self.ahead.time.is_none() {
            self.take_further_lines(header)?;
        }
        Ok(true)
    }

    fn take_further_lines(&mut self, first: Header) -> io::Result<()> {
        let mut place = if starts_traceback(&self.current.message) {
            Place::Frames
        } else {
            Place::Text
        };
        let own = if place == Place::Frames {
            0
        } else {
            self.current.message.len()
        };
        while self.lines.bytes > 0 {
            let line = self.lines.current();
            // Later releases put the time before each line that an MCP server writes.
            let text = &line[self.ahead.length..];
            let is_indented = text
                .first()
                .is_some_and(|byte| matches!(byte, b' ' | b'\t'));
            let is_chained = CHAINS.iter().any(|chain| text.starts_with(chain));
            let is_bare = self.ahead.time.is_none() && self.ahead.level == Level::None;
            let continues = match place {
                _ if self.ahead.level != Level::None && self.ahead.time.is_some() => false,
                _ if is_bare && first.time.is_some() && first.level != Level::None => true,
                _ if is_chained || is_stack_note(text) => true,
                Place::Frames => is_indented || starts_traceback(text) || exception(text).is_some(),
                Place::AfterException => is_indented,
                Place::Text if starts_traceback(text) => is_bare && first.level != Level::None,
                Place::Text => {
                    is_indented && (is_bare || text.trim_ascii_start().starts_with(b"at "))
                }
            };
            if !continues {
                break;
            }
            let record = &mut self.current;
            if starts_traceback(text) || is_chained && place == Place::AfterException {
                place = Place::Frames;
            } else if let Some(found) = exception(text).filter(|found| {
                place == Place::Frames && !is_indented
                    || place != Place::Text && found.len() < text.len()
            }) {
                record.message.truncate(own);
                record
                    .message
                    .extend_from_slice(if own > 0 { " — ".as_bytes() } else { b"" });
                record.message.extend_from_slice(found);
                place = Place::AfterException;
                if record.level == Level::None {
                    record.level = Level::Error;
                }
            }
            if record.detail.len() < DETAIL {
                record.detail.extend_from_slice(text);
                record.detail.push(b'\n');
            }
            record.bytes += self.lines.bytes;
            self.next_line()?;
        }
        Ok(())
    }
}
