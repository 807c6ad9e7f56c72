//! Reads an agent's home the way Hermes reads it. Never writes.

pub mod cron;
pub mod database;
pub mod dialect;
pub mod dotenv;
pub mod files;
pub mod gateway;
pub mod install;
pub mod integrity;
mod locate;
pub mod memory;
pub mod owner;
pub mod platform_use;
pub mod platforms;
pub mod secrets;
pub mod server;
pub mod sessions;
pub mod settings;
pub mod skills;
pub mod sparse;
pub mod spelling;
pub mod spend;
pub mod toolsets;
pub mod usage;

pub use locate::Home;
pub use settings::Settings;

pub type Names = std::collections::BTreeSet<String>;
pub type Time = chrono::DateTime<chrono::Utc>;

/// Hermes stores most times as fractional Unix seconds.
pub fn from_seconds(seconds: f64) -> Time {
    Time::from_timestamp_millis((seconds * 1000.0) as i64).unwrap_or_default()
}

/// An ISO 8601 time. One without an offset is local, as Python takes it.
pub fn parse_time(text: &str) -> Option<Time> {
    let local = || {
        text.parse::<chrono::NaiveDateTime>()
            .ok()?
            .and_local_timezone(chrono::Local)
            .earliest()
    };
    text.parse().ok().or_else(|| Some(local()?.to_utc()))
}

pub fn local_day(time: Time) -> chrono::NaiveDate {
    time.with_timezone(&chrono::Local).date_naive()
}

/// For a person to read.
pub fn local_time(time: Time) -> String {
    time.with_timezone(&chrono::Local)
        .format("%Y-%m-%d %H:%M")
        .to_string()
}
