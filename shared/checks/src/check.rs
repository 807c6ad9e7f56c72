//! What a check is, and what it gives.

use anyhow::Result;
use lean_analysis::{Input, MoreNeeds};
use lean_report::{Finding, Gap};
use lean_snapshot::Need;

#[derive(Clone, Copy)]
pub struct Check {
    /// Names the check in a gap.
    pub family: &'static str,
    /// The only rules that it can raise. They also tell an accepted finding that is gone from one not looked for.
    pub rules: &'static [&'static str],
    /// The parts of the snapshot that it reads.
    pub needs: &'static [Need],
    pub more_needs: MoreNeeds,
    pub(crate) judge: Judge,
}

/// An error becomes a gap, and what was found before it stands.
pub(crate) type Judge = fn(Input, &mut Verdict) -> Result<()>;

#[derive(Debug)]
pub struct Verdict {
    rules: &'static [&'static str],
    findings: Vec<Finding>,
    gaps: Vec<Gap>,
}

impl Check {
    pub fn run(&self, input: Input) -> Verdict {
        let mut verdict = Verdict::new(self.rules);
        if let Err(error) = (self.judge)(input, &mut verdict) {
            verdict.gap(self.family, format!("{error:#}"));
        }
        verdict
    }
}

impl Verdict {
    fn new(rules: &'static [&'static str]) -> Self {
        Self {
            rules,
            findings: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// An empty one for the same check.
    pub(crate) fn blank(&self) -> Self {
        Self::new(self.rules)
    }

    /// # Panics
    /// If the check has not declared the finding's rule.
    pub(crate) fn add(&mut self, finding: Finding) {
        assert!(
            self.rules.contains(&finding.rule),
            "{} was raised but not declared",
            finding.rule
        );
        self.findings.push(finding);
    }

    pub(crate) fn gap(&mut self, family: &str, cause: impl Into<String>) {
        self.gaps.push(Gap::new(family, cause));
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict;
    use lean_report::{Finding, Severity};

    #[test]
    #[should_panic(expected = "cron/other was raised but not declared")]
    fn a_rule_that_was_not_declared_cannot_be_raised() {
        let finding = Finding::new("cron/other", Severity::Warning, "job", String::new());
        Verdict::new(&["cron/failing"]).add(finding);
    }
}
