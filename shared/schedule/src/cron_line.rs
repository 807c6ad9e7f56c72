//! Five cron fields, as all three schedulers understand them.

use chrono::{DateTime, Local, TimeZone, Utc};
use chrono_tz::Tz;
use croner::Cron;
use lean_home::Time;
use lean_snapshot::Due;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const RUNS_SHOWN: usize = 3;

#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct CronLine {
    cron: Box<Cron>,
    /// Numbers only, with one space between the fields.
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
}

impl Field {
    const IN_ORDER: [Self; 5] = [
        Self::Minute,
        Self::Hour,
        Self::Day,
        Self::Month,
        Self::Weekday,
    ];

    fn values(self) -> RangeInclusive<u32> {
        match self {
            Self::Minute => 0..=59,
            Self::Hour => 0..=23,
            Self::Day => 1..=31,
            Self::Month => 1..=12,
            Self::Weekday => 0..=6,
        }
    }

    /// A time at which this field has the value. January 2023 has 31 days, and starts on a Sunday.
    fn example(self, value: u32) -> Time {
        let time = match self {
            Self::Minute => Utc.with_ymd_and_hms(2023, 1, 1, 0, value, 0),
            Self::Hour => Utc.with_ymd_and_hms(2023, 1, 1, value, 0, 0),
            Self::Day => Utc.with_ymd_and_hms(2023, 1, value, 0, 0, 0),
            Self::Month => Utc.with_ymd_and_hms(2023, value, 1, 0, 0, 0),
            Self::Weekday => Utc.with_ymd_and_hms(2023, 1, 1 + value, 0, 0, 0),
        };
        time.single().expect("the value is one of the field's")
    }

    fn spell_for_systemd(self, value: u32) -> String {
        if self == Self::Weekday {
            WEEKDAYS[value as usize].to_owned()
        } else {
            format!("{value:02}")
        }
    }
}

impl std::str::FromStr for CronLine {
    type Err = String;

    /// Hermes takes numbers only, so the names of days and months become those.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut numeric = text.to_lowercase();
        for (name, number) in WEEKDAYS
            .into_iter()
            .zip(0..)
            .chain(MONTHS.into_iter().zip(1..))
        {
            numeric = numeric.replace(&name.to_lowercase(), &number.to_string());
        }
        let mut fields: Vec<_> = numeric.split_whitespace().collect();
        let is_plain = fields
            .concat()
            .chars()
            .all(|c| c.is_ascii_digit() || "*,-/".contains(c));
        if fields.len() != Field::IN_ORDER.len() || !is_plain {
            return Err("expected five cron fields, such as \"0 9 * * 0\"".to_owned());
        }
        let weekdays = Vec::from_iter(
            fields
                .pop()
                .expect("there are five")
                .split(',')
                .map(within_one_week),
        )
        .join(",");
        let text = format!("{} {weekdays}", fields.join(" "));
        let cron = text.parse::<Cron>().map_err(|error| error.to_string())?;
        let line = Self {
            cron: Box::new(cron),
            text,
        };
        if line
            .runs_after(Time::UNIX_EPOCH, Some(chrono_tz::UTC))
            .is_empty()
        {
            return Err("there is no such day".to_owned());
        }
        Ok(line)
    }
}

/// Spells out a range of weekdays that reaches or passes Sunday, such as `6-7` or `5-1`. Given a 7,
/// BusyBox's crond runs the job every day. Any other text is left for the parser to judge.
fn within_one_week(part: &str) -> String {
    const WEEK: usize = WEEKDAYS.len();
    let (range, step) = part.split_once('/').unwrap_or((part, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let (Ok(first @ 0..=WEEK), Ok(last @ 0..=WEEK), Ok(step @ 1..)) = (
        first.parse::<usize>(),
        last.parse::<usize>(),
        step.parse::<usize>(),
    ) else {
        return part.to_owned();
    };
    let last = if last < first { last + WEEK } else { last };
    if last < WEEK {
        return part.to_owned();
    }
    let days = BTreeSet::from_iter((first..=last).step_by(step).map(|day| day % WEEK));
    Vec::from_iter(days.iter().map(usize::to_string)).join(",")
}

impl Default for CronLine {
    /// Sunday morning.
    fn default() -> Self {
        "0 9 * * 0".parse().expect("a valid line")
    }
}

impl TryFrom<String> for CronLine {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<CronLine> for String {
    fn from(line: CronLine) -> Self {
        line.text
    }
}

impl Display for CronLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl CronLine {
    /// The next few runs. With no zone, in the machine's.
    pub fn runs_after(&self, time: Time, zone: Option<Tz>) -> Vec<Due> {
        match zone {
            Some(zone) => self.runs(time.with_timezone(&zone), &format!(" {zone}")),
            None => self.runs(time.with_timezone(&Local), ""),
        }
    }

    fn runs<Zone: TimeZone<Offset: Display>>(
        &self,
        time: DateTime<Zone>,
        suffix: &str,
    ) -> Vec<Due> {
        let mut runs = Vec::new();
        for run in self.cron.iter_after(time).take(RUNS_SHOWN) {
            runs.push(Due {
                time: run.to_utc(),
                spelled: format!("{}{suffix}", run.format("%Y-%m-%d %H:%M")),
            });
        }
        runs
    }

    /// For systemd's `OnCalendar`. Where both day fields are set, cron takes either and systemd
    /// both, so there are two.
    pub fn calendars(&self) -> Vec<String> {
        let time = format!(
            "{}:{}:00",
            self.listed(Field::Hour),
            self.listed(Field::Minute)
        );
        let days = self.listed(Field::Day);
        let months = self.listed(Field::Month);
        let weekdays = self.listed(Field::Weekday);
        let by_day = format!("*-{months}-{days} {time}");
        let by_weekday = format!("{weekdays} *-{months}-* {time}");
        if weekdays == "*" {
            vec![by_day]
        } else if days == "*" {
            vec![by_weekday]
        } else {
            vec![by_day, by_weekday]
        }
    }

    /// `*`, or each value that the field matches when it is tried alone.
    fn listed(&self, field: Field) -> String {
        let mut alone = Vec::new();
        for (other, text) in Field::IN_ORDER.into_iter().zip(self.text.split(' ')) {
            alone.push(if other == field { text } else { "*" });
        }
        if alone.iter().all(|text| *text == "*") {
            return "*".to_owned();
        }
        let cron: Cron = alone
            .join(" ")
            .parse()
            .expect("a field of a valid line is valid");
        let mut values = Vec::new();
        for value in field.values() {
            if matches!(cron.is_time_matching(&field.example(value)), Ok(true)) {
                values.push(field.spell_for_systemd(value));
            }
        }
        values.join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::CronLine;

    fn calendars(line: &str) -> Vec<String> {
        line.parse::<CronLine>().unwrap().calendars()
    }

    #[test]
    fn names_become_numbers() {
        assert_eq!(
            "0  9 * Jan MON-fri"
                .parse::<CronLine>()
                .unwrap()
                .to_string(),
            "0 9 * 1 1-5"
        );
    }

    #[test]
    fn sunday_is_always_zero_and_a_range_may_pass_it() {
        for (typed, stored) in [
            ("7", "0"),
            ("sat-sun", "0,6"),
            ("mon-sun", "0,1,2,3,4,5,6"),
            ("fri-mon,3", "0,1,5,6,3"),
            ("1-7/3", "0,1,4"),
            ("*/2", "*/2"),
        ] {
            let line: CronLine = format!("7 7 * * {typed}").parse().unwrap();
            assert_eq!(line.to_string(), format!("7 7 * * {stored}"));
        }
    }

    #[test]
    fn a_line_that_never_runs_or_has_six_fields_is_refused() {
        for line in ["0 9 31 2 *", "0 0 9 * * 0", "@weekly", "0 9 * * 8"] {
            assert!(line.parse::<CronLine>().is_err(), "{line}");
        }
    }

    #[test]
    fn systemd_gets_two_calendars_where_cron_takes_either_day() {
        assert_eq!(calendars("0 9 * * 7"), ["Sun *-*-* 09:00:00"]);
        assert_eq!(calendars("*/30 6 1 */6 *"), ["*-01,07-01 06:00,30:00"]);
        assert_eq!(
            calendars("5 4 15 * 1-2"),
            ["*-*-15 04:05:00", "Mon,Tue *-*-* 04:05:00"]
        );
    }
}
