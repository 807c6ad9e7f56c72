//! What stands before a message: its time, level and logger.

use chrono::{Datelike, Local, NaiveDate, Offset, TimeZone};
use lean_home::Time;

/// Local wall-clock time, counted as Unix time is. Most logs have no offset, so this compares without a zone.
pub type Seconds = i64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    None,
    Info,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub time: Option<Seconds>,
    pub level: Level,
    /// Where the message starts.
    pub length: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    now: Seconds,
    offset: i64,
    /// Consecutive lines share their date, and the calendar is the slow part.
    day: ([u8; 10], Seconds),
}

const DAY: i64 = 86_400;
pub(crate) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn number(digits: &[u8]) -> Option<i64> {
    digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))
}

fn midnight(year: i64, month: i64, day: i64) -> Option<Seconds> {
    Some(NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?.and_hms_opt(0, 0, 0)?.and_utc().timestamp())
}

fn time_of_day(text: &[u8]) -> Option<i64> {
    let [h1, h2, b':', m1, m2, b':', s1, s2, ..] = *text else { return None };
    Some(number(&[h1, h2])? * 3600 + number(&[m1, m2])? * 60 + number(&[s1, s2])?)
}

fn skip(text: &[u8], skips: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().position(|byte| !skips(*byte)).unwrap_or(text.len())..]
}

/// The level at the start of a text, as in `WARNING `, `[error]` or `INFO:`, and the text after it.
fn level(text: &[u8]) -> Option<(Level, &[u8])> {
    if let Some(rest) = text.strip_prefix(b"INFO ") {
        return Some((Level::Info, rest.trim_ascii_start()));
    }
    let inner = text.strip_prefix(b"[").unwrap_or(text);
    let (word, rest) = inner.split_at(inner.len() - skip(inner, |byte| byte.is_ascii_alphabetic()).len());
    let level = match word {
        b"INFO" | b"DEBUG" | b"TRACE" | b"NOTICE" => Level::Info,
        b"WARNING" | b"WARN" => Level::Warning,
        b"ERROR" | b"CRITICAL" | b"FATAL" | b"SEVERE" => Level::Error,
        // In running text these are only words.
        _ if !rest.starts_with(b"]") => return None,
        b"info" | b"debug" | b"trace" | b"notice" => Level::Info,
        b"warning" | b"warn" => Level::Warning,
        b"error" | b"crit" | b"fatal" => Level::Error,
        _ => return None,
    };
    rest.first()
        .is_none_or(|byte| b" ]:\t".contains(byte))
        .then(|| (level, skip(rest, |byte| matches!(byte, b' ' | b']' | b':' | b'\t'))))
}

/// Passes over `[SESSION] LOGGER: `. Loggers are renamed between releases, so they are no part of a template.
fn after_logger(text: &[u8]) -> &[u8] {
    let tagged = text.strip_prefix(b"[").and_then(|rest| rest.get(memchr::memchr(b']', rest)? + 2..));
    let named = tagged.unwrap_or(text);
    let Some((logger, rest)) = memchr::memchr(b':', named).map(|colon| named.split_at(colon)) else { return text };
    // Without an early end, the compiler checks many bytes at once.
    let is_logger =
        logger.iter().fold(true, |is, byte| is & matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-'));
    rest.strip_prefix(b": ").filter(|_| is_logger).unwrap_or(text)
}

impl Clock {
    pub fn at(now: Time) -> Self {
        let offset = Local.offset_from_utc_datetime(&now.naive_utc()).fix().local_minus_utc().into();
        Self { now: Self::seconds(now), offset, day: (*b"1970-01-01", 0) }
    }

    pub fn seconds(time: Time) -> Seconds {
        time.with_timezone(&Local).naive_local().and_utc().timestamp()
    }

    pub fn time(seconds: Seconds) -> Time {
        let wall = Time::from_timestamp(seconds, 0).unwrap_or_default();
        wall.naive_utc().and_local_timezone(Local).earliest().map_or(wall, |time| time.to_utc())
    }

    pub(crate) fn day(seconds: Seconds) -> i64 {
        seconds.div_euclid(DAY)
    }

    /// ISO 8601 and its relatives.
    fn numeric<'a>(&mut self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let (date, rest) = text.split_first_chunk::<10>()?;
        if *date != self.day.0 {
            let [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _] = date else { return None };
            self.day = (*date, midnight(number(&date[..4])?, number(&date[5..7])?, number(&date[8..])?)?);
        }
        let time = self.day.1 + time_of_day(rest.get(1..)?)?;
        let rest = match &rest[9..] {
            [b',' | b'.', fraction @ ..] => skip(fraction, |byte| byte.is_ascii_digit()),
            rest => rest,
        };
        Some(match rest {
            [b'Z', rest @ ..] => (time + self.offset, rest),
            [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2, rest @ ..]
            | [sign @ (b'+' | b'-'), h1, h2, m1, m2, rest @ ..] => {
                let zone = number(&[*h1, *h2])? * 3600 + number(&[*m1, *m2])? * 60;
                (time + self.offset + if *sign == b'+' { -zone } else { zone }, rest)
            }
            _ => (time, rest),
        })
    }

    /// `Jan  5 03:00:00`, which has no year: the latest such day that is not ahead.
    fn syslog<'a>(&self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let time = time_of_day(text.get(7..)?)?;
        let month = MONTHS.iter().position(|month| text.starts_with(month.as_bytes()))? as i64 + 1;
        let (year, day) = (i64::from(Time::from_timestamp(self.now, 0)?.year()), number(text[3..6].trim_ascii())?);
        let date = [year, year - 1]
            .into_iter()
            .filter_map(|year| midnight(year, month, day))
            .find(|date| *date < self.now + DAY)?;
        Some((date + time, &text[15..]))
    }

    /// A supervisor may put its own time before the program's.
    fn stamp<'a>(&mut self, line: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let text = line.strip_prefix(b"===== [").or(line.strip_prefix(b"[")).unwrap_or(line);
        let (time, rest) = self.numeric(text).or_else(|| self.syslog(text))?;
        let second = Some(rest.trim_ascii_start()).filter(|rest| rest.first().is_some_and(u8::is_ascii_digit));
        let (time, rest) = second.and_then(|rest| self.numeric(rest)).unwrap_or((time, rest));
        let rest = rest.strip_prefix(b"]").unwrap_or(rest);
        Some((time, rest.strip_prefix(b" ").unwrap_or(rest)))
    }

    pub(crate) fn header(&mut self, line: &[u8]) -> Header {
        if line.starts_with(b"{\"") {
            return self.json_header(line);
        }
        let (time, rest) = self.stamp(line).map_or((None, line), |(time, rest)| (Some(time), rest));
        let labelled =
            if time.is_some() { skip(rest, |byte| matches!(byte, b' ' | b'-' | b'|' | b':' | b'\t')) } else { rest };
        let (level, rest) = level(labelled).map_or((Level::None, rest), |(level, rest)| (level, after_logger(rest)));
        Header { time, level, length: line.len() - rest.len() }
    }

    fn json_header(&mut self, line: &[u8]) -> Header {
        let field = |key: &str| {
            let rest = &line[memchr::memmem::find(line, key.as_bytes())? + key.len()..];
            rest.trim_ascii_start().strip_prefix(b"\"")
        };
        let time = ["\"ts\":", "\"time\":", "\"timestamp\":"].into_iter().find_map(|key| self.numeric(field(key)?));
        let named = field("\"level\":").and_then(|rest| rest.split(|byte| *byte == b'"').next());
        // Pino and Bunyan number their levels.
        let numbered = || memchr::memmem::find(line, b"\"level\":").and_then(|at| number(line.get(at + 8..at + 10)?));
        let by_number = || {
            numbered().map(|number| [Level::Info, Level::Warning, Level::Error][(number / 10 - 3).clamp(0, 2) as usize])
        };
        let level =
            named.and_then(|word| Some(level(&word.to_ascii_uppercase())?.0)).or_else(by_number).unwrap_or_default();
        let own = Header { time: time.map(|(time, _)| time), level, length: 0 };
        // Docker wraps each line that a container prints.
        let Some(inner) = line.strip_prefix(b"{\"log\":\"").filter(|inner| !inner.starts_with(b"{")) else {
            return own;
        };
        let header = self.header(inner);
        Header { time: header.time.or(own.time), length: header.length + line.len() - inner.len(), ..header }
    }
}
