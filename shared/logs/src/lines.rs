//! Splits a stream into lines, with one line of look-ahead, in a buffer of fixed size.

use std::io::{self, ErrorKind, Read};

const BUFFER: usize = 128 << 10;
/// The rest of a longer line is counted, but not looked at.
const KEPT: usize = 16 << 10;
const ESCAPE: u8 = 0x1b;

pub(crate) struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Box<[u8]>,
    filled: usize,
    line: std::ops::Range<usize>,
    next: usize,
    is_exhausted: bool,
    /// An escape has been seen, so each line must be searched for colours.
    is_coloured: bool,
    /// The current line's size in the stream. Zero at the end.
    pub bytes: u64,
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        let buffer = vec![0; BUFFER].into_boxed_slice();
        Self {
            input,
            buffer,
            filled: 0,
            line: 0..0,
            next: 0,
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
        let (mut start, mut searched, mut dropped) = (self.next, self.next, 0);
        self.bytes = 0;
        self.next = loop {
            match memchr::memchr(b'\n', &self.buffer[searched..self.filled]) {
                Some(length) => break searched + length + 1,
                None if self.is_exhausted => break self.filled,
                None => {}
            }
            // A log that was emptied under a writer starts with zeros, more than a line may have.
            start += self.buffer[start..self.filled]
                .iter()
                .take_while(|byte| **byte == 0)
                .count();
            let kept = (self.filled - start).min(KEPT);
            dropped += (self.filled - start - kept) as u64;
            self.buffer.copy_within(start..start + kept, 0);
            (start, searched, self.filled, self.next) = (0, kept, kept, 0);
            match self.input.read(&mut self.buffer[kept..]) {
                Ok(read) => {
                    (self.filled, self.is_exhausted) = (kept + read, read == 0);
                    self.is_coloured |=
                        memchr::memchr(ESCAPE, &self.buffer[kept..self.filled]).is_some();
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        };
        start += self.buffer[start..self.next]
            .iter()
            .take_while(|byte| **byte == 0)
            .count();
        let mut end = self.next.min(start + KEPT);
        if self.is_coloured {
            end = start + remove_colours(&mut self.buffer[start..end]);
        }
        let text = self.buffer[start..end].trim_ascii_end();
        let mark = if self.number == 0 && text.starts_with("\u{feff}".as_bytes()) {
            3
        } else {
            0
        };
        self.line = start + mark..start + text.len();
        self.bytes = (self.next - start) as u64 + dropped;
        self.number += 1;
        Ok(())
    }
}

/// Moves the text up over each `ESC [ … LETTER`, and gives its new length.
fn remove_colours(line: &mut [u8]) -> usize {
    let mut read = 0;
    let mut written = 0;
    while read < line.len() {
        if line[read..].starts_with(&[ESCAPE, b'[']) {
            read += 3 + line[read + 2..]
                .iter()
                .take_while(|byte| matches!(byte, b'0'..=b'?'))
                .count();
            continue;
        }
        line[written] = line[read];
        read += 1;
        written += 1;
    }
    written
}
