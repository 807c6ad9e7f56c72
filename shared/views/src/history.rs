//! The trends over the scheduled runs, with today as the last point.

use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::history::todays_run;
use lean_report::Trend;
use lean_snapshot::{Need, Run};
use lean_text::{disk_size, exact, rounded, size, t};

pub const VIEW: View = View::new("history", draw).needs(&[
    Need::History,
    Need::Measurement,
    Need::Disk,
    Need::Spend,
    Need::Journal,
]);

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let past = &input.snapshot.history.get()?.runs;
    if past.is_empty() {
        return Ok(());
    }
    // Today's problems are not known until the policy's exceptions are applied, so their trend ends
    // before it.
    let today = todays_run(input.snapshot, 0, 0);
    let until_today = [past.as_slice(), std::slice::from_ref(&today)].concat();
    let mut trends = Vec::new();
    trends.push(trend(t!("trend-tokens"), rounded, &until_today, |run| {
        Some(run.spending.as_ref()?.whole.tokens)
    }));
    for platform in today.totals.keys() {
        trends.push(trend(
            t!("trend-request", platform),
            size,
            &until_today,
            |run| run.totals.get(platform).copied(),
        ));
    }
    trends.push(trend(t!("trend-disk"), disk_size, &until_today, |run| {
        run.disk.filter(|bytes| *bytes > 0)
    }));
    trends.push(trend(t!("trend-problems"), exact, past, |run| {
        Some(run.problems + run.gaps)
    }));
    // The runs of one day show no trend.
    trends.retain(|trend| match trend.points.as_slice() {
        [(first, _), .., (last, _)] => (*last - *first).num_days() > 0,
        _ => false,
    });
    overview.trends.extend(trends);
    overview.sections.history = Some(past.clone());
    Ok(())
}

fn trend(
    title: String,
    spell: fn(u64) -> String,
    runs: &[Run],
    value: impl Fn(&Run) -> Option<u64>,
) -> Trend {
    let mut points = Vec::new();
    for run in runs {
        if let Some(value) = value(run) {
            points.push((run.time, value));
        }
    }
    Trend {
        title,
        points,
        spell,
    }
}
