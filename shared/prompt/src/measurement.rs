//! From an agent's raw answer to figures that hold no prompt text, and so can be stored.

use crate::{Cost, Request, deferred, sections};
use lean_home::Names;
use lean_home::cron::{Job, JobShape};
use lean_home::dialect::Answers;
use lean_home::sessions::CRON;
use lean_home::spend::Rates;
use lean_home::toolsets::ToolGroup;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Figures from different sources are never compared.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    #[default]
    Hermes,
    LeanAgent,
    /// What state.db kept of past conversations.
    Recorded,
    /// A saved or captured request body.
    Request,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hermes => "Hermes",
            Self::LeanAgent => "lean-agent",
            Self::Recorded => "state.db",
            Self::Request => "request",
        }
    }
}

/// What an agent answers when asked: the probe's output, and that of `lean-agent prompt-size
/// --json`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Facts {
    pub agent: Source,
    pub version: Option<String>,
    pub platforms: BTreeMap<String, PlatformFacts>,
    /// For the cron jobs that have a list of their own.
    pub jobs: Vec<JobFacts>,
    /// Hermes's own table, in USD, by provider and model.
    pub prices: BTreeMap<String, BTreeMap<String, Rates>>,
    pub model: Option<String>,
    /// The lists that this release's migration of the config changes, each as it was and as it will
    /// be.
    pub migrated: BTreeMap<String, Migration>,
    /// Text in the prompt that the user wrote, by where it is edited.
    pub own_texts: BTreeMap<String, String>,
    /// The toolset of each tool; `mcp-NAME` for a server's.
    pub owners: BTreeMap<String, String>,
    /// The MCP servers that answered, each with its own names for its tools.
    pub servers: BTreeMap<String, Names>,
    /// Where the gateway looks for context files.
    pub directory: Option<PathBuf>,
    pub bundled_skills: Option<PathBuf>,
    /// Those that Hermes can find. `None` where it was not asked.
    pub memory_providers: Option<Names>,
    pub dialect: Answers,
    /// The tables and trials that failed, each with its error.
    pub unread: BTreeMap<String, String>,
    /// What the guard kept Hermes from doing.
    pub refused: Vec<String>,
    /// The commit or version by which state.db marks the tools of a conversation.
    pub code: Option<String>,
    /// Hermes's loader got nothing from the config, and so Hermes runs on its defaults.
    pub has_no_config: bool,
    /// What it got, when no platform is measured. It holds secrets, so it is never stored.
    #[serde(skip_serializing)]
    pub config: Option<serde_json::Value>,
}

impl Facts {
    /// The name by which a list reaches the tool. Hermes files some under another, as
    /// `browser_exec` under `browser-use`.
    pub fn toolset_of(&self, tool: &str) -> Option<ToolGroup> {
        let filed = ToolGroup::parse(self.owners.get(tool)?);
        if let ToolGroup::Toolset(name) = &filed
            && let Some(catalog) = &self.dialect.catalog
            && !catalog.knows(name)
            && let Some(owner) = catalog.owner(tool)
        {
            return Some(ToolGroup::Toolset(owner.to_owned()));
        }
        Some(filed)
    }
}

/// One list of the config. The probe gives the two as a pair.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Migration {
    pub before: Option<Vec<String>>,
    pub after: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct PlatformFacts {
    #[serde(flatten)]
    pub request: Request,
    /// Tool names before tool search hides some.
    pub offered: Names,
    pub toolsets: Names,
    pub context_length: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct JobFacts {
    pub shape: JobShape,
    #[serde(flatten)]
    pub found: PlatformFacts,
}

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
            unmeasured,
            ..Figures::default()
        };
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
            figures
                .skills
                .extend(sections::skill_lines(&found.request.system));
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
        let name = if matches!(sections::Section::of(&name), sections::Section::Heading(_)) {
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
        for schema in &request.tools {
            if let Some(name) = Request::tool_field(schema, "name")
                && let Some(tool) = self.tools.get_mut(name)
                && tool.description.is_empty()
            {
                let text = mask(Request::tool_field(schema, "description").unwrap_or(""));
                tool.description = text.lines().map(str::to_owned).collect();
            }
        }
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
