//! Every sign that a toolset or an MCP server is in use.

use crate::Snapshot;
use anyhow::Result;
use chrono::TimeDelta;
use lean_home::Names;
use lean_home::toolsets::{Resolver, current_name};
use lean_home::usage::{self, ToolUse, Usage};

const LATELY: TimeDelta = TimeDelta::days(35);

pub(crate) struct Uses<'a> {
    snapshot: &'a Snapshot,
    resolver: Resolver<'a>,
    usage: &'a Usage,
    /// The toolsets and tools that cron jobs, used skills and kanban boards rely on.
    needed: Names,
}

impl<'a> Uses<'a> {
    /// Tool calls alone.
    pub fn calls(snapshot: &'a Snapshot) -> Result<Self> {
        Ok(Self {
            snapshot,
            resolver: snapshot.resolver()?,
            usage: snapshot.usage()?,
            needed: Names::new(),
        })
    }

    pub fn all(snapshot: &'a Snapshot) -> Result<Self> {
        let mut uses = Self::calls(snapshot)?;
        let jobs = snapshot.jobs()?;
        for name in jobs.iter().flat_map(|job| &job.toolsets) {
            uses.needed.extend(
                uses.resolver
                    .tools_of(name)
                    .into_iter()
                    .chain([name.clone()]),
            );
        }
        let records = &snapshot.skill_records()?.usage;
        let mut used: Names = records
            .iter()
            .filter(|(_, record)| record.uses > 0)
            .map(|(name, _)| name.clone())
            .collect();
        used.extend(jobs.iter().flat_map(|job| job.skills.clone()));
        // A skill is nearly always named as its folder is, and then the others need not be read.
        let files = snapshot
            .skill_scans()?
            .iter()
            .flat_map(|scan| scan.skills.iter().map(move |file| (file, &scan.root)));
        let files = files.filter(|(file, _)| {
            file.parent()
                .is_some_and(|dir| used.contains(&lean_home::files::name(dir)))
        });
        let by_folder: Vec<_> = files
            .filter_map(|(file, root)| lean_home::skills::Skill::read(file, root, 0).ok())
            .collect();
        let has_all = by_folder
            .iter()
            .map(|skill| &skill.dir_name)
            .collect::<std::collections::BTreeSet<_>>()
            .len()
            == used.len();
        let skills = if has_all {
            &by_folder
        } else {
            &snapshot.skills()?.skills
        };
        for skill in skills
            .iter()
            .filter(|skill| used.contains(&skill.name) || used.contains(&skill.dir_name))
        {
            uses.needed.extend(
                skill
                    .conditions
                    .requires_toolsets
                    .iter()
                    .chain(&skill.conditions.requires_tools)
                    .cloned(),
            );
            uses.needed.insert("skills".to_owned());
        }
        if usage::kanban_tasks(&snapshot.home, snapshot.variables()?)? > 0 {
            uses.needed.insert("kanban".to_owned());
        }
        Ok(uses)
    }

    /// Tells whether a tool belongs to the toolset or server.
    fn membership(&self, name: &str) -> impl Fn(&str) -> bool {
        let server = self.resolver.settings.server(name);
        let owners = self.snapshot.measured().map(|found| &found.facts.owners);
        let catalog = self.resolver.catalog;
        let tools: Names = catalog
            .tools(name)
            .iter()
            .filter(|tool| {
                catalog.owner(tool) == Some(name) || !catalog.configurable.contains(name)
            })
            .map(|tool| current_name(tool).to_owned())
            .collect();
        move |tool| {
            server
                .as_ref()
                .is_some_and(|server| server.own_name(tool).is_some())
                || tools.contains(current_name(tool))
                || owners
                    .and_then(|owners| owners.get(tool))
                    .is_some_and(|owner| owner == name)
        }
    }

    pub fn of(&self, name: &str) -> Vec<(&'a String, &'a ToolUse)> {
        let belongs = self.membership(name);
        self.usage
            .tools
            .iter()
            .filter(|(tool, _)| belongs(tool))
            .collect()
    }

    pub fn count(&self, name: &str) -> u64 {
        self.of(name).iter().map(|(_, used)| used.calls).sum()
    }

    pub fn is_used_lately(&self, name: &str, platform: &str) -> bool {
        let is_recent = |used: &ToolUse| {
            used.last_on(platform)
                .is_some_and(|last| self.snapshot.now - last < LATELY)
        };
        self.of(name).iter().any(|(_, used)| is_recent(used))
            || self.borrowed(name, platform).into_iter().any(is_recent)
    }

    /// The uses of other toolsets' tools that the platform has only through this one, as `web_search` through `browser`.
    fn borrowed(&self, name: &str, platform: &str) -> Vec<&'a ToolUse> {
        let catalog = self.resolver.catalog;
        let mut uses = Vec::new();
        for tool in catalog.tools(name) {
            if let Some(used) = self.usage.tools.get(current_name(&tool))
                && let Some(owner) = catalog.owner(&tool).filter(|owner| *owner != name)
                && !self.resolver.toolsets(platform).contains(owner)
            {
                uses.push(used);
            }
        }
        uses
    }

    /// Something relies on it, whether or not it was called.
    pub fn is_needed(&self, name: &str) -> bool {
        let belongs = self.membership(name);
        let lends = |platform: &String| {
            self.borrowed(name, platform)
                .iter()
                .any(|used| used.last_on(platform).is_some())
        };
        self.snapshot.platforms().into_iter().flatten().any(lends)
            || self
                .needed
                .iter()
                .any(|needed| crate::prompt::plain_name(needed) == name || belongs(needed))
    }
}
