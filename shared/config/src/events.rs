//! The parser's events, with their places in the text. The only module that knows the parser.
//!
//! It is a port of libyaml, with which Hermes reads its config, and so agrees with it on what is an error.

use crate::SyntaxError;
use libyaml_safer::{EventData, MappingStyle, Mark, Parser, ScalarStyle, SequenceStyle};
use std::io::{Chain, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) struct Event {
    pub kind: Kind,
    pub anchor: Option<String>,
    pub tag: Option<String>,
    pub line: usize,
    pub column: usize,
    pub bytes: Range<usize>,
}

pub(crate) enum Kind {
    DocumentStart,
    Alias {
        name: String,
    },
    Scalar {
        value: String,
        is_plain: bool,
    },
    ListStart {
        is_flow: bool,
    },
    MapStart {
        is_flow: bool,
    },
    /// Of a list, a map or a document.
    End,
    EndOfText,
}

impl Event {
    pub fn error(&self, reason: &str) -> SyntaxError {
        SyntaxError {
            line: self.line,
            column: self.column,
            reason: reason.to_owned(),
        }
    }
}

pub(crate) struct Events<'a> {
    parser: Parser<Chain<&'a [u8], &'a [u8]>>,
    text: &'a str,
    /// The size of the byte order mark, which the parser does not count.
    offset: usize,
    reached: Mark,
}

impl<'a> Events<'a> {
    pub fn new(text: &'a str) -> Result<Self, SyntaxError> {
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        reject_control_characters(body)?;
        // The parser needs the last line to be ended.
        let ending = if body.ends_with('\n') { "" } else { "\n" };
        let mut parser = Parser::new();
        parser.set_encoding(libyaml_safer::Encoding::Utf8);
        parser.set_input(body.as_bytes().chain(ending.as_bytes()));
        Ok(Self {
            parser,
            text,
            offset: text.len() - body.len(),
            reached: Mark::default(),
        })
    }

    pub fn next(&mut self) -> Result<Event, SyntaxError> {
        let event = self.parse()?;
        let start = event.start_mark;
        self.reached = event.end_mark;
        let end = event.end_mark.index as usize + self.offset;
        let (kind, anchor, tag) = match event.data {
            EventData::StreamStart { .. } => return self.next(),
            EventData::StreamEnd => (Kind::EndOfText, None, None),
            EventData::DocumentStart { .. } => (Kind::DocumentStart, None, None),
            EventData::DocumentEnd { .. } | EventData::SequenceEnd | EventData::MappingEnd => {
                (Kind::End, None, None)
            }
            EventData::Alias { anchor } => (Kind::Alias { name: anchor }, None, None),
            EventData::Scalar {
                anchor,
                tag,
                mut value,
                style,
                ..
            } => {
                let has_added_ending =
                    end > self.text.len() && !self.text.ends_with(['\r', '\u{85}']);
                if has_added_ending && value.ends_with('\n') && !self.ends_in_a_blank_line() {
                    value.pop();
                }
                (
                    Kind::Scalar {
                        value,
                        is_plain: style == ScalarStyle::Plain,
                    },
                    anchor,
                    tag,
                )
            }
            EventData::SequenceStart {
                anchor, tag, style, ..
            } => (
                Kind::ListStart {
                    is_flow: style == SequenceStyle::Flow,
                },
                anchor,
                tag,
            ),
            EventData::MappingStart {
                anchor, tag, style, ..
            } => (
                Kind::MapStart {
                    is_flow: style == MappingStyle::Flow,
                },
                anchor,
                tag,
            ),
        };
        let bytes =
            (start.index as usize + self.offset).min(self.text.len())..end.min(self.text.len());
        Ok(Event {
            kind,
            anchor,
            tag,
            line: start.line as usize + 1,
            column: start.column as usize + 1,
            bytes,
        })
    }

    fn ends_in_a_blank_line(&self) -> bool {
        self.text.trim_end_matches(' ').ends_with('\n')
    }

    fn parse(&mut self) -> Result<libyaml_safer::Event, SyntaxError> {
        // The port panics at a tag that a comma follows, as in `[!web, file]`.
        match catch_unwind(AssertUnwindSafe(|| self.parser.parse())) {
            Ok(Ok(event)) => Ok(event),
            Ok(Err(error)) => Err(self.explain(&error)),
            Err(_) => Err(error_at(
                self.reached,
                "a value that starts with `!` needs quotes",
            )),
        }
    }

    /// Where the text ends too soon, the place to mend is where the unfinished part began.
    fn explain(&self, error: &libyaml_safer::Error) -> SyntaxError {
        let mut mark = error.problem_mark().unwrap_or(self.reached);
        if mark.index as usize + self.offset >= self.text.len() {
            mark = error
                .context_mark()
                .filter(|start| start.index > 0)
                .unwrap_or(self.reached);
        }
        error_at(mark, error.problem())
    }
}

fn error_at(mark: Mark, reason: &str) -> SyntaxError {
    SyntaxError {
        line: mark.line as usize + 1,
        column: mark.column as usize + 1,
        reason: reason.to_owned(),
    }
}

/// The parser's own error for these has no line.
fn reject_control_characters(text: &str) -> Result<(), SyntaxError> {
    let Some(at) = text.find(|c: char| c.is_control() && !"\t\n\r\u{85}".contains(c)) else {
        return Ok(());
    };
    let column = text[..at].chars().rev().take_while(|c| *c != '\n').count() + 1;
    Err(SyntaxError {
        line: text[..at].matches('\n').count() + 1,
        column,
        reason: "a control character".into(),
    })
}
