//! Edits the policy's text as config.yaml is edited: comments and layout stay.

use crate::sections::Policy;
use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;
use lean_config::{Document, Edit};
use lean_text::{list, path as shown, t};
use serde::Serialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct PolicyEditor {
    path: PathBuf,
    /// As edited so far. It is always a valid policy.
    pub text: String,
    /// One line for each edit that changed something.
    pub summary: Vec<String>,
}

#[derive(Serialize)]
struct Exception<'a> {
    rule: &'a str,
    subject: &'a str,
    reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<NaiveDate>,
}

impl PolicyEditor {
    /// `path` only names the file in errors.
    pub fn new(path: &Path, text: &str) -> Result<Self> {
        Policy::parse(text, path)?;
        Ok(Self {
            path: path.to_owned(),
            text: text.to_owned(),
            summary: Vec::new(),
        })
    }

    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) -> Result<()> {
        let edit = Edit::new(path, value);
        let Ok(text) = edit.apply(&self.text) else {
            bail!(t!(
                "edit-unsafe",
                file = shown(&self.path),
                line = edit.one_line_yaml()
            ));
        };
        Policy::parse(&text, &self.path)?;
        if text != self.text {
            self.summary.push(edit.summary());
            self.text = text;
        }
        Ok(())
    }

    /// Adds an exception for each subject, in place of any that it has.
    pub fn accept(
        &mut self,
        rule: &str,
        subjects: &[String],
        reason: &str,
        until: Option<NaiveDate>,
    ) -> Result<()> {
        let mut entries = self.exceptions_without(rule, subjects)?;
        for subject in subjects {
            entries.push(serde_json::to_value(Exception {
                rule,
                subject,
                reason,
                until,
            })?);
        }
        self.set(&["accept"], entries)
    }

    pub fn remove_exceptions(&mut self, rule: &str, subjects: &[String]) -> Result<()> {
        let remaining = self.exceptions_without(rule, subjects)?;
        ensure!(
            remaining.len() < self.exceptions()?.len(),
            t!("no-such-exception", rule, names = list(subjects))
        );
        self.set(&["accept"], remaining)
    }

    fn exceptions(&self) -> Result<Vec<Value>> {
        let document = Document::parse(&self.text)?;
        let nodes = document.root.get("accept").list().unwrap_or_default();
        Ok(nodes.iter().map(|node| node.to_json()).collect())
    }

    fn exceptions_without(&self, rule: &str, subjects: &[String]) -> Result<Vec<Value>> {
        let mut entries = self.exceptions()?;
        entries.retain(|entry| {
            entry["rule"] != rule || subjects.iter().all(|subject| entry["subject"] != **subject)
        });
        Ok(entries)
    }
}
