//! A plan in the making: the config as edited so far, and the steps beside it.

use crate::Snapshot;
use anyhow::{Result, bail};
use lean_config::{Edit, Refusal, Style};
use lean_home::toolsets::{Resolver, literal_list};
use lean_home::{Settings, files};
use lean_report::{Need, Plan, Step};
use lean_text::{path as shown, t};
use serde_json::Value;

#[derive(Clone)]
pub struct Draft<'a> {
    pub snapshot: &'a Snapshot,
    pub settings: Settings,
    /// The last edit of each key.
    pub edits: Vec<Edit>,
    pub plan: Plan,
    /// Platforms may gain tools.
    pub grant: bool,
}

/// The step that brings one of our own JSON files up to date, unless it is.
pub fn json_step(path: &std::path::Path, value: &impl serde::Serialize) -> Result<Option<Step>> {
    let (old, new) = (files::exact_text(path)?, files::pretty_json(value)?);
    Ok((old.as_ref() != Some(&new)).then(|| Step::Replace {
        path: path.to_owned(),
        old,
        new,
    }))
}

impl<'a> Draft<'a> {
    /// A config that cannot be read stops the edits of it, and no other step.
    pub fn new(snapshot: &'a Snapshot, grant: bool) -> Self {
        let settings = snapshot.settings().cloned().unwrap_or_default();
        Self {
            snapshot,
            settings,
            edits: Vec::new(),
            plan: Plan::default(),
            grant,
        }
    }

    /// The platforms in use that have tools now, and would have none.
    pub fn emptied_platforms(&self) -> Result<Vec<String>> {
        let before = self.snapshot.resolver()?;
        let after = self.resolver()?;
        let is_emptied = |platform: &&String| {
            after.tools(platform).is_empty() && !before.tools(platform).is_empty()
        };
        Ok(self
            .snapshot
            .platforms()?
            .iter()
            .filter(is_emptied)
            .cloned()
            .collect())
    }

    /// Resolves the config as edited.
    pub fn resolver(&self) -> Result<Resolver<'_>> {
        Ok(Resolver {
            settings: &self.settings,
            ..self.snapshot.resolver()?
        })
    }

    /// Fails, with the line to type, where the edit cannot be made safely.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>, need: Need) -> Result<()> {
        self.snapshot.settings()?;
        let edit = Edit::new(path, value);
        if self.settings.at(path).to_json() == edit.value {
            return Ok(());
        }
        let (file, line) = (shown(self.snapshot.home.config_path()), edit.to_type());
        let settings = match edit.apply(&self.settings.text) {
            Ok(text) => Settings::parse(text)?,
            Err(Refusal::Shared) => bail!(t!("edit-shared", file, line)),
            Err(Refusal::Unsafe) => bail!(t!("edit-unsafe", file, line)),
        };
        if settings.at(path).style == Style::Alias {
            bail!(t!(
                "edit-overridden",
                file = shown(lean_home::settings::managed_path()),
                line
            ));
        }
        self.settings = settings;
        self.edits.retain(|earlier| earlier.path != edit.path);
        self.edits.push(edit);
        self.plan.needs.push(need);
        Ok(())
    }

    /// Changes a list of names. Those that stay keep their place and their spelling.
    pub fn change_list(
        &mut self,
        path: &[&str],
        stays: impl Fn(&str) -> bool,
        added: &[String],
        need: Need,
    ) -> Result<()> {
        // Later releases read a list that is stored as a string, so its names must not be taken for one.
        if let Some(names) = literal_list(self.settings.at(path)) {
            self.set(path, names, need)?;
        }
        let node = self.settings.at(path);
        let old = node.list().unwrap_or(if node.str().is_some() {
            std::slice::from_ref(node)
        } else {
            &[]
        });
        let kept: Vec<_> = old
            .iter()
            .filter(|item| stays(&item.python_str()))
            .collect();
        let names: lean_home::Names = kept.iter().map(|item| item.python_str()).collect();
        let new = added
            .iter()
            .filter(|name| !names.contains(*name))
            .map(|name| name.as_str().into());
        self.set(
            path,
            kept.iter()
                .map(|item| item.to_json())
                .chain(new)
                .collect::<Value>(),
            need,
        )
    }
}
