//! Every sign that a toolset or an MCP server is in use.

use crate::Input;
use anyhow::Result;
use chrono::TimeDelta;
use lean_snapshot::toolsets::{KANBAN, current_name, plain_name};
use lean_snapshot::{Names, Resolver, Snapshot, Time, ToolUse, Usage};

const LATELY: TimeDelta = TimeDelta::days(35);

pub struct Uses<'a> {
    snapshot: &'a Snapshot,
    resolver: Resolver<'a>,
    usage: &'a Usage,
}

/// Those of the names that were used on the platform lately. With none, it does not look at the
/// usage.
pub fn used_lately(input: Input, platform: &str, names: &Names) -> Result<Names> {
    let mut used = names.clone();
    if !used.is_empty() {
        let uses = Uses::new(input)?;
        used.retain(|name| uses.is_used_lately(name, platform));
    }
    Ok(used)
}

impl<'a> Uses<'a> {
    pub fn new(input: Input<'a>) -> Result<Self> {
        Ok(Self {
            snapshot: input.snapshot,
            resolver: input.resolver()?,
            usage: input.snapshot.usage.get()?,
        })
    }

    /// Those of the tools that belong to the toolset or server.
    fn members<'t>(
        &self,
        name: &str,
        tools: impl IntoIterator<Item = &'t String>,
    ) -> Vec<&'t String> {
        let catalog = self.resolver.catalog;
        let mut own_tools = Names::new();
        for tool in catalog.tools(name) {
            if catalog.owner(&tool) == Some(name) || !catalog.configurable.contains(name) {
                own_tools.insert(current_name(&tool).to_owned());
            }
        }
        let server = self.resolver.settings.server(name);
        let mut members = Vec::new();
        for tool in tools {
            let is_of_server = server
                .as_ref()
                .is_some_and(|server| server.own_name(tool).is_some());
            if is_of_server
                || own_tools.contains(current_name(tool))
                || self.registered_owner(tool) == Some(name)
            {
                members.push(tool);
            }
        }
        members
    }

    fn registered_owner(&self, tool: &str) -> Option<&str> {
        self.snapshot
            .measured()?
            .facts
            .owners
            .get(tool)
            .map(String::as_str)
    }

    /// The tools of a toolset or server that were ever called.
    pub fn called_tools(&self, name: &str) -> Vec<&'a String> {
        self.members(name, self.usage.tools.keys())
    }

    pub fn count(&self, name: &str) -> u64 {
        self.called_tools(name)
            .into_iter()
            .map(|tool| self.usage.tools[tool].calls)
            .sum()
    }

    fn is_used_lately(&self, name: &str, platform: &str) -> bool {
        let last = self.last_on(name, platform);
        last.is_some_and(|last| self.snapshot.now - last < LATELY)
    }

    pub fn last_on(&self, name: &str, platform: &str) -> Option<Time> {
        let mut uses = self.borrowed(name, platform);
        for tool in self.called_tools(name) {
            uses.push(&self.usage.tools[tool]);
        }
        uses.iter().filter_map(|used| used.last_on(platform)).max()
    }

    /// The uses of other toolsets' tools that the platform has only through this one, as
    /// `web_search` through `browser`.
    fn borrowed(&self, name: &str, platform: &str) -> Vec<&'a ToolUse> {
        let catalog = self.resolver.catalog;
        let mut uses = Vec::new();
        for tool in catalog.tools(name) {
            if let Some(used) = self.usage.tools.get(current_name(&tool))
                && let Some(owner) = catalog.owner(&tool)
                && owner != name
                && !self.resolver.toolsets(platform).contains(owner)
            {
                uses.push(used);
            }
        }
        uses
    }

    /// The toolsets and tools that cron jobs, used skills and kanban boards rely on.
    pub fn relied_on(&self) -> Result<Names> {
        let mut names = Names::new();
        for job in self.snapshot.jobs.get()? {
            for toolset in &job.toolsets {
                names.extend(self.resolver.tools_of(toolset));
                names.insert(toolset.clone());
            }
        }
        let reliance = self.snapshot.reliance.get()?;
        for skill in &reliance.used_skills {
            names.extend(skill.conditions.requires_toolsets.clone());
            names.extend(skill.conditions.requires_tools.clone());
            names.insert("skills".to_owned());
        }
        if reliance.kanban_tasks > 0 {
            names.insert(KANBAN.to_owned());
        }
        Ok(names)
    }

    /// Something depends on it, whether or not it was called.
    pub fn is_needed(&self, name: &str, relied_on: &Names) -> Result<bool> {
        for platform in self.snapshot.platforms.get()? {
            if self
                .borrowed(name, platform)
                .iter()
                .any(|used| used.last_on(platform).is_some())
            {
                return Ok(true);
            }
        }
        let is_named = relied_on.iter().any(|entry| plain_name(entry) == name);
        Ok(is_named || !self.members(name, relied_on).is_empty())
    }
}
