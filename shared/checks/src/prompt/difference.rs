//! What made one platform's request grow.

use super::{group_label, plain_name};
use lean_prompt::{Cost, DATE, Figures, MEMORY, SKILLS_INDEX, USER_PROFILE};
use lean_text::{list, size, t};
use std::collections::BTreeMap;

/// One platform in two sets of figures.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub earlier: &'a Figures,
    pub today: &'a Figures,
    pub before: &'a Cost,
    pub now: &'a Cost,
}

/// One part that grew.
#[derive(Clone, Debug)]
pub(crate) struct Increase {
    /// A toolset, an MCP server, `skills`, or a section of the system prompt.
    pub subject: String,
    pub bytes: u64,
    pub line: String,
    /// A whole toolset or server that was not there before.
    pub is_new_toolset: bool,
    /// Part of the agent itself, so an upgrade explains it.
    pub ships_with_agent: bool,
}

const NOT_GROWTH: [&str; 3] = [MEMORY, USER_PROFILE, DATE];

/// The system prompt without what fills up or changes by itself.
pub(crate) fn settled_prompt(cost: &Cost) -> u64 {
    cost.system_prompt.saturating_sub(
        NOT_GROWTH
            .iter()
            .filter_map(|name| cost.sections.get(*name))
            .sum(),
    )
}

/// The names that grew, each with its gain, the largest first.
pub(crate) fn gains<'a>(
    before: &BTreeMap<String, u64>,
    now: &'a BTreeMap<String, u64>,
) -> Vec<(&'a str, u64)> {
    let gain = |(name, bytes): (&'a String, &u64)| {
        (
            name.as_str(),
            bytes.saturating_sub(before.get(name).copied().unwrap_or(0)),
        )
    };
    let mut gains: Vec<_> = now
        .iter()
        .map(gain)
        .filter(|(_, bytes)| *bytes > 0)
        .collect();
    gains.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    gains
}

impl<'a> Pair<'a> {
    /// The platforms that both have.
    pub fn all(
        earlier: &'a Figures,
        today: &'a Figures,
    ) -> impl Iterator<Item = (&'a String, Self)> {
        let pair = move |(platform, now)| {
            Some((
                platform,
                Self {
                    earlier,
                    today,
                    before: earlier.platforms.get(platform)?,
                    now,
                },
            ))
        };
        today.platforms.iter().filter_map(pair)
    }

    /// All parts that grew, the largest gain first.
    pub fn increases(&self) -> Vec<Increase> {
        let mut increases = [self.toolsets(), self.sections()].concat();
        increases.sort_by_key(|increase| std::cmp::Reverse(increase.bytes));
        increases
    }

    pub fn toolsets(&self) -> Vec<Increase> {
        let (before, now) = (
            self.earlier.toolsets(self.before),
            self.today.toolsets(self.now),
        );
        let weights = self.now.tool_weights();
        let grown = gains(&self.before.tool_weights(), &weights);
        let increase = |(group, bytes): (&str, u64)| {
            let tools: Vec<_> = grown
                .iter()
                .map(|(tool, _)| *tool)
                .filter(|tool| self.today.group(tool) == group)
                .collect();
            let name = group_label(group);
            let gain = size(bytes);
            let is_new = !self
                .before
                .offered()
                .any(|tool| self.earlier.group(tool) == group);
            let line = match (is_new, tools == [group]) {
                (true, true) => t!("new-part", name, gain),
                (true, false) if tools.len() > 3 => {
                    t!("new-toolset", name, gain, count = tools.len())
                }
                (true, false) => t!("new-part", name = format!("{name}: {}", list(&tools)), gain),
                (false, true) => t!("larger-part", name, gain),
                (false, false) => t!(
                    "larger-part",
                    name = format!("{name}: {}", list(&tools)),
                    gain
                ),
            };
            let is_toolset = tools.iter().any(|tool| {
                self.today
                    .tools
                    .get(*tool)
                    .is_some_and(|tool| tool.toolset.is_some())
            });
            let ships_with_agent = !group.starts_with("mcp-");
            Increase {
                subject: plain_name(group).to_owned(),
                bytes,
                line,
                is_new_toolset: is_new && is_toolset,
                ships_with_agent,
            }
        };
        gains(&before, &now).into_iter().map(increase).collect()
    }

    pub fn sections(&self) -> Vec<Increase> {
        let increase = |(section, bytes): (&str, u64)| {
            let (name, gain) = (section_label(section), size(bytes));
            let skills = gains(&self.earlier.skills, &self.today.skills);
            let (subject, line) = match section {
                SKILLS_INDEX if !skills.is_empty() => (
                    "skills",
                    t!(
                        "new-skills",
                        gain,
                        names = list(skills.iter().map(|(name, _)| name))
                    ),
                ),
                SKILLS_INDEX => ("skills", t!("larger-part", name, gain)),
                _ if self.before.sections.contains_key(section) => {
                    (section, t!("larger-part", name, gain))
                }
                _ => (section, t!("new-part", name, gain)),
            };
            let ships_with_agent = section.starts_with('#') || section == "instructions";
            let subject = if ships_with_agent {
                "instructions"
            } else {
                subject.trim_start_matches("context: ")
            };
            Increase {
                subject: subject.to_owned(),
                bytes,
                line,
                is_new_toolset: false,
                ships_with_agent,
            }
        };
        let grown = gains(&self.before.sections, &self.now.sections).into_iter();
        grown
            .filter(|(section, _)| !NOT_GROWTH.contains(section))
            .map(increase)
            .collect()
    }
}

pub(crate) fn section_label(section: &str) -> String {
    match section {
        SKILLS_INDEX => t!("part-skills-index"),
        MEMORY => t!("part-memory"),
        USER_PROFILE => t!("part-user-profile"),
        "instructions" => t!("part-instructions"),
        other => other
            .strip_prefix("# ")
            .map_or_else(|| other.to_owned(), |title| t!("part-section", title)),
    }
}
