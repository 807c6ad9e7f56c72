//! The types that YAML 1.1 gives to unquoted text.

use crate::Value;
use chrono::{Datelike, NaiveDate, NaiveTime};

const IMPOSSIBLE_DATE: &str = "this looks like a date, but there is no such date or time";
const PADDED_DATE_LENGTH: usize = "YYYY-MM-DD".len();
const SIGNS: [char; 2] = ['-', '+'];

/// Fails where PyYAML fails. The reason never holds the text, which may be a secret.
pub(crate) fn resolve(text: &str) -> Result<Value, &'static str> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Ok(Value::Null),
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Ok(Value::Bool(true))
        }
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Ok(Value::Bool(false))
        }
        ".nan" | ".NaN" | ".NAN" => Ok(Value::Float(f64::NAN)),
        "=" | "<<" => Err("this symbol needs quotes"),
        _ => {
            if let Some(number) = number(text) {
                return Ok(number);
            }
            match Timestamp::read(text) {
                Some(timestamp) if timestamp.exists() => Ok(Value::Timestamp(text.to_owned())),
                Some(_) => Err(IMPOSSIBLE_DATE),
                None => Ok(Value::Str(text.to_owned())),
            }
        }
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(SIGNS).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    if let Some(whole) = integer(unsigned) {
        return Some(Value::Int(i64::from(sign) * whole));
    }
    let value = match unsigned {
        ".inf" | ".Inf" | ".INF" => f64::INFINITY,
        // `.5` is a number, and `-.5` is not.
        _ if text.starts_with(SIGNS) && unsigned.starts_with('.') => return None,
        _ => float(unsigned)?,
    };
    Some(Value::Float(f64::from(sign) * value))
}

/// Underscores may stand anywhere among them.
fn digits(text: &str, radix: u32) -> Option<i64> {
    if !text.chars().all(|c| c == '_' || c.is_digit(radix)) {
        return None;
    }
    i64::from_str_radix(&text.replace('_', ""), radix).ok()
}

fn integer(text: &str) -> Option<i64> {
    if let Some(hexadecimal) = text.strip_prefix("0x") {
        digits(hexadecimal, 16)
    } else if let Some(binary) = text.strip_prefix("0b") {
        digits(binary, 2)
    } else if text.starts_with('0') {
        digits(text, 8)
    } else {
        base_sixty(text)
    }
}

/// `12:30` is 750. Text without a colon is plain decimal.
fn base_sixty(text: &str) -> Option<i64> {
    let mut parts = text.split(':');
    let mut sum = digits(parts.next()?, 10)?;
    for part in parts {
        let value = digits(part, 10)?;
        if value >= 60 || part.len() > 2 || part.contains('_') {
            return None;
        }
        sum = sum.checked_mul(60)?.checked_add(value)?;
    }
    Some(sum)
}

/// A float needs its dot, and an exponent needs its sign: `1e3` and `1.0e3` are strings.
fn float(text: &str) -> Option<f64> {
    let (whole, rest) = text.split_once('.')?;
    let (fraction, exponent) = match rest.split_once(['e', 'E']) {
        None => (rest, "+0"),
        Some(_) if whole.contains(':') => return None,
        Some(parts) => parts,
    };
    if !exponent.starts_with(SIGNS) || !fraction.chars().all(|c| c == '_' || c.is_ascii_digit()) {
        return None;
    }
    let whole = match whole {
        "" if fraction.starts_with(|c: char| c.is_ascii_digit()) => 0,
        _ => base_sixty(whole)?,
    };
    let fraction = fraction.replace('_', "");
    format!("{whole}.{fraction}0e{exponent}").parse().ok()
}

/// What has the form of a date, perhaps with a time.
/// PyYAML goes by the form, and then fails if there is no such day.
struct Timestamp {
    /// `None` if there is no such day.
    date: Option<NaiveDate>,
    /// `None` if there is no such time.
    time: Option<NaiveTime>,
}

impl Timestamp {
    fn read(text: &str) -> Option<Self> {
        let (date, time) = match text.split_once(['T', 't', ' ', '\t']) {
            Some((date, time)) => (date, Some(time.trim_start())),
            None => (text, None),
        };
        let (year_digits, month_and_day) = date.split_once('-')?;
        let (month_digits, _) = month_and_day.split_once('-')?;
        let is_padded = date.len() == PADDED_DATE_LENGTH && month_digits.len() == "MM".len();
        // Before a time, the month and the day may have one digit.
        let is_shortened = date.len() < PADDED_DATE_LENGTH && time.is_some();
        if year_digits.len() != "YYYY".len() || !(is_padded || is_shortened) {
            return None;
        }
        let [year, month, day] = three_numbers(date, '-')?;
        let [hour, minute, second] = time_of_day(time.unwrap_or("00:00:00"))?;
        Some(Self {
            date: NaiveDate::from_ymd_opt(year as i32, month, day),
            time: NaiveTime::from_hms_opt(hour, minute, second),
        })
    }

    fn exists(&self) -> bool {
        // Python has no year 0.
        self.time.is_some() && self.date.is_some_and(|date| date.year() > 0)
    }
}

/// `03:00:00`, perhaps with a fraction and a zone.
fn time_of_day(text: &str) -> Option<[u32; 3]> {
    let clock_end = text.find(['.', 'Z', '+', '-', ' ']).unwrap_or(text.len());
    let (clock, rest) = text.split_at(clock_end);
    if !rest
        .chars()
        .all(|c| c.is_ascii_digit() || ".Z+-: ".contains(c))
    {
        return None;
    }
    three_numbers(clock, ':')
}

fn three_numbers(text: &str, separator: char) -> Option<[u32; 3]> {
    let mut numbers = Vec::new();
    for field in text.split(separator) {
        // `parse` would also take a sign.
        if !field.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        numbers.push(field.parse().ok()?);
    }
    numbers.try_into().ok()
}
