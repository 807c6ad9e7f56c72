//! What made one platform's request grow.

use super::labels::{group_label, section_label};
use lean_snapshot::{Cost, Figures, SKILLS_INDEX, Section, Source, ToolGroup};
use lean_text::{list, size, t};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Of a new toolset with more tools, only their number is given.
const MOST_TOOLS_NAMED: usize = 3;

/// One platform in two sets of figures.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub platform: &'a str,
    pub earlier: &'a Figures,
    pub today: &'a Figures,
    pub before: &'a Cost,
    pub now: &'a Cost,
}

/// One part that grew.
#[derive(Clone, Debug)]
pub struct Increase {
    /// A toolset, an MCP server, [`Increase::SKILLS`], or a section of the system prompt.
    pub subject: String,
    pub bytes: u64,
    pub line: String,
    /// A whole toolset or server that was not there before.
    pub is_new_toolset: bool,
    /// Part of the agent itself, so an upgrade explains it.
    pub ships_with_agent: bool,
}

impl Increase {
    /// The subject of the skills index.
    pub const SKILLS: &'static str = "skills";
    /// The subject of all that the agent itself says.
    pub const INSTRUCTIONS: &'static str = "instructions";
}

/// Today's figures with the same MCP servers as the earlier ones: absence is no saving, and a
/// return no growth.
pub fn comparable(today: &Figures, earlier: &Figures) -> Figures {
    let mut figures = today.carrying(earlier);
    for server in earlier.unmeasured.keys() {
        if earlier.has_server(server) {
            continue;
        }
        for tool in today.tools_of(&ToolGroup::Server(server.clone())) {
            for cost in figures.platforms.values_mut() {
                cost.remove_tool(tool);
            }
        }
    }
    figures
}

/// The line that says so, if the agent was upgraded in between.
pub fn version_change(earlier: &Figures, today: &Figures) -> Option<String> {
    let before = earlier.version.as_ref()?;
    let now = today.version.as_ref()?;
    if before == now {
        return None;
    }
    Some(t!(
        "version-change",
        agent = today.source.name(),
        before,
        now
    ))
}

/// The system prompt without what fills up or changes by itself.
pub fn settled_prompt(cost: &Cost) -> u64 {
    let mut bytes = cost.system_prompt;
    for (key, &section_bytes) in &cost.sections {
        if Section::of(key).is_unsettled() {
            bytes = bytes.saturating_sub(section_bytes);
        }
    }
    bytes
}

/// The keys that grew, each with its gain, the largest first.
pub fn largest_gains<'a, Key: Ord>(
    before: &BTreeMap<Key, u64>,
    now: &'a BTreeMap<Key, u64>,
) -> Vec<(&'a Key, u64)> {
    let mut gains = Vec::new();
    for (key, &bytes) in now {
        let earlier = before.get(key).copied().unwrap_or(0);
        if bytes > earlier {
            gains.push((key, bytes - earlier));
        }
    }
    gains.sort_by_key(|(_, gain)| Reverse(*gain));
    gains
}

impl<'a> Pair<'a> {
    /// The platforms that both have.
    pub fn all(earlier: &'a Figures, today: &'a Figures) -> Vec<Self> {
        let mut pairs = Vec::new();
        for (platform, now) in &today.platforms {
            if let Some(before) = earlier.platforms.get(platform) {
                pairs.push(Self {
                    platform,
                    earlier,
                    today,
                    before,
                    now,
                });
            }
        }
        pairs
    }

    /// Negative where the request shrinks.
    pub fn growth(&self) -> i64 {
        self.now.total as i64 - self.before.total as i64
    }

    /// All parts that grew, the largest gain first.
    pub fn increases(&self) -> Vec<Increase> {
        let mut increases = self.grown_toolsets();
        increases.extend(self.grown_sections());
        increases.sort_by_key(|increase| Reverse(increase.bytes));
        increases
    }

    pub fn grown_toolsets(&self) -> Vec<Increase> {
        let weights = self.now.tool_weights();
        let grown_tools = largest_gains(&self.before.tool_weights(), &weights);
        let groups = self.today.toolsets(self.now);
        let mut groups_before = BTreeMap::new();
        for (tool, bytes) in self.before.tool_weights() {
            *groups_before.entry(self.group_before(&tool)).or_default() += bytes;
        }
        let mut increases = Vec::new();
        for (group, bytes) in largest_gains(&groups_before, &groups) {
            let mut tools = Vec::new();
            for (tool, _) in &grown_tools {
                if self.today.group(tool) == *group {
                    tools.push(tool.as_str());
                }
            }
            increases.push(self.toolset_increase(group, &tools, bytes));
        }
        increases
    }

    /// The groups of a request are read from its tools' names, so a new tool can change another's.
    fn group_before(&self, tool: &str) -> ToolGroup {
        if self.today.source == Source::Request && self.today.tools.contains_key(tool) {
            self.today.group(tool)
        } else {
            self.earlier.group(tool)
        }
    }

    /// `tools` are those of the group that grew.
    fn toolset_increase(&self, group: &ToolGroup, tools: &[&str], bytes: u64) -> Increase {
        let is_new = !self
            .before
            .offered()
            .any(|tool| self.group_before(tool) == *group);
        let label = group_label(group);
        let gain = size(bytes);
        let line = if is_new && tools.len() > MOST_TOOLS_NAMED {
            t!("new-toolset", name = label, gain, count = tools.len())
        } else {
            let is_one_tool = tools == [group.to_string()];
            let name = if is_one_tool {
                label
            } else {
                t!("labelled", label, text = list(tools))
            };
            if is_new {
                t!("new-part", name, gain)
            } else {
                t!("larger-part", name, gain)
            }
        };
        let is_toolset = tools
            .iter()
            .any(|tool| self.today.known_group(tool).is_some());
        Increase {
            subject: group.name().to_owned(),
            bytes,
            line,
            is_new_toolset: is_new && is_toolset,
            ships_with_agent: group.server().is_none(),
        }
    }

    pub fn grown_sections(&self) -> Vec<Increase> {
        let mut increases = Vec::new();
        for (section, bytes) in largest_gains(&self.before.sections, &self.now.sections) {
            let kind = Section::of(section);
            let subject = match kind {
                Section::Memory | Section::UserProfile | Section::Date | Section::Folders => {
                    continue;
                }
                Section::Instructions | Section::Heading(_) | Section::UserContext => {
                    Increase::INSTRUCTIONS
                }
                Section::ResponseSchema => section,
                Section::SkillsIndex => Increase::SKILLS,
                Section::Context(name) | Section::OwnText(name) | Section::Field(name) => name,
            };
            let ships_with_agent = matches!(kind, Section::Instructions | Section::Heading(_));
            increases.push(Increase {
                subject: subject.to_owned(),
                bytes,
                line: self.section_line(section, bytes),
                is_new_toolset: false,
                ships_with_agent,
            });
        }
        increases
    }

    fn section_line(&self, section: &str, bytes: u64) -> String {
        let name = section_label(section);
        let gain = size(bytes);
        if section == SKILLS_INDEX {
            let skills = largest_gains(&self.earlier.skills, &self.today.skills);
            if !skills.is_empty() {
                return t!(
                    "new-skills",
                    gain,
                    names = list(skills.iter().map(|(name, _)| name))
                );
            }
        } else if !self.before.sections.contains_key(section) {
            return t!("new-part", name, gain);
        }
        t!("larger-part", name, gain)
    }
}
