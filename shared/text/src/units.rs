//! Sizes and spans, written and read.

/// A request's size, in decimal units: `840 B`, `8.3 KB`, `122 KB`.
pub fn size(bytes: u64) -> String {
    scaled(bytes, 1000.0, ["KB", "MB", "GB"])
}

/// A file's size, in binary units as `du` and Hermes's settings have them.
pub fn disk_size(bytes: u64) -> String {
    scaled(bytes, 1024.0, ["KiB", "MiB", "GiB"])
}

fn scaled(bytes: u64, step: f64, units: [&str; 3]) -> String {
    let (mut value, mut unit) = (bytes as f64, "B");
    for larger in units {
        if value >= step {
            (value, unit) = (value / step, larger);
        }
    }
    let decimals = usize::from(unit != "B" && value < 9.95);
    format!("{value:.decimals$} {unit}")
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

fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let number: f64 = number.trim().parse().ok()?;
    (number >= 0.0).then(|| (number, unit.to_lowercase()))
}

/// `120 KB`, `20MiB` or a number of bytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let bytes = quantity(text).and_then(|(number, unit)| {
        let factor = match unit.as_str() {
            "" | "b" => 1,
            "k" | "kb" => 1_000,
            "m" | "mb" => 1_000_000,
            "g" | "gb" => 1_000_000_000,
            "kib" => 1 << 10,
            "mib" => 1 << 20,
            "gib" => 1 << 30,
            _ => return None,
        };
        Some((number * f64::from(factor)).round() as u64)
    });
    bytes.ok_or_else(|| "expected a size such as 120 KB or 20 MiB".to_owned())
}

/// `7d`, `12h`, `30m` or `2w`, in days. A bare number is days.
pub fn parse_days(text: &str) -> Result<f64, String> {
    let days = quantity(text).and_then(|(number, unit)| match unit.as_str() {
        "m" | "min" => Some(number / 1440.0),
        "h" | "hour" | "hours" => Some(number / 24.0),
        "" | "d" | "day" | "days" => Some(number),
        "w" | "week" | "weeks" => Some(number * 7.0),
        _ => None,
    });
    days.filter(|days| *days <= 36_500.0)
        .ok_or_else(|| "expected a span such as 7d or 12h".to_owned())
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
