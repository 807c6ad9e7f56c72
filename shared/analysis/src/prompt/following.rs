//! Makes accepted figures follow an edit.

use super::difference::Pair;
use super::saving::Saving;
use lean_snapshot::{Cost, Figures, Names, SKILLS_INDEX, TOOL_SEARCH, TOOL_SEARCH_TOOLS};
use std::collections::BTreeSet;

impl Saving {
    /// Takes the saving out of accepted figures. Nothing rises, so growth that was never accepted
    /// stays a finding.
    pub fn lower(&self, accepted: &mut Figures, enabled_servers: &Names) {
        let unchanged = accepted.clone();
        for pair in self.pairs() {
            let Some(cost) = accepted.platforms.get_mut(pair.platform) else {
                continue;
            };
            remove_dropped_tools(cost, pair, &unchanged);
            move_behind_search(cost, pair);
            lower_schemas(cost, pair);
            lower_sections(cost, pair);
            cost.unmeasured
                .retain(|server| enabled_servers.contains(server));
            cost.total = cost.system_prompt + cost.tools;
        }
        self.add_descriptions(accepted);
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

    /// Adds what the edit has brought back, and no other growth.
    pub fn raise(&self, accepted: &mut Figures) {
        for pair in self.pairs() {
            let Some(cost) = accepted.platforms.get_mut(pair.platform) else {
                continue;
            };
            add_returned_tools(cost, pair);
            // Otherwise `lower` has followed the sections already.
            if pair.now.system_prompt > pair.before.system_prompt {
                raise_sections(cost, pair);
            }
            cost.total = cost.system_prompt + cost.tools;
        }
        self.add_descriptions(accepted);
        for (skill, &bytes) in &self.after.skills {
            if !self.before.skills.contains_key(skill) {
                accepted.skills.insert(skill.clone(), bytes);
            }
        }
    }

    fn add_descriptions(&self, accepted: &mut Figures) {
        for tool in accepted.platforms.values().flat_map(Cost::offered) {
            if let Some(known) = self.after.tools.get(tool) {
                accepted
                    .tools
                    .entry(tool.clone())
                    .or_insert_with(|| known.clone());
            }
        }
    }
}

fn move_behind_search(cost: &mut Cost, pair: Pair) {
    for tool in &pair.now.deferred {
        if pair.before.tool_bytes.contains_key(tool) && cost.tool_bytes.contains_key(tool) {
            cost.remove_tool(tool);
            add_deferred(cost, tool, pair.now);
        }
    }
}

/// As `now` has it, and with the tools of tool search if they are not there yet.
fn add_deferred(cost: &mut Cost, tool: &str, now: &Cost) {
    for name in TOOL_SEARCH_TOOLS {
        if let Some(mut bytes) = now.tool_bytes.get(name).copied()
            && !cost.tool_bytes.contains_key(name)
        {
            if name == TOOL_SEARCH {
                bytes = bytes.saturating_sub(now.listing_bytes.values().sum());
            }
            cost.add_tool(name, bytes);
        }
    }
    cost.add_deferred(tool, now.listing_bytes.get(tool).copied().unwrap_or(0));
}

fn add_returned_tools(cost: &mut Cost, pair: Pair) {
    for (tool, &bytes) in &pair.now.tool_bytes {
        let is_new =
            !pair.before.tool_bytes.contains_key(tool) && !cost.tool_bytes.contains_key(tool);
        if is_new && !TOOL_SEARCH_TOOLS.contains(&tool.as_str()) {
            cost.remove_tool(tool);
            cost.deferred.remove(tool);
            cost.add_tool(tool, bytes);
        }
    }
    for tool in &pair.now.deferred {
        if !pair.before.offers(tool) && !cost.offers(tool) {
            add_deferred(cost, tool, pair.now);
        }
    }
}

fn raise_sections(cost: &mut Cost, pair: Pair) {
    for (section, &now) in &pair.now.sections {
        let before = pair.before.sections.get(section).copied().unwrap_or(0);
        *cost.sections.entry(section.clone()).or_default() += now.saturating_sub(before);
    }
    add_up_sections(cost);
}

fn remove_dropped_tools(cost: &mut Cost, pair: Pair, accepted: &Figures) {
    // A server that was down is in neither measurement, and only leaves the list of the unmeasured.
    let dropped_servers = &pair.before.unmeasured - &pair.now.unmeasured;
    let tools: Vec<String> = cost.offered().cloned().collect();
    for tool in tools {
        let was_there = pair.before.offers(&tool) || accepted.is_from_any(&tool, &dropped_servers);
        if was_there && !pair.now.offers(&tool) {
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
    add_up_sections(cost);
}

fn add_up_sections(cost: &mut Cost) {
    cost.sections.retain(|_, bytes| *bytes > 0);
    cost.skills_index = cost.sections.get(SKILLS_INDEX).copied().unwrap_or(0);
    cost.system_prompt = cost.sections.values().sum();
}
