//! Reads the times of log lines.

use chrono::{Datelike, Local, NaiveDate, Offset, TimeZone};
use lean_home::Time;

/// Local wall-clock time, counted as Unix time is. Most logs have no offset, so this compares without a zone.
pub type Seconds = i64;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    now: Seconds,
    offset: i64,
    /// Consecutive lines share their date, and the calendar is the slow part.
    day: ([u8; 10], Seconds),
}

const DAY: i64 = 86_400;
pub(crate) const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

fn number(digits: &[u8]) -> Option<i64> {
    digits.iter().try_fold(0, |sum, digit| {
        digit
            .is_ascii_digit()
            .then(|| sum * 10 + i64::from(digit - b'0'))
    })
}

fn midnight(year: i64, month: i64, day: i64) -> Option<Seconds> {
    Some(
        NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?
            .and_hms_opt(0, 0, 0)?
            .and_utc()
            .timestamp(),
    )
}

fn time_of_day(text: &[u8]) -> Option<i64> {
    let [h1, h2, b':', m1, m2, b':', s1, s2, ..] = *text else {
        return None;
    };
    Some(number(&[h1, h2])? * 3600 + number(&[m1, m2])? * 60 + number(&[s1, s2])?)
}

pub(crate) fn skip(text: &[u8], skips: impl Fn(u8) -> bool) -> &[u8] {
    &text[text
        .iter()
        .position(|byte| !skips(*byte))
        .unwrap_or(text.len())..]
}

fn after_fraction(text: &[u8]) -> &[u8] {
    match text {
        [b',' | b'.', fraction @ ..] => skip(fraction, |byte| byte.is_ascii_digit()),
        _ => text,
    }
}

impl Clock {
    pub fn at(now: Time) -> Self {
        let offset = Local
            .offset_from_utc_datetime(&now.naive_utc())
            .fix()
            .local_minus_utc()
            .into();
        Self {
            now: Self::seconds(now),
            offset,
            day: (*b"1970-01-01", 0),
        }
    }

    pub fn seconds(time: Time) -> Seconds {
        time.with_timezone(&Local)
            .naive_local()
            .and_utc()
            .timestamp()
    }

    pub fn time(seconds: Seconds) -> Time {
        let wall = Time::from_timestamp(seconds, 0).unwrap_or_default();
        wall.naive_utc()
            .and_local_timezone(Local)
            .earliest()
            .map_or(wall, |time| time.to_utc())
    }

    pub(crate) fn day(seconds: Seconds) -> i64 {
        seconds.div_euclid(DAY)
    }

    /// ISO 8601 and its relatives.
    fn numeric<'a>(&mut self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let (date, rest) = text.split_first_chunk::<10>()?;
        if *date != self.day.0 {
            let [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _] = date else {
                return None;
            };
            self.day = (
                *date,
                midnight(
                    number(&date[..4])?,
                    number(&date[5..7])?,
                    number(&date[8..])?,
                )?,
            );
        }
        let time = self.day.1 + time_of_day(rest.get(1..)?)?;
        let rest = after_fraction(&rest[9..]);
        let has_spaced_zone = matches!(
            rest,
            [
                b' ',
                b'+' | b'-',
                b'0' | b'1',
                _,
                b'0' | b'3' | b'4',
                b'0' | b'5',
                b' ' | b']',
                ..
            ]
        );
        let rest = if has_spaced_zone { &rest[1..] } else { rest };
        Some(match rest {
            [b' ', b'U', b'T', b'C', rest @ ..] => (time + self.offset, rest),
            [b'Z', rest @ ..] => (time + self.offset, rest),
            [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2, rest @ ..]
            | [sign @ (b'+' | b'-'), h1, h2, m1, m2, rest @ ..] => {
                let zone = number(&[*h1, *h2])? * 3600 + number(&[*m1, *m2])? * 60;
                (
                    time + self.offset + if *sign == b'+' { -zone } else { zone },
                    rest,
                )
            }
            _ => (time, rest),
        })
    }

    /// `Jan  5 03:00:00`, which has no year.
    fn syslog<'a>(&self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let time = time_of_day(text.get(7..)?)?;
        let month = MONTHS
            .iter()
            .position(|month| text.starts_with(month.as_bytes()))? as i64
            + 1;
        let day = number(text[3..6].trim_ascii())?;
        Some((self.latest(month, day)? + time, after_fraction(&text[15..])))
    }

    /// The latest such day that is not ahead.
    fn latest(&self, month: i64, day: i64) -> Option<Seconds> {
        let year = i64::from(Time::from_timestamp(self.now, 0)?.year());
        [year, year - 1]
            .into_iter()
            .filter_map(|year| midnight(year, month, day))
            .find(|date| *date < self.now + DAY)
    }

    /// `0105 03:00:00.123456`, as Google's libraries write it.
    pub(crate) fn compact<'a>(&self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let time = time_of_day(text.get(4..)?.strip_prefix(b" ")?)?;
        Some((
            self.latest(number(&text[..2])?, number(&text[2..4])?)? + time,
            after_fraction(&text[13..]),
        ))
    }

    /// The value of a field: a date, or Unix time in seconds or any finer unit.
    pub(crate) fn of_field(&mut self, value: &[u8]) -> Option<Seconds> {
        match self.numeric(value) {
            Some((time, _)) => Some(time),
            None => Some(number(value.get(..10)?)? + self.offset),
        }
    }

    /// A supervisor may put its own time before the program's.
    pub(crate) fn stamp<'a>(&mut self, line: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let text = line
            .strip_prefix(b"===== [")
            .or(line.strip_prefix(b"["))
            .unwrap_or(line);
        let (time, rest) = self.numeric(text).or_else(|| self.syslog(text))?;
        let second = Some(rest.trim_ascii_start())
            .filter(|rest| rest.first().is_some_and(u8::is_ascii_digit));
        let (time, rest) = second
            .and_then(|rest| self.numeric(rest))
            .unwrap_or((time, rest));
        let rest = rest.strip_prefix(b"]").unwrap_or(rest);
        Some((time, rest.strip_prefix(b" ").unwrap_or(rest)))
    }
}
