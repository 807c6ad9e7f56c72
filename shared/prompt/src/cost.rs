//! The fixed cost of one request.

use crate::deferred::TOOL_SEARCH;
use crate::request::{self, Request};
use crate::section::{MEMORY, SKILLS_INDEX, USER_PROFILE};
use lean_home::Names;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Bytes. `system_prompt` and `tools` add up to `total`, and `sections` to `system_prompt`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Cost {
    pub system_prompt: u64,
    pub skills_index: u64,
    pub memory: u64,
    pub user_profile: u64,
    pub tools: u64,
    pub total: u64,
    pub sections: BTreeMap<String, u64>,
    /// Each tool's schema. The list spends [`Cost::SEPARATOR`] more on each.
    pub tool_bytes: BTreeMap<String, u64>,
    /// Tools behind tool search: offered, but not described.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub deferred: Names,
    /// What each deferred tool takes in the listing of tool search. It is part of that tool's
    /// schema.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub listing_bytes: BTreeMap<String, u64>,
    /// The schemas of the tools that a request defers. They are not part of `total`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deferred_bytes: Option<u64>,
    /// MCP servers of this platform whose tools are missing from the figures.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub unmeasured: Names,
}

impl Cost {
    /// `, ` between two tools, or the list's two brackets.
    pub const SEPARATOR: u64 = request::SEPARATOR;

    /// `own_texts` are the user's own parts of the system prompt, by the place where they are
    /// edited.
    pub fn of(request: &Request, own_texts: &BTreeMap<String, String>) -> Self {
        let mut cost = Self {
            sections: request.section_bytes(own_texts),
            ..Self::default()
        };
        cost.skills_index = cost.section_bytes(SKILLS_INDEX);
        cost.memory = cost.section_bytes(MEMORY);
        cost.user_profile = cost.section_bytes(USER_PROFILE);
        cost.system_prompt = request.prompt_bytes();
        cost.total = cost.system_prompt;
        for tool in request.named_tools() {
            cost.add_tool(&tool.name, tool.bytes());
        }
        cost
    }

    fn section_bytes(&self, name: &str) -> u64 {
        self.sections.get(name).copied().unwrap_or(0)
    }

    pub fn add_tool(&mut self, name: &str, bytes: u64) {
        if let Some(known) = self.tool_bytes.get_mut(name) {
            // Tools of one name share an entry, which then holds the separator between them.
            *known += Self::SEPARATOR + bytes;
        } else {
            self.tool_bytes.insert(name.to_owned(), bytes);
        }
        self.tools += bytes + Self::SEPARATOR;
        self.total += bytes + Self::SEPARATOR;
    }

    /// Adds a tool behind tool search. Without tool search, nothing would list it.
    pub fn add_deferred(&mut self, name: &str, listing_bytes: u64) {
        self.deferred.insert(name.to_owned());
        if listing_bytes > 0
            && let Some(search) = self.tool_bytes.get_mut(TOOL_SEARCH)
        {
            *search += listing_bytes;
            self.tools += listing_bytes;
            self.total += listing_bytes;
            self.listing_bytes.insert(name.to_owned(), listing_bytes);
        }
    }

    /// Takes out its schema, or its part of the listing.
    pub fn remove_tool(&mut self, name: &str) {
        let mut saved = 0;
        if let Some(schema) = self.tool_bytes.remove(name) {
            saved += schema + Self::SEPARATOR;
        }
        if let Some(listed) = self.listing_bytes.remove(name)
            && let Some(search) = self.tool_bytes.get_mut(TOOL_SEARCH)
        {
            let listed = listed.min(*search);
            *search -= listed;
            saved += listed;
        }
        if name == TOOL_SEARCH {
            self.listing_bytes.clear();
        }
        self.tools = self.tools.saturating_sub(saved);
        self.total = self.total.saturating_sub(saved);
    }

    /// What each tool adds to the request, by its schema or in the listing. These add up to
    /// `tools`.
    pub fn tool_weights(&self) -> BTreeMap<String, u64> {
        let mut weights = self.listing_bytes.clone();
        for (tool, schema) in &self.tool_bytes {
            let mut weight = schema + Self::SEPARATOR;
            if tool == TOOL_SEARCH {
                // The listing in its description counts for the tools that are listed.
                weight = weight.saturating_sub(self.listing_bytes.values().sum());
            }
            weights.insert(tool.clone(), weight);
        }
        weights
    }

    pub fn offers(&self, tool: &str) -> bool {
        self.tool_bytes.contains_key(tool) || self.deferred.contains(tool)
    }

    /// Every tool that the model can call.
    pub fn offered(&self) -> impl Iterator<Item = &String> {
        self.tool_bytes.keys().chain(&self.deferred)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::json_size;
    use serde_json::json;

    #[test]
    fn the_parts_add_up_even_with_a_repeated_name() {
        let tools = vec![
            json!({"function": {"name": "a"}}),
            json!({"name": "b"}),
            json!({"name": "b"}),
            json!({"type": "namespace", "name": "n", "tools": [{"name": "c"}, {"name": "d"}]}),
        ];
        let request = Request {
            system: "Hi\n\n# Rules\nNone".into(),
            tools: tools.clone(),
            layout: None,
        };
        let cost = Cost::of(&request, &BTreeMap::new());
        assert_eq!(cost.tools, json_size(&tools.into()));
        let with_separators = cost
            .tool_bytes
            .values()
            .map(|bytes| bytes + Cost::SEPARATOR);
        assert_eq!(with_separators.sum::<u64>(), cost.tools);
        assert_eq!(cost.sections.values().sum::<u64>() + cost.tools, cost.total);
    }
}
