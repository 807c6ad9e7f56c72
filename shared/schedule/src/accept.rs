//! `weekly-checkup accept`.

use anyhow::{Result, ensure};
use chrono::{Local, NaiveDate};
use lean_checks::exceptions::stale_subject;
use lean_report::Report;
use lean_runner::{Session, edit_policy};
use lean_text::{list, path as shown, t};

#[derive(clap::Args)]
pub struct Exception {
    /// Such as toolsets/idle
    rule: String,
    /// What the finding is about, such as playwright
    #[arg(required = true)]
    subject: Vec<String>,
    /// Why, for whoever reads the policy later
    #[arg(long, required_unless_present = "remove", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: Option<String>,
    /// The last day on which it holds, such as 2027-06-01
    #[arg(long, value_name = "DATE")]
    until: Option<NaiveDate>,
    /// Remove the exception instead
    #[arg(long, conflicts_with_all = ["reason", "until"])]
    remove: bool,
}

impl Exception {
    pub(crate) fn record(&self, session: &mut Session, report: &mut Report) -> Result<()> {
        let Self {
            rule,
            subject: subjects,
            reason,
            until,
            remove,
        } = self;
        let path = shown(&session.snapshot().paths.policy);
        let (Some(reason), false) = (reason, *remove) else {
            edit_policy(session, |policy| policy.remove_exceptions(rule, subjects))?;
            report
                .actions
                .push(t!("accept-removed", rule, names = list(subjects), path));
            return Ok(());
        };
        ensure!(
            lean_checks::can_be_accepted(rule),
            t!("cannot-accept", rule)
        );
        let today = session.snapshot().now.with_timezone(&Local).date_naive();
        ensure!(until.is_none_or(|until| until >= today), t!("accept-past"));
        edit_policy(session, |policy| {
            policy.accept(rule, subjects, reason, *until)
        })?;
        report
            .actions
            .push(t!("accept-recorded", rule, names = list(subjects), path));

        // A mistyped subject is better heard of now than in next week's message.
        let mut checked = Report::default();
        session.check(&lean_checks::weekly(), &mut checked);
        for finding in checked.findings {
            if subjects
                .iter()
                .any(|subject| finding.subject == stale_subject(rule, subject))
            {
                report.add(finding);
            }
        }
        Ok(())
    }
}
