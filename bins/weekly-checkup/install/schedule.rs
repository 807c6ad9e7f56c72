//! Five cron fields, as all three schedulers understand them.

use chrono::{Local, TimeZone};
use croner::Cron;

use lean_home::Time;
use std::fmt::{self, Display};

#[derive(Clone, serde::Deserialize, serde::Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Schedule(Box<Cron>, String);

impl std::str::FromStr for Schedule {
    type Err = String;

    /// Hermes takes numbers only, so the names of days and months become those.
    fn from_str(text: &str) -> Result<Self, String> {
        let days = "sun mon tue wed thu fri sat".split(' ').zip(0..);
        let names = days.chain(
            "jan feb mar apr may jun jul aug sep oct nov dec"
                .split(' ')
                .zip(1..),
        );
        let numeric = names.fold(text.to_lowercase(), |text, (name, number)| {
            text.replace(name, &number.to_string())
        });
        let fields: Vec<_> = numeric.split_whitespace().collect();
        if fields.len() != 5
            || numeric.contains(|c: char| {
                !c.is_ascii_digit() && !c.is_whitespace() && !"*,-/".contains(c)
            })
        {
            return Err("expected five cron fields, such as \"0 9 * * 0\"".to_owned());
        }
        let schedule = Self(
            Box::new(
                fields
                    .join(" ")
                    .parse::<Cron>()
                    .map_err(|error| error.to_string())?,
            ),
            fields.join(" "),
        );
        if schedule
            .after(Time::UNIX_EPOCH, Some(chrono_tz::UTC))
            .is_empty()
        {
            Err("there is no such day".to_owned())
        } else {
            Ok(schedule)
        }
    }
}

impl TryFrom<String> for Schedule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> Self {
        schedule.1
    }
}

impl Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fmt(f)
    }
}

impl Schedule {
    /// The next three runs, each also spelled in the zone.
    pub fn after(&self, time: Time, zone: Option<chrono_tz::Tz>) -> Vec<(Time, String)> {
        match zone {
            Some(zone) => self.runs(time.with_timezone(&zone), &format!(" {zone}")),
            None => self.runs(time.with_timezone(&Local), ""),
        }
    }

    fn runs<Zone: TimeZone<Offset: Display>>(
        &self,
        time: chrono::DateTime<Zone>,
        zone: &str,
    ) -> Vec<(Time, String)> {
        self.0
            .iter_after(time)
            .take(3)
            .map(|run| {
                (
                    run.to_utc(),
                    format!("{}{zone}", run.format("%Y-%m-%d %H:%M")),
                )
            })
            .collect()
    }

    /// For systemd's `OnCalendar`. Where both day fields are set, cron takes either and systemd both, so there are two.
    pub fn calendars(&self) -> Vec<String> {
        let fields: Vec<_> = self.1.split(' ').collect();
        // Each field is tried alone, on a month that has 31 days and starts on a Sunday.
        let values = |field: usize, all: std::ops::RangeInclusive<u32>| {
            let alone: Vec<_> = (0..5)
                .map(|other| if other == field { fields[field] } else { "*" })
                .collect();
            let matches = |value: &u32| {
                let mut parts = [0, 0, 1, 1];
                parts[[0, 1, 2, 3, 2][field]] = value + u32::from(field == 4);
                let time = chrono::Utc
                    .with_ymd_and_hms(2023, parts[3], parts[2], parts[1], parts[0], 0)
                    .single();
                time.zip(alone.join(" ").parse::<Cron>().ok())
                    .is_some_and(|(time, cron)| cron.is_time_matching(&time).unwrap_or(false))
            };
            let spell = |value: u32| {
                if field == 4 {
                    ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][value as usize].to_owned()
                } else {
                    format!("{value:02}")
                }
            };
            if fields[field] == "*" {
                "*".to_owned()
            } else {
                all.filter(matches).map(spell).collect::<Vec<_>>().join(",")
            }
        };
        let (days, months, weekdays) = (values(2, 1..=31), values(3, 1..=12), values(4, 0..=6));
        let time = format!("{}:{}:00", values(1, 0..=23), values(0, 0..=59));
        let (by_day, by_weekday) = (
            format!("*-{months}-{days} {time}"),
            format!("{weekdays} *-{months}-* {time}"),
        );
        match (days.as_str(), weekdays.as_str()) {
            (_, "*") => vec![by_day],
            ("*", _) => vec![by_weekday],
            _ => vec![by_day, by_weekday],
        }
    }
}
