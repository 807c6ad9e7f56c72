//! Runs checks on nothing but what they declare, so that an undeclared read panics.

use super::declared::gather;
use lean_analysis::{Input, Shell};
use lean_checks::{Check, Verdict};
use lean_report::{Finding, Gap, Remedy, Sanitizer, Severity};
use lean_snapshot::{Need, Snapshot};

/// Whether somebody will see the notes. Some checks skip work if not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notes {
    Shown,
    Hidden,
}

/// The findings of one rule, and the gaps of the checks that declare it.
#[derive(Debug, Default)]
#[must_use]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
}

pub fn run(rule: &str, home: &Snapshot) -> Outcome {
    run_with(Notes::Shown, rule, home)
}

pub fn run_with(notes: Notes, rule: &str, home: &Snapshot) -> Outcome {
    let mut checks = lean_checks::all();
    checks.retain(|check| check.rules.contains(&rule));
    assert!(!checks.is_empty(), "no check declares {rule}");

    let mut outcome = Outcome::default();
    for check in checks {
        let verdict = run_check(check, notes, home);
        for finding in verdict.findings() {
            if finding.rule == rule {
                outcome.findings.push(finding.clone());
            }
        }
        outcome.gaps.extend_from_slice(verdict.gaps());
    }
    outcome
}

pub fn run_check(check: Check, notes: Notes, home: &Snapshot) -> Verdict {
    let mut declared = home.without_parts();
    gather(&[Need::Config], home, &mut declared);
    gather(check.needs, home, &mut declared);
    // A part that is unreadable here stops the check too, which then reports it.
    if let Ok(more) = with_input(&declared, notes, |input| (check.more_needs)(&input)) {
        gather(&more, home, &mut declared);
    }
    with_input(&declared, notes, |input| check.run(input))
}

pub fn with_input<T>(snapshot: &Snapshot, notes: Notes, work: impl FnOnce(Input) -> T) -> T {
    work(Input {
        snapshot,
        shell: &Shell::default(),
        sanitizer: &Sanitizer::default(),
        shows_notes: notes == Notes::Shown,
        assumed_dialect: 0,
    })
}

impl Outcome {
    /// No finding and no gap.
    #[track_caller]
    pub fn assert_clean(self) {
        assert!(self.findings.is_empty(), "{self:#?}");
        assert!(self.gaps.is_empty(), "{self:#?}");
    }

    #[track_caller]
    pub fn assert_error(self, subject: &str) -> Finding {
        self.assert_one(Severity::Error, subject)
    }

    #[track_caller]
    pub fn assert_warning(self, subject: &str) -> Finding {
        self.assert_one(Severity::Warning, subject)
    }

    #[track_caller]
    pub fn assert_note(self, subject: &str) -> Finding {
        self.assert_one(Severity::Note, subject)
    }

    /// This finding, no other, and no gap.
    #[track_caller]
    fn assert_one(mut self, severity: Severity, subject: &str) -> Finding {
        assert!(self.gaps.is_empty(), "{self:#?}");
        assert_eq!(self.findings.len(), 1, "{self:#?}");
        let finding = self.findings.remove(0);
        assert_eq!(finding.severity, severity, "{finding:#?}");
        assert_eq!(finding.subject, subject, "{finding:#?}");
        finding
    }

    /// One gap, whose cause has these words. Gives the rest of the outcome.
    #[track_caller]
    pub fn take_gap(mut self, family: &str, words: &str) -> Self {
        assert_eq!(self.gaps.len(), 1, "{self:#?}");
        let gap = self.gaps.remove(0);
        assert_eq!(gap.check, family, "{gap:#?}");
        assert!(gap.cause.contains(words), "{gap:#?}");
        self
    }

    /// One gap, whose cause has these words, and no finding.
    #[track_caller]
    pub fn assert_gap(self, family: &str, words: &str) {
        self.take_gap(family, words).assert_clean();
    }
}

/// The command that the finding offers as its fix.
pub fn fix(finding: &Finding) -> Option<&str> {
    for remedy in &finding.remedies {
        if let Remedy::Fix(offer) = remedy {
            return Some(&offer.command);
        }
    }
    None
}

/// The command that the finding offers for keeping things as they are.
pub fn keep(finding: &Finding) -> Option<&str> {
    for remedy in &finding.remedies {
        if let Remedy::Keep(offer) = remedy {
            return Some(&offer.command);
        }
    }
    None
}

pub fn line(finding: &Finding) -> Option<usize> {
    Some(finding.location.as_ref()?.line)
}

/// Its message, one of its details or one of its remedies has these words.
#[track_caller]
pub fn assert_says(finding: &Finding, words: &str) {
    let mut lines = vec![finding.message.clone()];
    lines.extend(finding.details.clone());
    lines.extend(finding.background.clone());
    lines.extend(finding.remedies.iter().map(Remedy::line));
    let text = lines.join("\n");
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}
