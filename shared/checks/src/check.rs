//! What a check is, and what it gives.

use crate::dialects;
use anyhow::Result;
use lean_analysis::{Input, MoreNeeds, no_more_needs};
use lean_report::{Finding, Gap};
use lean_snapshot::Need;

#[derive(Clone, Copy)]
pub struct Check {
    /// Names the check in a gap.
    pub family: &'static str,
    /// The only rules that it can raise. They also tell an accepted finding that is gone from one
    /// not looked for.
    pub rules: &'static [&'static str],
    /// The parts of the snapshot that it reads.
    pub needs: &'static [Need],
    pub more_needs: MoreNeeds,
    is_per_dialect: bool,
    judge: Judge,
}

/// An error becomes a gap, and what was found before it stands.
type Judge = fn(Input, &mut Verdict) -> Result<()>;

#[derive(Debug)]
pub struct Verdict {
    rules: &'static [&'static str],
    findings: Vec<Finding>,
    gaps: Vec<Gap>,
}

impl Check {
    pub(crate) const fn new(
        family: &'static str,
        rules: &'static [&'static str],
        judge: Judge,
    ) -> Self {
        Self {
            family,
            rules,
            needs: &[],
            more_needs: no_more_needs,
            is_per_dialect: false,
            judge,
        }
    }

    pub(crate) const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub(crate) const fn more_needs(self, more_needs: MoreNeeds) -> Self {
        Self { more_needs, ..self }
    }

    /// For a check whose answer depends on the release. It must need the measurement, which tells
    /// the dialects.
    pub(crate) const fn under_each_dialect(self) -> Self {
        Self {
            is_per_dialect: true,
            ..self
        }
    }

    pub fn run(&self, input: Input) -> Verdict {
        if !self.is_per_dialect || input.is_dialect_certain() {
            return self.run_once(input);
        }
        let mut merged = Verdict::new(self.rules);
        let mut by_dialect = Vec::new();
        for input in input.each_dialect() {
            let verdict = self.run_once(input);
            by_dialect.push(verdict.findings);
            for gap in verdict.gaps {
                if !merged.gaps.iter().any(|known| known.cause == gap.cause) {
                    merged.gaps.push(gap);
                }
            }
        }
        merged.findings = dialects::merge(by_dialect);
        merged
    }

    fn run_once(&self, input: Input) -> Verdict {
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
