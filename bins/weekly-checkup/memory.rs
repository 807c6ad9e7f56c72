//! told.json: what each channel has been told, so that a problem is told once.

use anyhow::Result;
use chrono::TimeDelta;
use lean_home::{Time, files};
use lean_report::{Finding, Report, Severity};
use lean_store::Store;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

const FILE: &str = "told.json";
const FORMAT: u32 = 1;
/// Four weekly runs, less the hour by which the clocks change.
const REMINDER: TimeDelta = TimeDelta::hours(28 * 24 - 2);

#[derive(Default, Deserialize, Serialize)]
pub struct Memory {
    format: u32,
    pub channels: BTreeMap<String, Told>,
    /// What stdout knew before the last run spoke. Only the next run can see whether Hermes delivered that.
    pub before_last: Option<Told>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Told {
    /// Each one's weight when it was told, by profile, rule and subject.
    findings: BTreeMap<String, Option<u64>>,
    /// When all that was open was last told in full.
    in_full: Option<Time>,
}

fn identity(finding: &Finding) -> String {
    format!(
        "{} {} {}",
        finding.profile.as_deref().unwrap_or("-"),
        finding.rule,
        finding.subject
    )
}

impl Memory {
    pub fn read(store: &Store) -> Result<Self> {
        Ok(Self {
            format: FORMAT,
            ..files::versioned(&store.dir.join(FILE), FORMAT)?.unwrap_or_default()
        })
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.save(FILE, files::pretty_json(self)?.as_bytes())
    }
}

impl Told {
    /// Marks the warnings that are neither new, nor half as bad again, nor due for the monthly reminder.
    pub fn mark(&self, report: &mut Report, now: Time) {
        let is_recent = self
            .in_full
            .is_some_and(|time| (TimeDelta::zero()..REMINDER).contains(&(now - time)));
        for finding in &mut report.findings {
            let is_worse = |told: &Option<u64>| {
                told.zip(finding.weight)
                    .is_some_and(|(then, now)| now > then && now * 2 >= then * 3)
            };
            finding.is_told = is_recent
                && finding.severity == Severity::Warning
                && self
                    .findings
                    .get(&identity(finding))
                    .is_some_and(|told| !is_worse(told));
        }
    }

    /// What has gone is forgotten, so that its return is news. Behind a gap, it may only be out of sight.
    pub fn update(&mut self, report: &Report, named: &[&Finding], now: Time) {
        let open: HashSet<_> = report.problems().map(identity).collect();
        self.findings
            .retain(|known, _| open.contains(known) || !report.gaps.is_empty());
        self.findings.extend(
            named
                .iter()
                .map(|finding| (identity(finding), finding.weight)),
        );
        if !named.is_empty() && report.problems().all(|finding| !finding.is_told) {
            self.in_full = Some(now);
        }
    }
}
