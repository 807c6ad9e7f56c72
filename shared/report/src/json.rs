//! The JSON format.

use crate::finding::{Finding, Gap, Location, Severity};
use crate::{MonthlyCost, Remedy, Report, Status};
use schemars::JsonSchema;
use serde::Serialize;

/// What `--json` prints. Keys may be added.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Report")]
pub struct Document<Sections> {
    /// Always 1.
    schema: u32,
    status: Status,
    findings: Vec<FindingRecord>,
    gaps: Vec<Gap>,
    /// What a command that changes something did, line by line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    actions: Vec<String>,
    /// A requested preview, line by line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    diff: Vec<String>,
    #[serde(flatten)]
    sections: Sections,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Finding")]
struct FindingRecord {
    rule: &'static str,
    severity: Severity,
    subject: String,
    /// The headline, and the lines below it.
    message: String,
    /// The remedies as the text format prints them.
    remedy: String,
    remedies: Vec<RemedyRecord>,
    /// Further findings with the same cause.
    related: Vec<FindingRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Location>,
    /// What it costs in a month. Findings are ranked by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    monthly: Option<MonthlyCost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
#[schemars(rename = "Remedy")]
enum RemedyRecord {
    /// A command that mends the problem.
    Fix(String),
    /// A command that accepts it.
    Keep(String),
    /// What to do by hand.
    Advice(String),
}

impl From<Remedy> for RemedyRecord {
    fn from(remedy: Remedy) -> Self {
        match remedy {
            Remedy::Fix(offer) => Self::Fix(offer.command),
            Remedy::Keep(offer) => Self::Keep(offer.command),
            Remedy::Advice(text) => Self::Advice(text),
        }
    }
}

impl From<Finding> for FindingRecord {
    fn from(finding: Finding) -> Self {
        let mut lines = finding.details_and_cost();
        lines.insert(0, finding.message);
        let remedy_lines: Vec<_> = finding.remedies.iter().map(Remedy::line).collect();
        Self {
            rule: finding.rule,
            severity: finding.severity,
            subject: finding.subject,
            message: lines.join("\n"),
            remedy: remedy_lines.join("\n"),
            remedies: finding
                .remedies
                .into_iter()
                .map(RemedyRecord::from)
                .collect(),
            related: finding.related.into_iter().map(Self::from).collect(),
            location: finding.location,
            monthly: finding.monthly,
            profile: finding.profile,
        }
    }
}

impl Report {
    pub fn into_json(self) -> String {
        let document = Document {
            schema: 1,
            status: self.status(),
            findings: self.findings.into_iter().map(FindingRecord::from).collect(),
            gaps: self.gaps,
            actions: self.actions,
            diff: self.diff,
            sections: self.data,
        };
        serde_json::to_string_pretty(&document).expect("all keys are strings") + "\n"
    }
}
