//! The report as its reader counts it: findings that are alike make one item.

use crate::finding::{all_details, in_profile};
use crate::ranking::ItemKey;
use crate::{Action, Finding, Gap, MonthlyCost, Offer, Remedy, Report, Severity};
use lean_text::{list, series, t};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Of a longer batch, the item names the first.
const MOST_ENTRIES: usize = 40;

/// One numbered problem, or one note.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    /// `None` for a gap.
    pub severity: Option<Severity>,
    pub headline: String,
    pub details: Vec<String>,
    pub background: Vec<String>,
    pub monthly: Option<MonthlyCost>,
    pub remedies: Vec<Remedy>,
    pub findings: Vec<&'a Finding>,
}

impl<'a> Item<'a> {
    /// The first finding, or its `batch`, speaks for them all.
    fn of_group(findings: Vec<&'a Finding>) -> Self {
        let first = findings[0];
        let mut item = Self {
            severity: Some(first.severity),
            headline: first.message.clone(),
            details: first.details.clone(),
            background: first.background.clone(),
            monthly: MonthlyCost::sum(findings.iter().filter_map(|one| one.monthly.as_ref())),
            remedies: first.remedies.clone(),
            findings: Vec::new(),
        };
        let profiles = BTreeSet::from_iter(findings.iter().filter_map(|one| one.profile.as_ref()));
        let is_one_subject = findings.iter().all(|one| one.subject == first.subject);
        if let Some(batch) = &first.batch
            && findings.len() > 1
            && !(is_one_subject && profiles.len() == findings.len())
        {
            item.headline = batch.headline.clone();
            item.details = Vec::from_iter(batch.cause.clone());
            item.details.push(batch_entries(&findings));
            item.background.clear();
            item.remedies = batch.remedies.clone();
        } else {
            item.details
                .extend(findings.iter().filter_map(|other| difference(first, other)));
        }

        if !profiles.is_empty() {
            item.headline = in_profile(&Some(list(&profiles)), &item.headline);
        }
        if let Some(profile) = &first.profile
            && profiles.len() > 1
        {
            item.remedies
                .push(Remedy::Advice(t!("same-in-profiles", profile)));
        }
        Self { findings, ..item }
    }

    fn of_gap(gap: &Gap) -> Self {
        Self {
            severity: None,
            headline: gap.headline(),
            details: vec![gap.cause.clone()],
            background: Vec::new(),
            monthly: None,
            remedies: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// The part of it that lies in one of several profiles.
    pub fn in_profile(&self, profile: Option<&str>) -> Option<Self> {
        let mut findings = self.findings.clone();
        findings.retain(|finding| finding.profile.as_deref() == profile);
        (!findings.is_empty()).then(|| Self::of_group(findings))
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Offer> {
        self.remedies.iter().filter_map(Remedy::as_fix)
    }

    /// What `fix N` does.
    pub fn fix_actions(&self) -> Vec<&Action> {
        self.fixes()
            .filter_map(|offer| offer.action.as_ref())
            .collect()
    }

    /// What `keep N` does.
    pub fn keep_actions(&self) -> Vec<&Action> {
        self.findings
            .iter()
            .filter_map(|finding| finding.keep_action())
            .collect()
    }

    /// Whether an earlier message has told all of it. A gap is always news.
    pub fn is_told(&self) -> bool {
        self.severity.is_some() && self.findings.iter().all(|finding| finding.is_told)
    }

    fn is_hint(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_hint)
    }

    /// With the background and the cost.
    pub(crate) fn all_details(&self) -> Vec<String> {
        all_details(&self.details, &self.background, self.monthly.as_ref())
    }

    /// As plain text, behind a `marker` such as `1.`.
    pub(crate) fn text(&self, marker: &str) -> String {
        let mut lines = vec![format!("{marker} {}", self.headline)];
        lines.extend(self.all_details());
        lines.extend(self.remedies.iter().map(Remedy::line));
        lines.join("\n   ")
    }
}

/// One line for a profile in which the same finding reads otherwise.
fn difference(first: &Finding, other: &Finding) -> Option<String> {
    let mut words = Vec::new();
    if other.message != first.message {
        words.push(other.message.as_str());
    }
    if other.details.first() != first.details.first() {
        words.extend(other.details.first().map(String::as_str));
    }
    (!words.is_empty()).then(|| in_profile(&other.profile, &words.join(": ")))
}

fn batch_entries(findings: &[&Finding]) -> String {
    let mut entries = Vec::new();
    let mut seen = HashSet::new();
    for batch in findings.iter().filter_map(|finding| finding.batch.as_ref()) {
        if seen.insert(&batch.entry) {
            entries.push(batch.entry.as_str());
        }
    }
    let beyond = entries.split_off(entries.len().min(MOST_ENTRIES));
    let shown = series(entries);
    if beyond.is_empty() {
        shown
    } else {
        t!("and-more", shown, count = beyond.len())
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
        items.retain(|item| !item.is_hint());
        items.sort_by_key(Item::is_told);
        items
    }

    pub fn hints(&self) -> Vec<Item<'_>> {
        let mut hints = self.items_of(Severity::Warning);
        hints.retain(Item::is_hint);
        hints
    }

    /// The notes, and the findings that were folded into another.
    pub fn notes(&self) -> Vec<Item<'_>> {
        let mut notes = self.items_of(Severity::Note);
        for finding in &self.findings {
            notes.extend(
                finding
                    .related
                    .iter()
                    .map(|folded| Item::of_group(vec![folded])),
            );
        }
        notes
    }

    pub fn title(&self) -> String {
        let is_of_a_home = self
            .origin
            .as_ref()
            .is_none_or(|origin| origin.home.is_some());
        let name = if is_of_a_home {
            t!("title-of-a-home")
        } else {
            t!("title-of-files")
        };
        match self.items().len() {
            0 => t!("title-clean", name),
            count => t!("title-problems", name, count),
        }
    }

    pub(crate) fn caveat(&self) -> Option<&String> {
        self.origin.as_ref()?.caveat.as_ref()
    }

    /// The preview of a change, and then what was done.
    pub(crate) fn change_lines(&self) -> Vec<&str> {
        let lines = self.diff.iter().chain(&self.actions);
        lines.map(String::as_str).collect()
    }

    /// Each item stands at the place of its first finding.
    fn items_of(&self, severity: Severity) -> Vec<Item<'_>> {
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        let mut places: HashMap<ItemKey, usize> = HashMap::new();
        for finding in &self.findings {
            if finding.severity != severity {
                continue;
            }
            let place = match ItemKey::of(finding) {
                Some(key) => *places.entry(key).or_insert(groups.len()),
                None => groups.len(),
            };
            match groups.get_mut(place) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        groups.into_iter().map(Item::of_group).collect()
    }
}
