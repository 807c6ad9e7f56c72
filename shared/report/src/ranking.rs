//! Orders findings by what they cost.

use crate::cost::MonthlyCost;
use crate::finding::{Finding, Severity};
use std::collections::HashMap;

/// Within each severity, the costliest first, and then those with no cost in the order that they
/// have. A batch counts by its sum.
pub(crate) fn rank(findings: &mut Vec<Finding>) {
    let costs = Vec::from_iter(
        findings
            .iter()
            .filter_map(|finding| finding.monthly.as_ref()),
    );
    // Money compares only where all have it, in one currency.
    let in_money = costs
        .iter()
        .all(|cost| cost.money.is_some() && cost.currency == costs[0].currency);
    let size = |finding: &Finding| match &finding.monthly {
        Some(MonthlyCost {
            money: Some(money), ..
        }) if in_money => *money,
        Some(cost) => cost.tokens as f64,
        None => 0.0,
    };

    let mut batch_sizes = HashMap::<ItemKey, f64>::new();
    for finding in findings.iter() {
        if let Some(key) = ItemKey::of(finding) {
            *batch_sizes.entry(key).or_default() += size(finding);
        }
    }
    let mut sized = Vec::new();
    for finding in findings.drain(..) {
        let item_size = ItemKey::of(&finding).map_or(size(&finding), |key| batch_sizes[&key]);
        sized.push((item_size, finding));
    }
    sized.sort_by(|(one_size, one), (other_size, other)| {
        let by_severity = one.severity.cmp(&other.severity);
        by_severity.then(other_size.total_cmp(one_size))
    });
    findings.extend(sized.into_iter().map(|(_, finding)| finding));
}

/// The findings that share it are shown as one item.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ItemKey {
    severity: Severity,
    rule: &'static str,
    /// The subject, or a batch's cause.
    about: Option<String>,
    /// Without its figures, which differ between profiles.
    wording: String,
}

impl ItemKey {
    /// `None` for a finding that has no batch, and no other profile to be alike in.
    pub fn of(finding: &Finding) -> Option<Self> {
        let (about, words) = match &finding.batch {
            Some(batch) => (batch.cause.clone(), &batch.headline),
            None if finding.profile.is_some() => (Some(finding.subject.clone()), &finding.message),
            None => return None,
        };
        Some(Self {
            severity: finding.severity,
            rule: finding.rule,
            about,
            wording: words.replace(|c: char| !c.is_alphabetic(), ""),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costing(name: &str, tokens: u64, money: Option<f64>) -> Finding {
        Finding::new("a/b", Severity::Warning, name, String::new()).monthly(MonthlyCost {
            tokens,
            money,
            currency: "USD".to_owned(),
        })
    }

    fn ranked(mut findings: Vec<Finding>) -> Vec<String> {
        rank(&mut findings);
        findings
            .into_iter()
            .map(|finding| finding.subject)
            .collect()
    }

    #[test]
    fn errors_come_first_and_a_batch_counts_by_its_sum() {
        let part = |name| costing(name, 6, None).batched(String::new(), String::new());
        let findings = vec![
            Finding::new("a/c", Severity::Warning, "free", String::new()),
            costing("single", 10, None),
            part("one"),
            part("other"),
            Finding::new("a/c", Severity::Error, "error", String::new()),
        ];
        assert_eq!(
            ranked(findings),
            ["error", "one", "other", "single", "free"]
        );
    }

    #[test]
    fn money_decides_only_where_all_have_it() {
        let mut findings = vec![
            costing("cheap", 9, Some(1.0)),
            costing("dear", 1, Some(2.0)),
        ];
        assert_eq!(ranked(findings.clone()), ["dear", "cheap"]);
        findings.push(costing("unpriced", 5, None));
        assert_eq!(ranked(findings), ["cheap", "unpriced", "dear"]);
    }
}
