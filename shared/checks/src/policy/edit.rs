//! Edits the policy as config.yaml is edited: comments and layout stay.

use super::Policy;
use anyhow::{Result, anyhow};
use lean_config::{Document, Edit};
use lean_home::files;
use lean_report::{Plan, Step};
use lean_text::{path as shown, t};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct PolicyDraft {
    path: PathBuf,
    old: Option<String>,
    text: String,
    summary: Vec<String>,
}

impl PolicyDraft {
    pub fn open(path: &Path) -> Result<Self> {
        let old = files::exact_text(path)?;
        let text = old.clone().unwrap_or_default();
        Policy::parse(&text, path)?;
        Ok(Self {
            path: path.to_owned(),
            old,
            text,
            summary: Vec::new(),
        })
    }

    pub fn get(&self, key: &str) -> Value {
        Document::parse(&self.text)
            .unwrap_or_default()
            .root
            .get(key)
            .to_json()
    }

    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) -> Result<()> {
        let edit = Edit::new(path, value);
        let text = edit.apply(&self.text).map_err(|_| {
            anyhow!(t!(
                "edit-unsafe",
                file = shown(&self.path),
                line = edit.to_type()
            ))
        })?;
        Policy::parse(&text, &self.path)?;
        if text != self.text {
            self.summary.push(edit.summary());
            self.text = text;
        }
        Ok(())
    }

    pub fn add_to(self, plan: &mut Plan) {
        if !self.summary.is_empty() {
            plan.summary.push(t!("in-file", path = shown(&self.path)));
            plan.summary
                .extend(self.summary.iter().map(|line| format!("  {line}")));
            plan.steps.push(Step::Replace {
                path: self.path,
                old: self.old,
                new: self.text,
            });
        }
    }
}
