//! The report as its reader counts it: findings that are alike make one item.

use crate::finding::in_profile;
use crate::ranking::BatchKey;
use crate::{Batch, Finding, Gap, MonthlyCost, Remedy, Report, Severity};
use lean_text::t;
use std::collections::HashMap;

/// Of a longer batch, the item names the first.
const MOST_ENTRIES: usize = 40;

/// One numbered problem, or one note.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    /// `None` for a gap.
    pub severity: Option<Severity>,
    pub headline: String,
    pub details: Vec<String>,
    pub remedies: Vec<Remedy>,
    pub findings: Vec<&'a Finding>,
}

impl<'a> Item<'a> {
    fn of_finding(finding: &'a Finding) -> Self {
        Self {
            severity: Some(finding.severity),
            headline: finding.headline(),
            details: finding.details_and_cost(),
            remedies: finding.remedies.clone(),
            findings: vec![finding],
        }
    }

    /// The first finding's `batch` speaks for them all.
    fn of_batch(batch: &Batch, findings: Vec<&'a Finding>) -> Self {
        let first = findings[0];
        let mut details = vec![batch_entries(&findings)];
        let costs = findings
            .iter()
            .filter_map(|finding| finding.monthly.as_ref());
        details.extend(MonthlyCost::sum(costs).map(|sum| sum.line()));
        Self {
            severity: Some(first.severity),
            headline: in_profile(&first.profile, &batch.headline),
            details,
            remedies: batch.remedies.clone(),
            findings,
        }
    }

    fn of_gap(gap: &Gap) -> Self {
        Self {
            severity: None,
            headline: gap.headline(),
            details: vec![gap.cause.clone()],
            remedies: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Whether an earlier message has told all of it. A gap is always news.
    pub fn is_told(&self) -> bool {
        self.severity.is_some() && self.findings.iter().all(|finding| finding.is_told)
    }

    /// As plain text, behind a `marker` such as `1.`.
    pub(crate) fn text(&self, marker: &str) -> String {
        let mut lines = vec![format!("{marker} {}", self.headline)];
        lines.extend_from_slice(&self.details);
        lines.extend(self.remedies.iter().map(Remedy::line));
        lines.join("\n   ")
    }
}

fn batch_entries(findings: &[&Finding]) -> String {
    let mut entries = Vec::new();
    for finding in findings.iter().take(MOST_ENTRIES) {
        if let Some(batch) = &finding.batch {
            entries.push(batch.entry.as_str());
        }
    }
    let shown = entries.join(", ");
    if findings.len() > MOST_ENTRIES {
        t!("and-more", shown, count = findings.len() - MOST_ENTRIES)
    } else {
        shown
    }
}

impl Report {
    /// The numbered problems: a failed action, errors, gaps, warnings, and then what was told
    /// before.
    pub fn items(&self) -> Vec<Item<'_>> {
        let mut failed_actions = Vec::new();
        let mut failed_checks = Vec::new();
        for gap in &self.gaps {
            if gap.is_of_an_action() {
                failed_actions.push(Item::of_gap(gap));
            } else {
                failed_checks.push(Item::of_gap(gap));
            }
        }
        let mut items = failed_actions;
        items.extend(self.items_of(Severity::Error));
        items.extend(failed_checks);
        items.extend(self.items_of(Severity::Warning));
        items.sort_by_key(Item::is_told);
        items
    }

    /// The notes, and the findings that were folded into another.
    pub fn notes(&self) -> Vec<Item<'_>> {
        let mut notes = self.items_of(Severity::Note);
        for finding in &self.findings {
            notes.extend(finding.related.iter().map(Item::of_finding));
        }
        notes
    }

    pub fn title(&self) -> String {
        match self.items().len() {
            0 => t!("title-clean"),
            count => t!("title-problems", count),
        }
    }

    /// The preview of a change, and then what was done.
    pub(crate) fn change_lines(&self) -> Vec<&str> {
        let lines = self.diff.iter().chain(&self.actions);
        lines.map(String::as_str).collect()
    }

    fn items_of(&self, severity: Severity) -> Vec<Item<'_>> {
        let mut items = Vec::new();
        for group in self.groups_of(severity) {
            let first = group[0];
            items.push(match &first.batch {
                Some(batch) if group.len() > 1 => Item::of_batch(batch, group),
                _ => Item::of_finding(first),
            });
        }
        items
    }

    /// Findings that can be batched are grouped by rule and profile, at the place of the first. No
    /// group is empty.
    fn groups_of(&self, severity: Severity) -> Vec<Vec<&Finding>> {
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        let mut index_of_batch: HashMap<_, usize> = HashMap::new();
        for finding in &self.findings {
            if finding.severity != severity {
                continue;
            }
            if let Some(key) = BatchKey::of(finding) {
                if let Some(index) = index_of_batch.get(&key) {
                    groups[*index].push(finding);
                    continue;
                }
                index_of_batch.insert(key, groups.len());
            }
            groups.push(vec![finding]);
        }
        groups
    }
}
