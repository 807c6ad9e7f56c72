//! What an edit of the config really does to the requests.

use super::difference::{Pair, comparable};
use lean_snapshot::{Cost, Figures, Names, SKILLS_INDEX, Source, TOOL_SEARCH, TOOL_SEARCH_TOOLS};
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

    pub fn source(&self) -> Source {
        self.before.source
    }

    fn pairs(&self) -> Vec<Pair<'_>> {
        Pair::all(&self.before, &self.after)
    }

    /// The tools that each platform would gain.
    pub fn gains(&self) -> BTreeMap<String, Names> {
        // A server that answers only now and then is no gain.
        let unmeasured: Names = self.before.unmeasured.keys().cloned().collect();
        let mut gains = BTreeMap::<String, Names>::new();
        for (platform, cost) in &self.after.platforms {
            let before = self.before.platforms.get(platform);
            for tool in cost.offered() {
                let was_there = before.is_some_and(|before| offers(before, tool));
                if !was_there
                    && !TOOL_SEARCH_TOOLS.contains(&tool.as_str())
                    && !self.after.is_from_any(tool, &unmeasured)
                {
                    gains
                        .entry(platform.clone())
                        .or_default()
                        .insert(tool.clone());
                }
            }
        }
        gains
    }

    /// Bytes per request by platform; negative where it grows.
    pub fn bytes(&self) -> BTreeMap<String, i64> {
        self.pairs()
            .iter()
            .map(|pair| (pair.platform.to_owned(), -pair.growth()))
            .collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let mut changed = self.pairs();
        changed.retain(|pair| pair.growth() != 0);
        let title = if changed.is_empty() {
            t!("saves-nothing")
        } else {
            t!("saving-title")
        };
        let mut lines = vec![title];
        for pair in changed {
            lines.push(format!("  {}", change_line(pair)));
        }
        for (platform, tools) in self.gains() {
            lines.push(format!("  {}", t!("gains", platform, tools = list(tools))));
        }
        lines
    }

    /// Takes the saving out of accepted figures. Nothing rises, so growth that was never accepted
    /// stays a finding.
    pub fn lower(&self, accepted: &mut Figures, enabled_servers: &Names) {
        let unchanged = accepted.clone();
        for pair in self.pairs() {
            let Some(cost) = accepted.platforms.get_mut(pair.platform) else {
                continue;
            };
            remove_dropped_tools(cost, pair, &unchanged);
            lower_schemas(cost, pair);
            lower_sections(cost, pair);
            cost.unmeasured
                .retain(|server| enabled_servers.contains(server));
            cost.total = cost.system_prompt + cost.tools;
        }
        let offered: Names = accepted
            .platforms
            .values()
            .flat_map(Cost::offered)
            .cloned()
            .collect();
        accepted.tools.retain(|tool, _| offered.contains(tool));
        accepted.skills.retain(|skill, _| {
            self.after.skills.contains_key(skill) || !self.before.skills.contains_key(skill)
        });
        accepted
            .unmeasured
            .retain(|server, _| enabled_servers.contains(server));
    }
}

fn change_line(pair: Pair) -> String {
    let platform = pair.platform;
    let from = exact(pair.before.total);
    let to = exact(pair.now.total);
    let bytes = exact(pair.growth().unsigned_abs());
    let share = percent(pair.growth().unsigned_abs(), pair.before.total);
    if pair.growth() < 0 {
        t!("saves", platform, from, to, bytes, share)
    } else {
        t!("costs", platform, from, to, bytes, share)
    }
}

fn offers(cost: &Cost, tool: &str) -> bool {
    cost.tool_bytes.contains_key(tool) || cost.deferred.contains(tool)
}

fn remove_dropped_tools(cost: &mut Cost, pair: Pair, accepted: &Figures) {
    // A server that was down is in neither measurement, and only leaves the list of the unmeasured.
    let dropped_servers = &pair.before.unmeasured - &pair.now.unmeasured;
    let tools: Vec<String> = cost.offered().cloned().collect();
    for tool in tools {
        let was_there = offers(pair.before, &tool) || accepted.is_from_any(&tool, &dropped_servers);
        if was_there && !offers(pair.now, &tool) {
            cost.remove_tool(&tool);
            cost.deferred.remove(&tool);
        }
    }
}

fn lower_schemas(cost: &mut Cost, pair: Pair) {
    for (tool, &now) in &pair.now.tool_bytes {
        if let Some(&before) = pair.before.tool_bytes.get(tool)
            && let Some(&accepted) = cost.tool_bytes.get(tool)
            && now < before.min(accepted)
        {
            cost.tool_bytes.insert(tool.clone(), now);
            cost.tools = cost.tools.saturating_sub(accepted - now);
            if tool == TOOL_SEARCH {
                cost.listing_bytes = pair.now.listing_bytes.clone();
            }
        }
    }
}

fn lower_sections(cost: &mut Cost, pair: Pair) {
    let sections: BTreeSet<_> = pair
        .before
        .sections
        .keys()
        .chain(pair.now.sections.keys())
        .collect();
    for section in sections {
        let before = pair.before.sections.get(section).copied().unwrap_or(0);
        let now = pair.now.sections.get(section).copied().unwrap_or(0);
        let accepted = cost.sections.entry(section.clone()).or_default();
        if now < before {
            *accepted = now.min(*accepted);
        } else if pair.now.system_prompt <= pair.before.system_prompt {
            // When a heading goes, the text after it counts under another section.
            *accepted += now - before;
        }
    }
    cost.sections.retain(|_, bytes| *bytes > 0);
    cost.skills_index = cost.sections.get(SKILLS_INDEX).copied().unwrap_or(0);
    cost.system_prompt = cost.sections.values().sum();
}
