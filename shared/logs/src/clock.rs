//! Reads the times of log lines.
//!
//! Each reader takes a text that starts with a time, and gives that time and the text after it.

use crate::scan::{number, skip, skip_prefix};
use chrono::{Datelike, Local, NaiveDate, NaiveTime, TimeZone};
use lean_home::Time;

/// Local wall-clock time, counted as Unix time is.
/// Most logs have no offset, so this compares without a zone.
pub type Seconds = i64;

const MINUTE: Seconds = 60;
const HOUR: Seconds = 60 * MINUTE;
const DAY: Seconds = 24 * HOUR;
/// Unix time has so many digits for its seconds. Any further ones are a finer unit.
const UNIX_SECONDS_DIGITS: usize = 10;

pub(crate) const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// `2027-01-05` or `2027/01/05`.
type DateText = [u8; 10];

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    now: Seconds,
    /// How far local time is ahead of UTC.
    offset: Seconds,
    /// Consecutive lines share their date, and the calendar is the slow part.
    last_date: DateText,
    last_midnight: Seconds,
}

impl Clock {
    pub fn at(now: Time) -> Self {
        let offset = Local.offset_from_utc_datetime(&now.naive_utc());
        Self {
            now: Self::seconds(now),
            offset: offset.local_minus_utc().into(),
            last_date: *b"1970-01-01",
            last_midnight: 0,
        }
    }

    pub fn seconds(time: Time) -> Seconds {
        time.with_timezone(&Local)
            .naive_local()
            .and_utc()
            .timestamp()
    }

    pub fn time(seconds: Seconds) -> Time {
        let wall = Time::from_timestamp(seconds, 0).unwrap_or(Time::UNIX_EPOCH);
        match wall.naive_utc().and_local_timezone(Local).earliest() {
            Some(time) => time.to_utc(),
            // The clocks skipped this hour.
            None => wall,
        }
    }

    pub(crate) fn day(seconds: Seconds) -> i64 {
        seconds.div_euclid(DAY)
    }

    /// The time with which a line starts, perhaps in brackets.
    pub(crate) fn stamp<'a>(&mut self, line: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let text = match line.strip_prefix(b"===== [") {
            Some(text) => text,
            None => skip_prefix(line, b"["),
        };
        let (mut time, mut rest) = self.numeric(text).or_else(|| self.syslog(text))?;
        // A supervisor may put its own time before the program's.
        if let next @ [b'0'..=b'9', ..] = rest.trim_ascii_start()
            && let Some(second_stamp) = self.numeric(next)
        {
            (time, rest) = second_stamp;
        }
        let rest = skip_prefix(rest, b"]");
        Some((time, skip_prefix(rest, b" ")))
    }

    /// The value of a field: a date, or Unix time in seconds or any finer unit.
    pub(crate) fn of_field(&mut self, value: &[u8]) -> Option<Seconds> {
        if let Some((time, _)) = self.numeric(value) {
            return Some(time);
        }
        Some(number(value.get(..UNIX_SECONDS_DIGITS)?)? + self.offset)
    }

    /// `0105 03:00:00.123456`, as Google's libraries write it.
    pub(crate) fn compact<'a>(&self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let [m1, m2, d1, d2, b' ', ref rest @ ..] = *text else {
            return None;
        };
        let (time, rest) = time_of_day(rest)?;
        let midnight = self.latest_midnight(number(&[m1, m2])?, number(&[d1, d2])?)?;
        Some((midnight + time, rest))
    }

    /// ISO 8601 and its relatives.
    fn numeric<'a>(&mut self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let (date, rest) = text.split_first_chunk()?;
        if *date != self.last_date {
            self.last_midnight = midnight_of(date)?;
            self.last_date = *date;
        }
        let (_separator, rest) = rest.split_first()?;
        let (time, rest) = time_of_day(rest)?;
        self.apply_zone(self.last_midnight + time, rest)
    }

    /// Reads the zone that may follow a time. A time without one is local already.
    fn apply_zone<'a>(&self, time: Seconds, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        match *skip_space_before_zone(text) {
            [b'Z', ref rest @ ..] | [b' ', b'U', b'T', b'C', ref rest @ ..] => {
                Some((time + self.offset, rest))
            }
            [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2, ref rest @ ..]
            | [sign @ (b'+' | b'-'), h1, h2, m1, m2, ref rest @ ..] => {
                let zone = number(&[h1, h2])? * HOUR + number(&[m1, m2])? * MINUTE;
                let utc = if sign == b'+' {
                    time - zone
                } else {
                    time + zone
                };
                Some((utc + self.offset, rest))
            }
            _ => Some((time, text)),
        }
    }

    /// `Jan  5 03:00:00`, which has no year.
    fn syslog<'a>(&self, text: &'a [u8]) -> Option<(Seconds, &'a [u8])> {
        let (date, rest) = text.split_at_checked("Jan  5 ".len())?;
        let (time, rest) = time_of_day(rest)?;
        let month_index = MONTHS
            .iter()
            .position(|month| date.starts_with(month.as_bytes()))?;
        let day = number(date["Jan".len().."Jan  5".len()].trim_ascii())?;
        let midnight = self.latest_midnight(month_index as i64 + 1, day)?;
        Some((midnight + time, rest))
    }

    /// The start of the latest such day that is not ahead.
    fn latest_midnight(&self, month: i64, day: i64) -> Option<Seconds> {
        let this_year = i64::from(Time::from_timestamp(self.now, 0)?.year());
        for year in [this_year, this_year - 1] {
            if let Some(midnight) = midnight(year, month, day)
                && midnight < self.now + DAY
            {
                return Some(midnight);
            }
        }
        None
    }
}

fn midnight_of(date: &DateText) -> Option<Seconds> {
    let [y1, y2, y3, y4, b'-' | b'/', m1, m2, b'-' | b'/', d1, d2] = *date else {
        return None;
    };
    midnight(
        number(&[y1, y2, y3, y4])?,
        number(&[m1, m2])?,
        number(&[d1, d2])?,
    )
}

fn midnight(year: i64, month: i64, day: i64) -> Option<Seconds> {
    let date = NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?;
    Some(date.and_time(NaiveTime::MIN).and_utc().timestamp())
}

/// `03:00:00`. A fraction after it is passed over.
fn time_of_day(text: &[u8]) -> Option<(Seconds, &[u8])> {
    let [h1, h2, b':', m1, m2, b':', s1, s2, ref rest @ ..] = *text else {
        return None;
    };
    let time = number(&[h1, h2])? * HOUR + number(&[m1, m2])? * MINUTE + number(&[s1, s2])?;
    match rest {
        [b',' | b'.', fraction @ ..] => Some((time, skip(fraction, |byte| byte.is_ascii_digit()))),
        _ => Some((time, rest)),
    }
}

/// After a space, `+0800` could be the start of the message, so it must look much like a zone.
fn skip_space_before_zone(text: &[u8]) -> &[u8] {
    let [b' ', b'+' | b'-', h1, _, m1, m2, next, ..] = *text else {
        return text;
    };
    let is_zone = matches!(h1, b'0' | b'1')
        && matches!(m1, b'0' | b'3' | b'4')
        && matches!(m2, b'0' | b'5')
        && matches!(next, b' ' | b']');
    if is_zone { &text[1..] } else { text }
}
