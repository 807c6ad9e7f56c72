//! What only one command looks at.

use crate::{Facts, Time};
use std::path::PathBuf;

/// Two first requests of one agent, for `prompt-size --cache-check`.
#[derive(Clone, Debug, Default)]
pub struct RequestPair {
    pub first: Facts,
    pub second: Facts,
    /// Both were made just now, so the present time in them is a clock.
    pub are_fresh: bool,
}

/// The checkup's own schedule, for `weekly-checkup status`.
#[derive(Clone, Debug, Default)]
pub struct Timetable {
    /// The scheduler still has the job.
    pub is_active: bool,
    /// The script or the program that it runs, if that is gone.
    pub missing_file: Option<PathBuf>,
    /// The first run after the last one that took place.
    pub due: Option<Due>,
    pub delivery_error: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Due {
    pub time: Time,
    /// In the scheduler's time zone.
    pub spelled: String,
}
