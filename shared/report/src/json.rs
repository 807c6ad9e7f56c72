//! The JSON format.

use crate::{Finding, Remedy, Report};
use serde_json::{Value, json};

fn finding(found: &Finding) -> Value {
    let lines: Vec<_> = [&found.message]
        .into_iter()
        .chain(&found.details)
        .map(String::as_str)
        .collect();
    let mut object = json!({
        "rule": found.rule,
        "severity": found.severity,
        "subject": found.subject,
        "message": lines.join("\n"),
        "remedy": found.remedies.iter().map(Remedy::line).collect::<Vec<_>>().join("\n"),
        "remedies": found.remedies,
        "related": found.related.iter().map(finding).collect::<Vec<_>>(),
    });
    for (key, value) in [
        ("location", json!(found.location)),
        ("profile", json!(found.profile)),
    ] {
        if !value.is_null() {
            object[key] = value;
        }
    }
    object
}

impl Report {
    pub fn into_json(self) -> String {
        let mut object = json!({
            "schema": 1,
            "status": self.status(),
            "findings": self.findings.iter().map(finding).collect::<Vec<_>>(),
            "gaps": self.gaps,
        });
        for (key, lines) in [("actions", self.actions), ("diff", self.diff)] {
            if !lines.is_empty() {
                object[key] = lines.into();
            }
        }
        for (key, value) in self.data {
            object[key] = value;
        }
        serde_json::to_string_pretty(&object).expect("a JSON value serializes") + "\n"
    }
}
