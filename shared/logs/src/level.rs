//! Reads the levels of log lines.

use crate::scan::{skip, skip_prefix, split_while};

const LONGEST_NAME: usize = "INFORMATION".len();

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    serde::Serialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    None,
    Info,
    Warning,
    Error,
}

impl Level {
    fn of_capitals(word: &[u8]) -> Option<Self> {
        match word {
            b"INFO" | b"DEBUG" | b"TRACE" | b"NOTICE" | b"INF" | b"DBG" | b"INFORMATION" => {
                Some(Self::Info)
            }
            b"WARNING" | b"WARN" | b"WRN" => Some(Self::Warning),
            b"ERROR" | b"ERR" | b"EROR" | b"CRITICAL" | b"CRIT" | b"FATAL" | b"FTL" | b"SEVERE"
            | b"PANIC" => Some(Self::Error),
            _ => None,
        }
    }

    /// In any case.
    pub(crate) fn named(word: &[u8]) -> Option<Self> {
        let mut buffer = [0; LONGEST_NAME];
        let capitals = buffer.get_mut(..word.len())?;
        capitals.copy_from_slice(word);
        capitals.make_ascii_uppercase();
        Self::of_capitals(capitals)
    }

    /// The level at the start of a text, as in `WARNING `, `[error]` or `INFO:`, and the text after
    /// it.
    pub(crate) fn leading(text: &[u8]) -> Option<(Self, &[u8])> {
        // Most lines end here.
        if let Some(rest) = text.strip_prefix(b"INFO ") {
            return Some((Self::Info, rest.trim_ascii_start()));
        }
        let (word, rest) = split_while(skip_prefix(text, b"["), |byte| byte.is_ascii_alphabetic());
        let ends_here = matches!(rest, [] | [b' ' | b']' | b':' | b'\t' | b'|' | b'/', ..]);
        if !ends_here {
            return None;
        }
        // In running text, `error` is only a word.
        let is_set_off = matches!(skip(rest, |byte| byte == b' '), [b']' | b'\t' | b'|', ..]);
        let level = if is_set_off {
            Self::named(word)?
        } else {
            Self::of_capitals(word)?
        };
        let message = skip(rest, |byte| matches!(byte, b' ' | b']' | b':' | b'\t'));
        Some((level, message))
    }

    /// As [`Level::leading`], and also `error: `, which after a time is a level and not a
    /// compiler's message.
    pub(crate) fn after_time(text: &[u8]) -> Option<(Self, &[u8])> {
        if let Some(found) = Self::leading(text) {
            return Some(found);
        }
        let (word, rest) = split_while(text, |byte| byte.is_ascii_lowercase());
        Some((Self::named(word)?, rest.strip_prefix(b": ")?))
    }
}
