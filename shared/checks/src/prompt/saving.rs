//! What an edit of the config really does to the requests.

use super::growth::comparable;
use lean_home::Names;
use lean_prompt::{BRIDGE, Figures, SKILLS_INDEX, TOOL_SEARCH};
use lean_text::{exact, list, percent, t};
use std::collections::{BTreeMap, BTreeSet};

/// The figures before and after an edit, with the same MCP servers measured in both.
pub struct Saving {
    before: Figures,
    after: Figures,
}

impl Saving {
    pub fn new(before: &Figures, after: &Figures) -> Self {
        Self {
            before: before.clone(),
            after: comparable(after, before),
        }
    }

    pub fn source(&self) -> lean_prompt::Source {
        self.before.source
    }

    /// The tools that each platform would gain.
    pub fn gains(&self) -> BTreeMap<String, Names> {
        let gained = |(platform, cost): (&String, &lean_prompt::Cost)| {
            let had: Vec<_> = self
                .before
                .platforms
                .get(platform)
                .into_iter()
                .flat_map(|cost| cost.offered())
                .collect();
            let is_flaky = |tool: &str| {
                self.after
                    .server(tool)
                    .is_some_and(|server| self.before.unmeasured.contains_key(server))
            };
            let new = cost.offered().filter(|tool| {
                !had.contains(tool) && !BRIDGE.contains(&tool.as_str()) && !is_flaky(tool)
            });
            (platform.clone(), new.cloned().collect::<Names>())
        };
        self.after
            .platforms
            .iter()
            .map(gained)
            .filter(|(_, tools)| !tools.is_empty())
            .collect()
    }

    /// Bytes per request by platform; negative where it grows.
    pub fn bytes(&self) -> BTreeMap<&String, i64> {
        let pairs = super::difference::Pair::all(&self.before, &self.after);
        pairs
            .map(|(platform, pair)| (platform, pair.before.total as i64 - pair.now.total as i64))
            .collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let changed = super::difference::Pair::all(&self.before, &self.after)
            .filter(|(_, pair)| pair.before.total != pair.now.total);
        let line = |(platform, pair): (&String, super::difference::Pair)| {
            let (before, now) = (pair.before.total, pair.now.total);
            let (from, to, bytes, share) = (
                exact(before),
                exact(now),
                exact(before.abs_diff(now)),
                percent(before.abs_diff(now), before),
            );
            match now < before {
                true => format!("  {}", t!("saves", platform, from, to, bytes, share)),
                false => format!("  {}", t!("costs", platform, from, to, bytes, share)),
            }
        };
        let mut lines: Vec<_> = changed.map(line).collect();
        lines.insert(
            0,
            if lines.is_empty() {
                t!("saves-nothing")
            } else {
                t!("saving-title")
            },
        );
        lines.extend(
            self.gains().iter().map(|(platform, tools)| {
                format!("  {}", t!("gains", platform, tools = list(tools)))
            }),
        );
        lines
    }

    /// Takes the saving out of the baseline. Nothing rises, so growth that was never accepted stays a finding.
    pub fn lower(&self, figures: &mut Figures, servers: &Names) {
        let owners = figures.clone();
        for (platform, pair) in super::difference::Pair::all(&self.before, &self.after) {
            let Some(cost) = figures.platforms.get_mut(platform) else {
                continue;
            };
            let offered = |cost: &lean_prompt::Cost, tool: &String| {
                cost.tool_bytes.contains_key(tool) || cost.deferred.contains(tool)
            };
            let went = |tool: &String| {
                let was_carried = owners.server(tool).is_some_and(|server| {
                    pair.before.unmeasured.contains(server) && !pair.now.unmeasured.contains(server)
                });
                (offered(pair.before, tool) || was_carried) && !offered(pair.now, tool)
            };
            for tool in cost
                .offered()
                .filter(|tool| went(tool))
                .cloned()
                .collect::<Vec<_>>()
            {
                cost.remove_tool(&tool);
            }
            for (tool, now) in &pair.now.tool_bytes {
                if pair
                    .before
                    .tool_bytes
                    .get(tool)
                    .is_some_and(|before| now < before)
                    && let Some(accepted) = cost
                        .tool_bytes
                        .get(tool)
                        .copied()
                        .filter(|accepted| now < accepted)
                {
                    cost.tool_bytes.insert(tool.clone(), *now);
                    cost.tools = cost.tools.saturating_sub(accepted - now);
                    if tool == TOOL_SEARCH {
                        cost.listing_bytes = pair.now.listing_bytes.clone();
                    }
                }
            }
            cost.deferred.retain(|tool| !went(tool));
            cost.unmeasured.retain(|server| servers.contains(server));
            for section in pair
                .before
                .sections
                .keys()
                .chain(pair.now.sections.keys())
                .collect::<BTreeSet<_>>()
            {
                let [before, now] = [pair.before, pair.now]
                    .map(|cost| cost.sections.get(section).copied().unwrap_or(0));
                let bytes = cost.sections.entry(section.clone()).or_default();
                if now < before {
                    *bytes = now.min(*bytes);
                } else if pair.now.system_prompt <= pair.before.system_prompt {
                    // When a heading goes, the text after it counts under another section.
                    *bytes += now - before;
                }
            }
            cost.sections.retain(|_, bytes| *bytes > 0);
            cost.skills_index = cost.sections.get(SKILLS_INDEX).copied().unwrap_or(0);
            cost.system_prompt = cost.sections.values().sum();
            cost.total = cost.system_prompt + cost.tools;
        }
        let offered: Names = figures
            .platforms
            .values()
            .flat_map(|cost| cost.offered())
            .cloned()
            .collect();
        figures.tools.retain(|tool, _| offered.contains(tool));
        figures.skills.retain(|skill, _| {
            self.after.skills.contains_key(skill) || !self.before.skills.contains_key(skill)
        });
        figures
            .unmeasured
            .retain(|server, _| servers.contains(server));
    }
}
