//! A plan in the making: the config as edited so far, and the steps beside it.

use crate::plan::{Plan, TakesEffect};
use crate::{cuts, jobs};
use anyhow::{Result, bail};
use lean_analysis::Input;
use lean_analysis::config::edited;
use lean_analysis::toolsets::gains::{self, Gains};
use lean_analysis::toolsets::sync::Lists;
use lean_config::Edit;
use lean_snapshot::toolsets::literal_list;
use lean_snapshot::{Resolver, Settings};
use lean_store::Step;
use lean_text::t;
use serde_json::Value;

#[derive(Clone)]
pub(crate) struct PlanBuilder<'a> {
    pub input: Input<'a>,
    pub settings: Settings,
    pub plan: Plan,
    /// Platforms may gain tools.
    pub may_grant: bool,
    /// The last edit of each key.
    edits: Vec<Edit>,
}

impl<'a> PlanBuilder<'a> {
    /// A config that cannot be read stops the edits of it, and no other step.
    pub fn new(input: Input<'a>, may_grant: bool) -> Self {
        let settings = input
            .snapshot
            .settings
            .if_readable()
            .cloned()
            .unwrap_or_default();
        Self {
            input,
            settings,
            plan: Plan::default(),
            may_grant,
            edits: Vec::new(),
        }
    }

    /// Resolves the config as edited.
    pub fn resolver(&self) -> Result<Resolver<'_>> {
        Ok(self.lists()?.resolver)
    }

    pub fn lists(&self) -> Result<Lists<'_>> {
        self.input.snapshot.settings.get()?;
        Lists::of(self.input, &self.settings)
    }

    pub fn set(
        &mut self,
        path: &[&str],
        value: impl Into<Value>,
        takes_effect: TakesEffect,
    ) -> Result<()> {
        self.apply(Edit::new(path, value), takes_effect)
    }

    pub fn apply(&mut self, edit: Edit, takes_effect: TakesEffect) -> Result<()> {
        self.input.snapshot.settings.get()?;
        if let Some(settings) = edited(self.input.snapshot, &self.settings, &edit)? {
            self.settings = settings;
            self.edits.retain(|earlier| earlier.path != edit.path);
            self.edits.push(edit);
            self.plan.takes_effect.push(takes_effect);
        }
        Ok(())
    }

    pub fn add_to_list(
        &mut self,
        path: &[&str],
        added: &[String],
        takes_effect: TakesEffect,
    ) -> Result<()> {
        self.change_list(path, |_| true, added, takes_effect)
    }

    /// Changes a list of names. Those that stay keep their place and their spelling.
    pub fn change_list(
        &mut self,
        path: &[&str],
        stays: impl Fn(&str) -> bool,
        added: &[String],
        takes_effect: TakesEffect,
    ) -> Result<()> {
        // Later releases read a list that is stored as a string, so its names must not be taken for
        // one.
        if let Some(names) = literal_list(self.settings.at(path)) {
            self.set(path, names, takes_effect)?;
        }
        let node = self.settings.at(path);
        let old_items = match node.list() {
            Some(items) => items,
            None if node.str().is_some() => std::slice::from_ref(node),
            None => &[],
        };
        let mut values = Vec::new();
        let mut kept_names = Vec::new();
        for item in old_items {
            let name = item.python_str();
            if stays(&name) {
                values.push(item.to_json());
                kept_names.push(name);
            }
        }
        for name in added {
            if !kept_names.contains(name) {
                values.push(name.as_str().into());
            }
        }
        self.set(path, values, takes_effect)
    }

    /// The edits of the config become the plan's first step.
    pub fn finish(mut self) -> Result<Plan> {
        let snapshot = self.input.snapshot;
        jobs::finish(snapshot, &mut self.plan)?;
        if self.edits.is_empty() || self.settings.text == snapshot.settings.get()?.text {
            return Ok(self.plan);
        }
        let file = snapshot.config_file.get()?;
        if file.is_managed {
            let lines: Vec<_> = self.edits.iter().map(Edit::one_line_yaml).collect();
            bail!(t!("managed", lines = lines.join("  |  ")));
        }
        let path = snapshot.home.config_path();
        let emptied = self.emptied_platform_lines()?;
        self.plan.summary.splice(..0, emptied);
        self.plan
            .tell_edits(&path, self.edits.iter().map(Edit::summary));
        let old = file.exists.then_some(snapshot.settings.get()?.text.clone());
        self.plan.steps.insert(
            0,
            Step::Replace {
                path,
                old,
                new: self.settings.text.clone(),
            },
        );
        let cuts = cuts::between(self.input, snapshot.settings.get()?, &self.settings)?;
        self.plan.effects.cuts.extend(cuts);
        // A cut that cannot be recorded could not be had back.
        if !self.plan.effects.cuts.is_empty() {
            snapshot.journal.get()?;
        }
        Ok(Plan {
            gains: self.gains()?,
            settings: Some(self.settings),
            ..self.plan
        })
    }

    /// One for each platform in use that has tools now, and would have none.
    fn emptied_platform_lines(&self) -> Result<Vec<String>> {
        let before = self.input.resolver()?;
        let after = self.resolver()?;
        let mut lines = Vec::new();
        for platform in self.input.snapshot.platforms.get()? {
            if after.tools(platform).is_empty() && !before.tools(platform).is_empty() {
                lines.push(t!("leaves-no-tool", platform));
            }
        }
        Ok(lines)
    }

    fn gains(&self) -> Result<Gains> {
        let before = self.input.snapshot.settings.get()?;
        let mut all = Gains::new();
        for input in self.input.each_dialect() {
            for (platform, tools) in gains::between(input, before, &self.settings)? {
                all.entry(platform).or_default().extend(tools);
            }
        }
        Ok(all)
    }
}
