//! Sizes and spans, written and read.

/// From here on, a value would be written as `10.0`, and two digits are enough.
const ROUNDS_TO_TEN: f64 = 9.95;
const HOURS_IN_A_DAY: f64 = 24.0;
const MINUTES_IN_A_DAY: f64 = 60.0 * HOURS_IN_A_DAY;
const DAYS_IN_A_WEEK: f64 = 7.0;
/// A century. Much more could not be subtracted from a date.
const MOST_DAYS: f64 = 36_500.0;

/// A request's size, in decimal units: `840 B`, `8.3 KB`, `122 KB`.
pub fn size(bytes: u64) -> String {
    scaled(bytes, 1000.0, [" B", " KB", " MB", " GB"])
}

/// A file's size, in binary units as `du` and Hermes's settings have them.
pub fn disk_size(bytes: u64) -> String {
    scaled(bytes, 1024.0, [" B", " KiB", " MiB", " GiB"])
}

/// A count of tokens: `840`, `8.3K`, `122M`.
pub fn rounded(count: u64) -> String {
    scaled(count, 1000.0, ["", "K", "M", "B"])
}

fn scaled(number: u64, step: f64, units: [&str; 4]) -> String {
    let [mut unit, larger_units @ ..] = units;
    let mut value = number as f64;
    if value < step {
        return format!("{number}{unit}");
    }
    for larger in larger_units {
        if value >= step {
            value /= step;
            unit = larger;
        }
    }
    if value < ROUNDS_TO_TEN {
        format!("{value:.1}{unit}")
    } else {
        format!("{value:.0}{unit}")
    }
}

/// `31.20 USD`. What costs anything is never written as 0.
pub fn money(amount: f64, currency: &str) -> String {
    let figure = if amount > 0.0 && amount < 0.005 {
        "<0.01".to_owned()
    } else {
        format!("{amount:.2}")
    };
    format!("{figure} {currency}").trim_end().to_owned()
}

/// `121,759`.
pub fn exact(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", exact(thousands), number % 1000),
    }
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// A number that is not negative, and its unit in lowercase.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let unit_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_start);
    match number.trim().parse() {
        Ok(number) if number >= 0.0 => Some((number, unit.to_lowercase())),
        _ => None,
    }
}

/// `120 KB`, `20MiB` or a number of bytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    const EXPECTED: &str = "expected a size such as 120 KB or 20 MiB";

    let (number, unit) = quantity(text).ok_or(EXPECTED)?;
    let factor: u32 = match unit.as_str() {
        "" | "b" => 1,
        "k" | "kb" => 1_000,
        "m" | "mb" => 1_000_000,
        "g" | "gb" => 1_000_000_000,
        "kib" => 1024,
        "mib" => 1024 * 1024,
        "gib" => 1024 * 1024 * 1024,
        _ => return Err(EXPECTED.to_owned()),
    };
    Ok((number * f64::from(factor)).round() as u64)
}

/// `200M`, `500K`, `1.5B` or a plain number.
pub fn parse_count(text: &str) -> Result<u64, String> {
    const EXPECTED: &str = "expected a count such as 500K or 200M";

    let (number, unit) = quantity(&text.replace('_', "")).ok_or(EXPECTED)?;
    let factor = match unit.as_str() {
        "" => 1.0,
        "k" => 1e3,
        "万" => 1e4,
        "m" => 1e6,
        "亿" => 1e8,
        "b" | "g" => 1e9,
        _ => return Err(EXPECTED.to_owned()),
    };
    Ok((number * factor).round() as u64)
}

/// `7d`, `12h`, `30m` or `2w`, in days. A bare number is days.
pub fn parse_days(text: &str) -> Result<f64, String> {
    const EXPECTED: &str = "expected a span such as 7d or 12h";

    let (number, unit) = quantity(text).ok_or(EXPECTED)?;
    let days = match unit.as_str() {
        "m" | "min" => number / MINUTES_IN_A_DAY,
        "h" | "hour" | "hours" => number / HOURS_IN_A_DAY,
        "" | "d" | "day" | "days" => number,
        "w" | "week" | "weeks" => number * DAYS_IN_A_WEEK,
        _ => return Err(EXPECTED.to_owned()),
    };
    if days > MOST_DAYS {
        return Err(EXPECTED.to_owned());
    }
    Ok(days)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_written_for_people() {
        assert_eq!(
            [size(840), size(8_288), size(121_759)],
            ["840 B", "8.3 KB", "122 KB"]
        );
        assert_eq!(
            [disk_size(21 << 20), exact(1_002_003)],
            ["21 MiB", "1,002,003"]
        );
    }

    #[test]
    fn counts_and_money_are_written_and_read() {
        assert_eq!([rounded(840), rounded(61_400_000)], ["840", "61M"]);
        assert_eq!(
            [money(3.456, "USD"), money(0.001, "")],
            ["3.46 USD", "<0.01"]
        );
        assert_eq!(parse_count("1.5 m"), Ok(1_500_000));
        assert!(parse_count("5 MB").is_err());
    }

    #[test]
    fn sizes_and_spans_are_read_as_typed() {
        assert_eq!(
            [parse_size("120 KB"), parse_size("1.5mib")],
            [Ok(120_000), Ok(3 << 19)]
        );
        assert!(parse_size("-1").is_err() && parse_size("12 parsecs").is_err());
        assert_eq!(
            [parse_days("12h"), parse_days("2 weeks")],
            [Ok(0.5), Ok(14.0)]
        );
    }
}
