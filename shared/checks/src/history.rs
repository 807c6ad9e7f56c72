//! history.json: the scheduled runs, and the lowest point since the baseline.

use crate::disk::Parts;
use crate::prompt::{Saving, comparable};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::{Time, files};
use lean_prompt::Figures;
use lean_report::{Report, Trend};
use lean_text::{disk_size, exact, size, t};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

pub const CHECK: Check = Check {
    family: "history",
    rules: &[],
    run: draw,
};
pub const FILE: &str = "history.json";
const FORMAT: u32 = 1;
/// Five years of weeks.
const MOST_RUNS: usize = 260;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct History {
    format: u32,
    pub runs: Vec<Run>,
    lowest: Option<Lowest>,
    /// The baseline's heavy parts, and the least that each has weighed since.
    #[serde(default)]
    lowest_disk: Option<[Parts; 2]>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Run {
    pub time: Time,
    pub problems: u64,
    pub gaps: u64,
    /// Bytes per request, by platform.
    pub totals: BTreeMap<String, u64>,
    /// The bytes of the home's heavy parts.
    pub disk: Option<u64>,
}

/// The baseline's figures, less every saving that a scheduled run has seen since.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Lowest {
    baseline_taken: Time,
    figures: Figures,
}

impl Run {
    pub fn of(snapshot: &Snapshot, report: &Report) -> Self {
        let platforms = snapshot
            .measured()
            .into_iter()
            .flat_map(|found| &found.figures.platforms);
        let mut consolidated = Report {
            findings: report.findings.clone(),
            ..Report::default()
        };
        consolidated.consolidate();
        Self {
            time: snapshot.now,
            problems: consolidated.items().len() as u64,
            gaps: report.gaps.len() as u64,
            totals: platforms
                .map(|(platform, cost)| (platform.clone(), cost.total))
                .collect(),
            disk: snapshot
                .disk()
                .ok()
                .map(|parts| parts.values().map(|weight| weight.bytes).sum()),
        }
    }
}

impl History {
    pub fn read(state_dir: &Path) -> Result<Self> {
        Ok(Self {
            format: FORMAT,
            ..files::versioned(&state_dir.join(FILE), FORMAT)?.unwrap_or_default()
        })
    }

    pub fn add(&mut self, snapshot: &Snapshot, run: Run) {
        self.runs.push(run);
        self.runs.drain(..self.runs.len().saturating_sub(MOST_RUNS));
        if let (Ok(today), Some(baseline)) = (
            snapshot.disk(),
            snapshot
                .baseline()
                .ok()
                .and_then(|baseline| baseline.disk.as_ref()),
        ) {
            let mut lowest = self.lowest_disk(baseline).unwrap_or(baseline).clone();
            for (name, weight) in &mut lowest {
                let now = today.get(name).copied().unwrap_or_default();
                (weight.bytes, weight.files) =
                    (weight.bytes.min(now.bytes), weight.files.min(now.files));
            }
            self.lowest_disk = Some([baseline.clone(), lowest]);
        }
        let today = snapshot.measured().map(|found| &found.figures);
        let Some((today, baseline)) =
            today.and_then(|today| Some((today, comparable(snapshot, today)?)))
        else {
            return;
        };
        let mut figures = self
            .lowest(baseline.taken)
            .unwrap_or(&baseline.figures)
            .clone();
        figures
            .tools
            .values_mut()
            .for_each(|tool| tool.description.clear());
        let servers = snapshot
            .settings()
            .map(|settings| settings.enabled_servers())
            .unwrap_or_default();
        Saving::new(&figures, today).lower(&mut figures, &servers);
        self.lowest = Some(Lowest {
            baseline_taken: baseline.taken,
            figures,
        });
    }

    pub(crate) fn lowest_disk(&self, baseline: &Parts) -> Option<&Parts> {
        self.lowest_disk
            .as_ref()
            .filter(|[of, _]| of == baseline)
            .map(|[_, lowest]| lowest)
    }

    /// A new baseline starts anew.
    pub(crate) fn lowest(&self, baseline_taken: Time) -> Option<&Figures> {
        self.lowest
            .as_ref()
            .filter(|lowest| lowest.baseline_taken == baseline_taken)
            .map(|lowest| &lowest.figures)
    }
}

/// Runs after the other checks, so that today is the last point.
fn draw(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let runs = &snapshot.history()?.runs;
    if !snapshot.thorough || runs.is_empty() {
        return Ok(());
    }
    let today = Run::of(snapshot, report);
    let trend = |title, spell, value: &dyn Fn(&Run) -> Option<u64>| {
        let points: Vec<_> = runs
            .iter()
            .chain([&today])
            .filter_map(|run| Some((run.time, value(run)?)))
            .collect();
        (points.len() > 1).then_some(Trend {
            title,
            points,
            spell,
        })
    };
    report
        .trends
        .extend(today.totals.keys().filter_map(|platform| {
            trend(platform.clone(), size, &|run| {
                run.totals.get(platform).copied()
            })
        }));
    report
        .trends
        .extend(trend(t!("trend-disk"), disk_size, &|run| {
            run.disk.filter(|bytes| *bytes > 0)
        }));
    report.attach("history", runs);
    // Today's count is not final until the policy's exceptions are applied.
    report
        .trends
        .extend(trend(t!("trend-problems"), exact, &|run| {
            (!std::ptr::eq(run, &today)).then_some(run.problems + run.gaps)
        }));
    Ok(())
}
