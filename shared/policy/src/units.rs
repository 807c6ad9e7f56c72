//! Quantities as people type them.

use serde::Deserialize;
use serde_json::Value;

macro_rules! quantity {
    ($(#[$about:meta])* $name:ident($kind:ty), $parse:expr) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Deserialize, schemars::JsonSchema)]
        #[schemars(extend("type" = ["string", "number"]))]
        #[serde(try_from = "Value")]
        pub struct $name(pub $kind);

        impl TryFrom<Value> for $name {
            type Error = String;

            fn try_from(value: Value) -> Result<Self, String> {
                match value {
                    Value::String(text) => $parse(&text).map(Self),
                    other => $parse(&other.to_string()).map(Self),
                }
            }
        }
    };
}

quantity! {
    /// `120 KB`, `20 MiB`, or a number of bytes.
    Size(u64), lean_text::parse_size
}

quantity! {
    /// `200M`, `500K`, or a plain number.
    Count(u64), lean_text::parse_count
}

quantity! {
    /// `7d`, `12h` or `2w`.
    Days(f64), lean_text::parse_days
}

quantity! {
    /// `15%`.
    Percent(f64), parse_percent
}

fn parse_percent(text: &str) -> Result<f64, String> {
    const SIGNS: [char; 2] = ['%', '％'];
    match text.trim().trim_end_matches(SIGNS).trim().parse::<f64>() {
        // A bare 0.15 could mean 15% or 0.15%.
        Ok(number) if number >= 0.0 && (text.contains(SIGNS) || number.fract() == 0.0) => {
            Ok(number)
        }
        _ => Err("expected a percentage such as 15%".to_owned()),
    }
}

impl Size {
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl Days {
    pub fn span(self) -> chrono::TimeDelta {
        chrono::TimeDelta::seconds((self.0 * 86_400.0) as i64)
    }
}

impl Percent {
    /// How many bytes `now` lies above what is allowed, if any.
    pub fn overshoot(self, before: u64, now: u64) -> Option<u64> {
        let allowed = (before as f64 * (100.0 + self.0) / 100.0) as u64;
        if now > allowed {
            Some(now - allowed)
        } else {
            None
        }
    }
}

/// The year comes first, since 01/02/2027 has two meanings.
pub(crate) fn day<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<chrono::NaiveDate>, D::Error> {
    let text = String::deserialize(deserializer)?.replace(['/', '.'], "-");
    let starts_with_year = text.find('-') == Some(4);
    match text.parse() {
        Ok(day) if starts_with_year => Ok(Some(day)),
        _ => Err(serde::de::Error::custom(
            "expected a date such as 2027-06-01",
        )),
    }
}
