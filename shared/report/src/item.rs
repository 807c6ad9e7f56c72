//! The report as its reader counts it: findings that are alike make one item.

use crate::finding::in_profile;
use crate::{Finding, Remedy, Report, Severity};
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
    fn of(findings: Vec<&'a Finding>) -> Self {
        let first = findings[0];
        let (headline, details, remedies) = match &first.batch {
            Some(batch) if findings.len() > 1 => {
                let entries: Vec<_> = findings
                    .iter()
                    .flat_map(|other| &other.batch)
                    .map(|batch| batch.entry.as_str())
                    .take(MOST_ENTRIES)
                    .collect();
                let shown = entries.join(", ");
                let entries = if findings.len() > MOST_ENTRIES {
                    t!("and-more", shown, count = findings.len() - MOST_ENTRIES)
                } else {
                    shown
                };
                (
                    in_profile(&first.profile, &batch.headline),
                    vec![entries],
                    batch.remedies.clone(),
                )
            }
            _ => (
                first.headline(),
                first.details.clone(),
                first.remedies.clone(),
            ),
        };
        Self {
            severity: Some(first.severity),
            headline,
            details,
            remedies,
            findings,
        }
    }

    pub fn is_told(&self) -> bool {
        self.severity.is_some() && self.findings.iter().all(|finding| finding.is_told)
    }

    pub(crate) fn text(&self, marker: &str) -> String {
        let body = self
            .details
            .iter()
            .cloned()
            .chain(self.remedies.iter().map(Remedy::line));
        body.fold(format!("{marker} {}", self.headline), |item, line| {
            format!("{item}\n   {line}")
        })
    }
}

impl Report {
    fn items_of(&self, severity: Severity) -> Vec<Item<'_>> {
        let (mut groups, mut batches) = (Vec::<Vec<_>>::new(), HashMap::new());
        for finding in self
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
        {
            let place = finding.batch.as_ref().map(|_| {
                *batches
                    .entry((finding.rule, &finding.profile))
                    .or_insert(groups.len())
            });
            match place.and_then(|place| groups.get_mut(place)) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        groups.into_iter().map(Item::of).collect()
    }

    /// The numbered problems: a failed action, errors, gaps, warnings, and then what was told before.
    pub fn items(&self) -> Vec<Item<'_>> {
        let gap = |gap: &crate::Gap| Item {
            severity: None,
            headline: gap.headline(),
            details: vec![gap.cause.clone()],
            remedies: Vec::new(),
            findings: Vec::new(),
        };
        let gaps = |is_action| {
            self.gaps
                .iter()
                .filter(|gap| gap.is_of_an_action() == is_action)
                .map(gap)
                .collect()
        };
        let mut items = [
            gaps(true),
            self.items_of(Severity::Error),
            gaps(false),
            self.items_of(Severity::Warning),
        ]
        .concat();
        items.sort_by_key(Item::is_told);
        items
    }

    /// The notes, and the findings that were folded into another.
    pub fn notes(&self) -> Vec<Item<'_>> {
        let related = self
            .findings
            .iter()
            .flat_map(|finding| &finding.related)
            .map(|finding| Item::of(vec![finding]));
        self.items_of(Severity::Note)
            .into_iter()
            .chain(related)
            .collect()
    }

    pub fn title(&self) -> String {
        match self.items().len() {
            0 => t!("title-clean"),
            count => t!("title-problems", count),
        }
    }
}
