//! The parser's events, with their places in the text. The only module that knows the parser.
//!
//! It is a port of libyaml, with which Hermes reads its config, and so agrees with it on what is an
//! error.

use crate::{Style, SyntaxError};
use libyaml_safer::{EventData, MappingStyle, Mark, Parser, ScalarStyle, SequenceStyle};
use std::io::{Chain, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// YAML 1.1 counts this control character as a line break.
const NEXT_LINE: char = '\u{85}';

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
        style: Style,
    },
    MapStart {
        style: Style,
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
    /// The end of the last event.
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
        let parsed = self.parse()?;
        let start = parsed.start_mark;
        let end = parsed.end_mark;
        self.reached = end;

        let (anchor, tag) = anchor_and_tag(&parsed.data);
        let kind = match parsed.data {
            EventData::StreamStart { .. } => return self.next(),
            EventData::StreamEnd => Kind::EndOfText,
            EventData::DocumentStart { .. } => Kind::DocumentStart,
            EventData::DocumentEnd { .. } | EventData::SequenceEnd | EventData::MappingEnd => {
                Kind::End
            }
            EventData::Alias { anchor } => Kind::Alias { name: anchor },
            EventData::Scalar { value, style, .. } => Kind::Scalar {
                value: self.without_added_ending(value, end),
                is_plain: style == ScalarStyle::Plain,
            },
            EventData::SequenceStart { style, .. } => Kind::ListStart {
                style: match style {
                    SequenceStyle::Flow => Style::Flow,
                    _ => Style::Block,
                },
            },
            EventData::MappingStart { style, .. } => Kind::MapStart {
                style: match style {
                    MappingStyle::Flow => Style::Flow,
                    _ => Style::Block,
                },
            },
        };
        let length = self.text.len();
        Ok(Event {
            kind,
            anchor,
            tag,
            line: start.line as usize + 1,
            column: start.column as usize + 1,
            bytes: self.place_of(start).min(length)..self.place_of(end).min(length),
        })
    }

    /// It lies past the text if the mark is behind the ending that was added.
    fn place_of(&self, mark: Mark) -> usize {
        mark.index as usize + self.offset
    }

    /// A block scalar at the end of the text must not gain the line break that was added for the
    /// parser.
    fn without_added_ending(&self, mut value: String, end: Mark) -> String {
        if self.place_of(end) <= self.text.len() || !value.ends_with('\n') {
            return value;
        }
        let has_own_line_break = self.text.ends_with(['\r', NEXT_LINE])
            || self.text.trim_end_matches(' ').ends_with('\n');
        if !has_own_line_break {
            value.pop();
        }
        value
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
        let problem = error.problem_mark().unwrap_or(self.reached);
        if self.place_of(problem) < self.text.len() {
            return error_at(problem, error.problem());
        }
        match error.context_mark() {
            Some(start) if start.index > 0 => error_at(start, error.problem()),
            _ => error_at(self.reached, error.problem()),
        }
    }
}

fn anchor_and_tag(data: &EventData) -> (Option<String>, Option<String>) {
    match data {
        EventData::Scalar { anchor, tag, .. }
        | EventData::SequenceStart { anchor, tag, .. }
        | EventData::MappingStart { anchor, tag, .. } => (anchor.clone(), tag.clone()),
        _ => (None, None),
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
    for (row, line) in text.split('\n').enumerate() {
        if let Some(column) = line.chars().position(is_forbidden) {
            return Err(SyntaxError {
                line: row + 1,
                column: column + 1,
                reason: "a control character".to_owned(),
            });
        }
    }
    Ok(())
}

fn is_forbidden(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\r' | NEXT_LINE)
}
