//! `weekly-checkup accept`.

use anyhow::{Result, ensure};
use chrono::NaiveDate;
use lean_report::Report;
use lean_runner::Session;
use lean_text::t;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Exception {
    /// Such as toolsets/idle
    rule: String,
    /// What the finding is about, such as playwright
    #[arg(required = true)]
    subject: Vec<String>,
    /// Why, for whoever reads the policy later
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: String,
    /// The last day on which it holds, such as 2027-06-01
    #[arg(long, value_name = "DATE")]
    until: Option<NaiveDate>,
}

impl Exception {
    pub fn record(&self, session: &mut Session, report: &mut Report) -> Result<()> {
        let rule = &self.rule;
        ensure!(
            lean_checks::can_be_accepted(rule),
            t!("cannot-accept", rule)
        );
        let today = session
            .snapshot
            .now
            .with_timezone(&chrono::Local)
            .date_naive();
        ensure!(
            self.until.is_none_or(|until| until >= today),
            t!("accept-past")
        );
        session.edit_policy(|policy| {
            let is_renewed = |entry: &Value| {
                entry["rule"] == **rule
                    && self
                        .subject
                        .iter()
                        .any(|subject| entry["subject"] == **subject)
            };
            let mut entries = policy.get("accept").as_array().cloned().unwrap_or_default();
            entries.retain(|entry| !is_renewed(entry));
            for subject in &self.subject {
                let mut entry = json!({"rule": rule, "subject": subject, "reason": self.reason});
                if let Some(until) = self.until {
                    entry["until"] = until.to_string().into();
                }
                entries.push(entry);
            }
            policy.set(&["accept"], entries)
        })?;
        let path = lean_text::path(&session.snapshot.policy_path);
        report.actions.push(t!(
            "accept-recorded",
            rule,
            names = lean_text::list(&self.subject),
            path
        ));
        // A mistyped subject is better heard of now than in next week's message.
        let mut checked = Report::default();
        session.check(&lean_checks::all(), &mut checked);
        let is_mistyped = |finding: &lean_report::Finding| {
            self.subject
                .iter()
                .any(|subject| finding.subject == format!("{rule} {subject}"))
        };
        report
            .findings
            .extend(checked.findings.into_iter().filter(is_mistyped));
        Ok(())
    }
}
