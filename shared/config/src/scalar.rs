//! The types that YAML 1.1 gives to unquoted text.

use crate::Value;
use chrono::{NaiveDate, NaiveTime};

/// Fails where PyYAML fails. The reason never holds the text, which may be a secret.
pub(crate) fn resolve(text: &str) -> Result<Value, &'static str> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        "=" | "<<" => return Err("this symbol needs quotes"),
        _ => match number(text) {
            Some(number) => number,
            None => timestamp(text)?.unwrap_or_else(|| Value::Str(text.to_owned())),
        },
    })
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    if let Some(whole) = integer(unsigned) {
        return Some(Value::Int(i64::from(sign) * whole));
    }
    let signed_without_whole_part = unsigned.len() < text.len() && unsigned.starts_with('.');
    let value = match unsigned {
        ".inf" | ".Inf" | ".INF" => f64::INFINITY,
        _ if signed_without_whole_part => return None,
        _ => float(unsigned)?,
    };
    Some(Value::Float(f64::from(sign) * value))
}

fn digits(text: &str, radix: u32) -> Option<i64> {
    let valid = text.chars().all(|c| c == '_' || c.is_digit(radix));
    valid.then(|| i64::from_str_radix(&text.replace('_', ""), radix).ok())?
}

fn integer(text: &str) -> Option<i64> {
    match text.as_bytes() {
        [b'0', b'x', ..] => digits(&text[2..], 16),
        [b'0', b'b', ..] => digits(&text[2..], 2),
        [b'0', ..] => digits(text, 8),
        _ => base_sixty(text),
    }
}

/// `12:30` is 750. Text without a colon is plain decimal.
fn base_sixty(text: &str) -> Option<i64> {
    let mut parts = text.split(':');
    let first = digits(parts.next()?, 10)?;
    parts.try_fold(first, |sum, part| {
        let value = digits(part, 10)
            .filter(|value| *value < 60 && part.len() <= 2 && !part.contains('_'))?;
        sum.checked_mul(60)?.checked_add(value)
    })
}

/// A float needs its dot, and an exponent needs its sign: `1e3` and `1.0e3` are strings.
fn float(text: &str) -> Option<f64> {
    let (whole, rest) = text.split_once('.')?;
    let (fraction, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let valid = fraction.chars().all(|c| c == '_' || c.is_ascii_digit())
        && (exponent.is_empty() || exponent[1..].starts_with(['-', '+']) && !whole.contains(':'))
        && (!whole.is_empty() || fraction.starts_with(|c: char| c.is_ascii_digit()));
    let whole = if whole.is_empty() {
        0
    } else {
        base_sixty(whole)?
    };
    valid.then(|| {
        format!("{whole}.{}0{exponent}", fraction.replace('_', ""))
            .parse()
            .ok()
    })?
}

fn timestamp(text: &str) -> Result<Option<Value>, &'static str> {
    const IMPOSSIBLE: &str = "this looks like a date, but there is no such date or time";
    let fields = |text: &str, separator: char| -> Option<[u32; 3]> {
        let parse = |field: &str| {
            field
                .bytes()
                .all(|b| b.is_ascii_digit())
                .then(|| field.parse().ok())?
        };
        text.split(separator)
            .map(parse)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    if text.as_bytes().get(4) != Some(&b'-') {
        return Ok(None);
    }
    let (date, time) = text
        .split_once(['T', 't', ' ', '\t'])
        .map_or((text, None), |(date, time)| (date, Some(time)));
    let shaped =
        date.len() == 10 && date.as_bytes()[7] == b'-' || time.is_some() && date.len() < 10;
    let Some([year, month, day]) = fields(date, '-').filter(|_| shaped) else {
        return Ok(None);
    };
    if let Some(time) = time.map(str::trim_start) {
        let (clock, zone) =
            time.split_at(time.find(['.', 'Z', '+', '-', ' ']).unwrap_or(time.len()));
        let zoned = zone
            .chars()
            .all(|c| c.is_ascii_digit() || ".Z+-: ".contains(c));
        let Some([hour, minute, second]) = fields(clock, ':').filter(|_| zoned) else {
            return Ok(None);
        };
        NaiveTime::from_hms_opt(hour, minute, second).ok_or(IMPOSSIBLE)?;
    }
    NaiveDate::from_ymd_opt(year as i32, month, day)
        .filter(|_| year > 0)
        .ok_or(IMPOSSIBLE)?;
    Ok(Some(Value::Timestamp(text.to_owned())))
}
