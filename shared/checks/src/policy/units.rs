//! Quantities as people type them.

use serde::Deserialize;
use serde_json::Value;

macro_rules! quantity {
    ($(#[$about:meta])* $name:ident($kind:ty), $parse:expr) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(extend("type" = ["string", "number"])))]
        #[serde(try_from = "Value")]
        pub struct $name(pub $kind);

        impl TryFrom<Value> for $name {
            type Error = String;

            fn try_from(value: Value) -> Result<Self, String> {
                $parse(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)).map(Self)
            }
        }
    };
}

quantity! {
    /// `120 KB`, `20 MiB`, or a number of bytes.
    Size(u64), lean_text::parse_size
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
    let number = text
        .trim()
        .trim_end_matches(['%', '％'])
        .trim()
        .parse::<f64>()
        .ok();
    // A bare 0.15 could mean 15% or 0.15%.
    let is_clear =
        |number: &f64| *number >= 0.0 && (text.contains(['%', '％']) || number.fract() == 0.0);
    number
        .filter(is_clear)
        .ok_or_else(|| "expected a percentage such as 15%".to_owned())
}

impl Days {
    pub fn span(self) -> chrono::TimeDelta {
        chrono::TimeDelta::seconds((self.0 * 86_400.0) as i64)
    }
}

impl Percent {
    /// How many bytes `now` lies above what is allowed, if any.
    pub fn overshoot(self, before: u64, now: u64) -> Option<u64> {
        now.checked_sub((before as f64 * (100.0 + self.0) / 100.0) as u64)
            .filter(|over| *over > 0)
    }
}

/// The year comes first, since 01/02/2027 has two meanings.
pub(super) fn day<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<chrono::NaiveDate>, D::Error> {
    let text = String::deserialize(deserializer)?.replace(['/', '.'], "-");
    let day = text.parse().ok().filter(|_| text.find('-') == Some(4));
    day.map(Some)
        .ok_or_else(|| serde::de::Error::custom("expected a date such as 2027-06-01"))
}
