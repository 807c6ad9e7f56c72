//! Joins lines into records. A traceback or a stack trace belongs to the message above it.

use crate::header::Header;
use crate::lines::Lines;
use crate::{Clock, Level, Seconds};
use std::io::{self, Read};

/// Of a record's further lines, this much is kept.
const MOST_DETAIL_BYTES: usize = 4 * 1024;
/// What Python and Java write between an exception and the one that it came from.
const CHAIN_LINKS: [&[u8]; 3] = [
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
    /// The further lines.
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

/// Where in a record the reading is.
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

fn is_chain_link(text: &[u8]) -> bool {
    CHAIN_LINKS.iter().any(|link| text.starts_with(link))
}

fn is_indented(text: &[u8]) -> bool {
    matches!(text, [b' ' | b'\t', ..])
}

/// An exception group draws a bar before each of its lines.
fn after_group_bar(text: &[u8]) -> Option<&[u8]> {
    text.trim_ascii_start().strip_prefix(b"| ")
}

/// `pkg.SomeError: text`, also behind the bar of an exception group.
fn exception(text: &[u8]) -> Option<&[u8]> {
    let text = after_group_bar(text).unwrap_or(text);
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

impl Place {
    /// Whether a further line, which has this header and text, belongs to the record that began
    /// with `first`.
    fn takes(self, header: Header, text: &[u8], first: Header) -> bool {
        if header.is_complete() {
            return false;
        }
        // In a log that gives each record a whole header, a bare line cannot start one.
        if header.is_bare() && first.is_complete() {
            return true;
        }
        if is_chain_link(text) || is_stack_note(text) {
            return true;
        }
        match self {
            Self::Frames => {
                is_indented(text) || starts_traceback(text) || exception(text).is_some()
            }
            Self::AfterException => is_indented(text),
            Self::Text if starts_traceback(text) => header.is_bare() && first.level != Level::None,
            Self::Text => {
                let is_stack_frame = text.trim_ascii_start().starts_with(b"at ");
                is_indented(text) && (header.is_bare() || is_stack_frame)
            }
        }
    }

    /// Whether a line that reads like an exception is the traceback's own, and no line of source or
    /// text.
    fn expects_exception(self, text: &[u8]) -> bool {
        let is_in_group = after_group_bar(text).is_some();
        match self {
            Self::Text => false,
            Self::Frames => is_in_group || !is_indented(text),
            Self::AfterException => is_in_group,
        }
    }
}

impl Record {
    /// Keeps its buffers, and its time if the new line has none.
    fn restart(&mut self, lines: &Lines, header: Header) {
        self.time = header.time.or(self.time);
        self.has_own_time = header.time.is_some();
        self.level = header.level;
        self.line = lines.number;
        self.bytes = lines.bytes;
        self.detail.clear();
        self.message.clear();
        self.message
            .extend_from_slice(lines.current()[header.length..].trim_ascii_start());
    }

    /// Puts it behind the first `kept` bytes of the message, in place of an earlier one.
    fn set_exception(&mut self, exception: &[u8], kept: usize) {
        self.message.truncate(kept);
        if kept > 0 {
            self.message.extend_from_slice(" — ".as_bytes());
        }
        self.message.extend_from_slice(exception);
        if self.level == Level::None {
            self.level = Level::Error;
        }
    }

    fn add_detail(&mut self, text: &[u8]) {
        if self.detail.len() < MOST_DETAIL_BYTES {
            self.detail.extend_from_slice(text);
            self.detail.push(b'\n');
        }
    }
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
        let first = self.ahead;
        self.current.restart(&self.lines, first);
        self.next_line()?;
        if !self.ahead.is_complete() {
            self.take_further_lines(first)?;
        }
        Ok(true)
    }

    fn take_further_lines(&mut self, first: Header) -> io::Result<()> {
        let mut place = Place::Text;
        let mut kept_of_message = self.current.message.len();
        // All tracebacks start alike, so the exception stands for this one.
        if starts_traceback(&self.current.message) {
            place = Place::Frames;
            kept_of_message = 0;
        }
        while self.lines.bytes > 0 {
            // Later releases put the time before each line that an MCP server writes.
            let text = &self.lines.current()[self.ahead.length..];
            if !place.takes(self.ahead, text, first) {
                break;
            }
            if starts_traceback(text) || (place == Place::AfterException && is_chain_link(text)) {
                place = Place::Frames;
            } else if place.expects_exception(text)
                && let Some(exception) = exception(text)
            {
                self.current.set_exception(exception, kept_of_message);
                place = Place::AfterException;
            }
            self.current.add_detail(text);
            self.current.bytes += self.lines.bytes;
            self.next_line()?;
        }
        Ok(())
    }
}
