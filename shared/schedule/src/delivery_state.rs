//! told.json: what each channel has been told, so that a problem is told once.

use anyhow::Result;
use chrono::TimeDelta;
use lean_home::{Time, files};
use lean_report::{Finding, Report, Severity, is_clearly_worse};
use lean_store::Store;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::time::SystemTime;

const FILE: &str = "told.json";
const FORMAT: u32 = 1;
/// Four weekly runs, less the hour by which the clocks change.
const REMINDER: TimeDelta = TimeDelta::hours(28 * 24 - 2);

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct DeliveryState {
    format: u32,
    pub channels: BTreeMap<String, ChannelState>,
    /// What stdout knew before the last run spoke. Only the next run can see whether Hermes
    /// delivered that.
    pub before_last: Option<ChannelState>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct ChannelState {
    /// Each one's weight when it was told, by profile, rule and subject.
    findings: BTreeMap<String, Option<u64>>,
    /// When all that was open was last told in full.
    in_full: Option<Time>,
}

impl DeliveryState {
    pub fn read(store: &Store) -> Result<Self> {
        let stored = files::versioned(&store.dir.join(FILE), FORMAT)?;
        Ok(Self {
            format: FORMAT,
            ..stored.unwrap_or_default()
        })
    }

    /// When a scheduled run last came to its end.
    pub fn last_saved(store: &Store) -> Option<SystemTime> {
        store
            .dir
            .join(FILE)
            .metadata()
            .and_then(|file| file.modified())
            .ok()
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.save(FILE, files::pretty_json(self)?.as_bytes())
    }
}

impl ChannelState {
    /// Marks the warnings that are neither new, nor half as bad again, nor due for the monthly
    /// reminder.
    pub fn mark(&self, report: &mut Report, now: Time) {
        let is_recent = self
            .in_full
            .is_some_and(|time| (TimeDelta::zero()..REMINDER).contains(&(now - time)));
        for finding in &mut report.findings {
            finding.is_told =
                is_recent && finding.severity == Severity::Warning && self.knows(finding);
        }
    }

    fn knows(&self, finding: &Finding) -> bool {
        let told = self.findings.get(&finding.identity());
        told.is_some_and(|weight| !is_clearly_worse(*weight, finding.weight))
    }

    /// What has gone is forgotten, so that its return is news. Behind a gap, it may only be out of
    /// sight.
    pub fn update(&mut self, report: &Report, named: &[&Finding], now: Time) {
        if report.gaps.is_empty() {
            let open: HashSet<_> = report.problems().map(Finding::identity).collect();
            self.findings.retain(|known, _| open.contains(known));
        }
        for finding in named {
            self.findings.insert(finding.identity(), finding.weight);
        }
        if !named.is_empty() && report.problems().all(|finding| !finding.is_told) {
            self.in_full = Some(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(severity: Severity, weight: u64) -> Report {
        let mut report = Report::default();
        report.add(Finding::new("logs/size", severity, "a.log", String::new()).weight(weight));
        report
    }

    fn told_of(report: &Report) -> ChannelState {
        let mut state = ChannelState::default();
        state.update(report, &[&report.findings[0]], Time::UNIX_EPOCH);
        state
    }

    fn is_news(state: &ChannelState, mut report: Report, days_later: i64) -> bool {
        state.mark(&mut report, Time::UNIX_EPOCH + TimeDelta::days(days_later));
        !report.findings[0].is_told
    }

    #[test]
    fn a_warning_is_news_again_when_half_as_bad_again_or_four_weeks_old() {
        let state = told_of(&report(Severity::Warning, 100));
        assert!(!is_news(&state, report(Severity::Warning, 149), 21));
        assert!(is_news(&state, report(Severity::Warning, 150), 7));
        assert!(is_news(&state, report(Severity::Warning, 100), 28));
    }

    #[test]
    fn an_error_is_always_news() {
        assert!(is_news(
            &told_of(&report(Severity::Error, 1)),
            report(Severity::Error, 1),
            7
        ));
    }

    #[test]
    fn a_return_is_news_unless_a_gap_hid_the_problem() {
        let mut state = told_of(&report(Severity::Warning, 1));
        let mut with_gap = Report::default();
        with_gap.gap("logs", "unreadable");
        state.update(&with_gap, &[], Time::UNIX_EPOCH);
        assert!(!is_news(&state, report(Severity::Warning, 1), 7));
        state.update(&Report::default(), &[], Time::UNIX_EPOCH);
        assert!(is_news(&state, report(Severity::Warning, 1), 7));
    }
}
