//! The steps of one repair, and what is said about them.

use anyhow::{Result, ensure};
use lean_analysis::toolsets::gains::Gains;
use lean_policy::PolicyEditor;
use lean_snapshot::{Effects, FileText, Job, Settings, Snapshot, pretty_json};
use lean_store::Step;
use lean_text::{list, path as shown, t};
use serde::Serialize;
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// What the steps do, for people.
    pub summary: Vec<String>,
    /// Those lines of the summary that are about keys and files, which a chat leaves out.
    pub particulars: Vec<String>,
    /// Differences that only a person can settle, for the preview.
    pub conflicts: Vec<String>,
    /// What was left undone, and why.
    pub left: Vec<String>,
    /// One for each edit or move.
    pub takes_effect: Vec<TakesEffect>,
    /// The config, if the plan edits it.
    pub settings: Option<Settings>,
    pub jobs: Vec<JobEdit>,
    /// On any release that the home's Hermes may be.
    pub gains: Gains,
    /// The toolsets, servers and tools that the user has asked back, by who gets them.
    pub may_gain: Gains,
    /// For the journal.
    pub effects: Effects,
}

#[derive(Clone, Debug)]
pub struct JobEdit {
    /// As it is today.
    pub job: Job,
    pub list: Vec<String>,
}

/// When a running agent has a change, from the soonest to the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TakesEffect {
    NextRunOfJob,
    NextMessage,
    NewConversation,
    AfterMcpReload,
    AfterRestart,
}

impl TakesEffect {
    /// What to tell the user right after the change.
    pub fn advice(self, snapshot: &Snapshot) -> String {
        if snapshot.running_gateway().is_none() {
            return t!("live-no-gateway");
        }
        match self {
            Self::NextRunOfJob => t!("live-next-run"),
            Self::NextMessage => t!("live-next-message"),
            Self::NewConversation => t!("live-new-conversation"),
            Self::AfterMcpReload => t!("live-reload-mcp"),
            Self::AfterRestart => t!("live-restart"),
        }
    }
}

impl Plan {
    /// Takes in what another plan does and says.
    pub fn absorb(&mut self, other: Self) {
        self.steps.extend(other.steps);
        self.summary.extend(other.summary);
        self.particulars.extend(other.particulars);
        self.conflicts.extend(other.conflicts);
        self.left.extend(other.left);
        self.takes_effect.extend(other.takes_effect);
        self.effects.absorb(other.effects);
    }

    pub(crate) fn tell_particular(&mut self, line: String) {
        self.particulars.push(line.clone());
        self.summary.push(line);
    }

    pub(crate) fn tell_edits(&mut self, file: &Path, edits: impl IntoIterator<Item = String>) {
        self.tell_particular(t!("in-file", path = shown(file)));
        for line in edits {
            self.tell_particular(format!("  {line}"));
        }
    }

    /// Brings one of our own JSON files up to date, unless it is.
    pub(crate) fn write_json(&mut self, file: &FileText, value: &impl Serialize) -> Result<()> {
        let new = pretty_json(value)?;
        if file.text.as_ref() != Some(&new) {
            self.steps.push(Step::Replace {
                path: file.path.clone(),
                old: file.text.clone(),
                new,
            });
        }
        Ok(())
    }

    pub fn edit_policy(
        &mut self,
        snapshot: &Snapshot,
        edit: impl FnOnce(&mut PolicyEditor) -> Result<()>,
    ) -> Result<()> {
        let FileText { path, text } = snapshot.policy_file.get()?.clone();
        let mut editor = PolicyEditor::new(&path, text.as_deref().unwrap_or(""))?;
        edit(&mut editor)?;
        if editor.summary.is_empty() {
            return Ok(());
        }
        self.tell_edits(&path, editor.summary);
        self.steps.push(Step::Replace {
            path,
            old: text,
            new: editor.text,
        });
        Ok(())
    }

    pub fn changes_requests(&self) -> bool {
        self.settings.is_some() || !self.jobs.is_empty()
    }

    /// The job as the plan leaves it.
    pub fn edited(&self, job: &Job) -> Job {
        let mut edited = job.clone();
        if let Some(edit) = self.jobs.iter().find(|edit| edit.job.id == job.id) {
            edited.toolsets = edit.list.clone();
        }
        edited
    }

    pub fn refuse_gains(&self) -> Result<()> {
        let mut lines = Vec::new();
        for (platform, tools) in &self.gains {
            let unasked = match self.may_gain.get(platform) {
                Some(asked) => tools - asked,
                None => tools.clone(),
            };
            if !unasked.is_empty() {
                lines.push(t!("would-gain", platform, tools = list(unasked)));
            }
        }
        ensure!(
            lines.is_empty(),
            t!("would-widen", gains = lines.join("; "))
        );
        Ok(())
    }

    /// Records a change that a running gateway does not pick up by itself, so that a later run can
    /// remind of it.
    pub fn note_pending(&mut self, snapshot: &Snapshot) -> Result<()> {
        let needs_reload = self.takes_effect.contains(&TakesEffect::AfterMcpReload);
        let needs_restart = self.takes_effect.contains(&TakesEffect::AfterRestart);
        if !needs_reload && !needs_restart {
            return Ok(());
        }
        if snapshot.running_gateway().is_none() {
            return Ok(());
        }
        let mut pending = snapshot.pending.get()?.clone();
        if needs_reload {
            pending.reload_mcp = Some(snapshot.now);
        }
        if needs_restart {
            pending.restart = Some(snapshot.now);
        }
        self.write_json(snapshot.pending_file.get()?, &pending)
    }
}
