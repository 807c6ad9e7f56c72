//! From an agent's raw answer to figures that hold no prompt text, and so can be stored.

use crate::facts::{Facts, JobFacts, PlatformFacts, Source};
use crate::request::NamedTool;
use crate::{Cost, Request, Section, deferred};
use lean_home::Names;
use lean_home::cron::{Job, JobShape};
use lean_home::sessions::CRON;
use lean_home::toolsets::ToolGroup;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a job of this shape sends.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct JobCost {
    pub shape: JobShape,
    pub cost: Cost,
}

/// Why a server's tools are missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unmeasured {
    Down,
    Oauth,
    Policy,
    /// The provider fetches its tools.
    Remote,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Tool {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toolset: Option<ToolGroup>,
    /// Line by line, to read well in a diff.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub description: Vec<String>,
}

/// The part of a measurement that a baseline keeps.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Figures {
    pub source: Source,
    /// For a request: context in user messages, tools in input items and a response schema count.
    /// Release 0.1.0 left them out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counts_whole_body: bool,
    pub version: Option<String>,
    pub platforms: BTreeMap<String, Cost>,
    #[serde(default)]
    pub tools: BTreeMap<String, Tool>,
    /// The bytes of each skill's entry in the index.
    #[serde(default)]
    pub skills: BTreeMap<String, u64>,
    #[serde(default)]
    pub unmeasured: BTreeMap<String, Unmeasured>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Measurement {
    pub figures: Figures,
    /// With every prompt and schema taken out.
    pub facts: Facts,
    #[serde(default)]
    pub jobs: Vec<JobCost>,
    /// Why the agent could not be asked, when the figures come from state.db instead.
    pub fallback_cause: Option<String>,
    /// By platform. Empty unless they were asked for.
    #[serde(default)]
    pub tokens: BTreeMap<String, Tokens>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
pub struct Tokens {
    pub system_prompt: u64,
    /// Of the list as compact JSON. Each provider spells tools for its model in a way of its own.
    pub tools: u64,
    pub total: u64,
    pub tokenizer: String,
    /// The tokenizer is not the model's own.
    pub is_estimate: bool,
}

/// Is given the model's name. Only `prompt-size` has one, since a vocabulary is large.
pub type Tokenizer = fn(&str, &Request) -> Tokens;

impl Measurement {
    /// `mask` takes secrets out of the little text that is kept.
    pub fn new(
        mut facts: Facts,
        unmeasured: BTreeMap<String, Unmeasured>,
        mask: &dyn Fn(&str) -> String,
        keeps_descriptions: bool,
    ) -> Self {
        let mut figures = Figures {
            source: facts.agent,
            version: facts.version.clone(),
            counts_whole_body: facts.agent == Source::Request,
            unmeasured,
            ..Figures::default()
        };
        for server in &facts.remote_servers {
            figures
                .unmeasured
                .insert(server.clone(), Unmeasured::Remote);
        }
        for (platform, found) in &facts.platforms {
            let cost = cost_of(found, &facts, &figures.unmeasured, mask);
            for name in cost.offered() {
                if !figures.tools.contains_key(name) {
                    let tool = Tool {
                        toolset: facts.toolset_of(name),
                        description: Vec::new(),
                    };
                    figures.tools.insert(name.clone(), tool);
                }
            }
            if keeps_descriptions {
                figures.describe_tools(&found.request, mask);
            }
            if cost.skills_index > 0 {
                figures.skills.extend(found.request.skill_bytes());
            }
            figures.platforms.insert(platform.clone(), cost);
        }
        let mut jobs = Vec::new();
        for JobFacts { shape, found } in std::mem::take(&mut facts.jobs) {
            let cost = cost_of(&found, &facts, &figures.unmeasured, mask);
            jobs.push(JobCost { shape, cost });
        }
        facts.own_texts.clear();
        for found in facts.platforms.values_mut() {
            found.request = Request::default();
        }
        Self {
            figures,
            facts,
            jobs,
            fallback_cause: None,
            tokens: BTreeMap::new(),
        }
    }

    /// `None` where only Hermes could tell, and was not asked.
    pub fn cost_of_job(&self, job: &Job) -> Option<&Cost> {
        let Some(shape) = job.shape() else {
            return self.figures.platforms.get(CRON);
        };
        let measured = self.jobs.iter().find(|measured| measured.shape == shape)?;
        Some(&measured.cost)
    }

    pub fn context_length(&self) -> Option<u64> {
        let length = self
            .facts
            .platforms
            .values()
            .find_map(|platform| platform.context_length)?;
        (length > 0).then_some(length)
    }
}

fn cost_of(
    found: &PlatformFacts,
    facts: &Facts,
    unmeasured: &BTreeMap<String, Unmeasured>,
    mask: &dyn Fn(&str) -> String,
) -> Cost {
    let mut cost = Cost::of(&found.request, &facts.own_texts);
    for (name, bytes) in std::mem::take(&mut cost.sections) {
        // A heading is the user's own text.
        let name = if matches!(Section::of(&name), Section::Heading(_)) {
            mask(&name)
        } else {
            name
        };
        *cost.sections.entry(name).or_default() += bytes;
    }
    for name in &found.offered {
        if !cost.tool_bytes.contains_key(name) {
            cost.deferred.insert(name.clone());
        }
    }
    cost.deferred_bytes = (found.deferred_bytes > 0).then_some(found.deferred_bytes);
    cost.listing_bytes =
        deferred::listing_bytes(&found.request.tools, &cost.deferred, &facts.owners);
    for server in unmeasured.keys() {
        let spelled = ToolGroup::Server(server.clone()).to_string();
        if found.toolsets.contains(server) || found.toolsets.contains(&spelled) {
            cost.unmeasured.insert(server.clone());
        }
    }
    cost
}

impl Figures {
    fn describe_tools(&mut self, request: &Request, mask: &dyn Fn(&str) -> String) {
        for NamedTool { name, schema, .. } in request.named_tools() {
            if let Some(tool) = self.tools.get_mut(&name)
                && tool.description.is_empty()
            {
                let text = mask(Request::tool_field(schema, "description").unwrap_or(""));
                tool.description = text.lines().map(str::to_owned).collect();
            }
        }
    }

    pub fn counts_less_than(&self, other: &Self) -> bool {
        other.counts_whole_body && !self.counts_whole_body
    }

    /// The toolset or server of a tool, if the agent has told it.
    pub fn known_group(&self, tool: &str) -> Option<&ToolGroup> {
        self.tools.get(tool)?.toolset.as_ref()
    }

    /// What a tool counts under. One with no known toolset stands for itself.
    pub fn group(&self, tool: &str) -> ToolGroup {
        match self.known_group(tool) {
            Some(group) => group.clone(),
            None => ToolGroup::parse(tool),
        }
    }

    pub fn tools_of(&self, group: &ToolGroup) -> impl Iterator<Item = &String> {
        self.tools
            .keys()
            .filter(move |tool| self.group(tool) == *group)
    }

    pub fn has_group(&self, group: &ToolGroup) -> bool {
        self.tools_of(group).next().is_some()
    }

    /// Whether it is behind tool search on some platform.
    pub fn defers(&self, tool: &str) -> bool {
        let mut costs = self.platforms.values();
        costs.any(|cost| cost.deferred.contains(tool))
    }

    pub fn has_server(&self, name: &str) -> bool {
        self.has_group(&ToolGroup::Server(name.to_owned()))
    }

    /// The MCP server that a tool comes from.
    pub fn server(&self, tool: &str) -> Option<&str> {
        self.known_group(tool)?.server()
    }

    pub fn is_from_any(&self, tool: &str, servers: &Names) -> bool {
        self.server(tool)
            .is_some_and(|server| servers.contains(server))
    }

    /// Bytes by toolset and MCP server, which add up to `cost.tools`.
    pub fn toolsets(&self, cost: &Cost) -> BTreeMap<ToolGroup, u64> {
        let mut groups = BTreeMap::new();
        for (tool, bytes) in cost.tool_weights() {
            *groups.entry(self.group(&tool)).or_default() += bytes;
        }
        groups
    }

    /// The platform that sends the most.
    pub fn heaviest(&self) -> Option<(&String, &Cost)> {
        self.platforms.iter().max_by_key(|(_, cost)| cost.total)
    }

    /// These figures, with the last known tools of the servers that could not be measured today.
    pub fn carrying(&self, earlier: &Self) -> Self {
        let mut carried = self.clone();
        for (platform, cost) in &mut carried.platforms {
            let Some(before) = earlier.platforms.get(platform) else {
                continue;
            };
            let mut carries_deferred = false;
            for tool in before.offered() {
                if !earlier.is_from_any(tool, &cost.unmeasured) {
                    continue;
                }
                carried
                    .tools
                    .insert(tool.clone(), earlier.tools[tool].clone());
                carries_deferred |= before.deferred.contains(tool);
                match before.tool_bytes.get(tool) {
                    Some(bytes) if cost.deferred.is_empty() => cost.add_tool(tool, *bytes),
                    _ => cost
                        .add_deferred(tool, before.listing_bytes.get(tool).copied().unwrap_or(0)),
                }
            }
            // Without the server, the other tools can fall below the threshold of tool search and
            // be spelled out.
            if carries_deferred {
                defer_again(cost, &before.deferred);
            }
        }
        carried
    }
}

fn defer_again(cost: &mut Cost, tools: &Names) {
    for tool in tools {
        if cost.tool_bytes.contains_key(tool) {
            cost.remove_tool(tool);
            cost.deferred.insert(tool.clone());
        }
    }
}
