//! `schedule/broken`: the checkup itself does not run, or is not heard.

use crate::check::{Check, Verdict};
use anyhow::Result;
use chrono::TimeDelta;
use lean_analysis::{Input, Tool};
use lean_report::{Finding, Offer, Severity};
use lean_snapshot::{Need, Time, Timetable};
use lean_text::{path as shown, t};

pub(crate) const RULE: &str = "schedule/broken";
pub const CHECK: Check = Check::new("schedule", &[RULE], judge).needs(&[Need::Timetable]);

/// Other jobs can hold it up, and the clocks can change.
const GRACE: TimeDelta = TimeDelta::hours(2);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let message = match input.snapshot.timetable.get()? {
        Some(timetable) => first_problem(timetable, input.snapshot.now),
        None => Some(t!("not-scheduled")),
    };
    if let Some(message) = message {
        let install = input.command(Tool::WeeklyCheckup, &["install"]);
        verdict.add(
            Finding::new(RULE, Severity::Warning, "schedule", message).fix(Offer::to_type(install)),
        );
    }
    Ok(())
}

fn first_problem(timetable: &Timetable, now: Time) -> Option<String> {
    let name = Tool::WeeklyCheckup.name();
    if !timetable.is_active {
        return Some(t!("job-gone"));
    }
    if let Some(path) = &timetable.missing_file {
        return Some(t!("no-such-file", path = shown(path)));
    }
    if let Some(due) = &timetable.due
        && now - due.time >= GRACE
    {
        return Some(t!("job-overdue", name, time = &due.spelled));
    }
    let error = timetable.delivery_error.as_ref()?;
    Some(t!(
        "labelled",
        label = t!("job-undelivered", name),
        text = error
    ))
}
