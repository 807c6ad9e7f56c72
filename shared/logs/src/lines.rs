//! Splits a stream into lines, in a buffer of fixed size.

use crate::scan::{skip, split_while};
use memchr::memchr;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

const BUFFER_BYTES: usize = 128 * 1024;
/// The rest of a longer line is counted, but not looked at.
const LONGEST_LINE: usize = 16 * 1024;
const ESCAPE: u8 = 0x1b;
const COLOUR_START: &[u8] = &[ESCAPE, b'['];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Box<[u8]>,
    /// The part of the buffer that follows the current line.
    unread: Range<usize>,
    /// The current line's text in the buffer.
    line: Range<usize>,
    is_exhausted: bool,
    /// An escape has been seen, so each line must be searched for colours.
    is_coloured: bool,
    /// The current line's size in the stream. Zero at the end.
    pub bytes: u64,
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        Self {
            input,
            buffer: vec![0; BUFFER_BYTES].into_boxed_slice(),
            unread: 0..0,
            line: 0..0,
            is_exhausted: false,
            is_coloured: false,
            bytes: 0,
            number: 0,
        }
    }

    pub fn current(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.bytes = 0;
        let mut dropped = 0;
        let mut searched = self.unread.start;
        let end = loop {
            if let Some(newline) = memchr(b'\n', &self.buffer[searched..self.unread.end]) {
                break searched + newline + 1;
            }
            if self.is_exhausted {
                break self.unread.end;
            }
            dropped += self.move_unread_to_front();
            searched = self.unread.end;
            self.read_more()?;
        };
        let start = self.after_zeros(self.unread.start..end);
        self.unread.start = end;
        self.line = self.text_of(start..end);
        self.bytes = (end - start) as u64 + dropped;
        self.number += 1;
        Ok(())
    }

    /// A log that was emptied under a writer starts with zeros, more than a line may have.
    fn after_zeros(&self, range: Range<usize>) -> usize {
        let (zeros, _) = split_while(&self.buffer[range.clone()], |byte| byte == 0);
        range.start + zeros.len()
    }

    /// Makes room for the rest of an unfinished line. Gives how many of its bytes were dropped.
    fn move_unread_to_front(&mut self) -> u64 {
        let start = self.after_zeros(self.unread.clone());
        let length = self.unread.end - start;
        let kept = length.min(LONGEST_LINE);
        self.buffer.copy_within(start..start + kept, 0);
        self.unread = 0..kept;
        (length - kept) as u64
    }

    fn read_more(&mut self) -> io::Result<()> {
        let free = &mut self.buffer[self.unread.end..];
        let read = match self.input.read(free) {
            Ok(read) => read,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(error),
        };
        self.is_coloured |= memchr(ESCAPE, &free[..read]).is_some();
        self.is_exhausted = read == 0;
        self.unread.end += read;
        Ok(())
    }

    /// The line without colours, byte order mark and trailing space.
    fn text_of(&mut self, line: Range<usize>) -> Range<usize> {
        let start = line.start;
        let mut end = line.end.min(start + LONGEST_LINE);
        if self.is_coloured {
            end = start + remove_colours(&mut self.buffer[start..end]);
        }
        let text = self.buffer[start..end].trim_ascii_end();
        let end = start + text.len();
        if self.number == 0 && text.starts_with(BYTE_ORDER_MARK) {
            return start + BYTE_ORDER_MARK.len()..end;
        }
        start..end
    }
}

/// Moves the text up over each `ESC [ … LETTER`, and gives its new length.
fn remove_colours(line: &mut [u8]) -> usize {
    let mut read = 0;
    let mut written = 0;
    while read < line.len() {
        if let Some(code) = line[read..].strip_prefix(COLOUR_START) {
            let from_letter = skip(code, |byte| matches!(byte, b'0'..=b'?'));
            read = line.len() - from_letter.len() + 1;
            continue;
        }
        line[written] = line[read];
        read += 1;
        written += 1;
    }
    written
}
