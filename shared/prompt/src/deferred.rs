//! Tools behind tool search. The request has no schema for them, but may list them in the description of `tool_search`.

use crate::{Request, json_size};
use lean_home::Names;
use std::collections::BTreeMap;

/// The tool whose description holds the listing.
pub const TOOL_SEARCH: &str = "tool_search";
/// They stand in for the deferred tools, and so come and go with those.
pub const BRIDGE: [&str; 3] = [TOOL_SEARCH, "tool_describe", "tool_call"];

fn lines(tools: &[serde_json::Value]) -> impl Iterator<Item = &str> {
    let search = tools
        .iter()
        .find(|tool| Request::field(tool, "name") == Some(TOOL_SEARCH));
    search
        .and_then(|tool| Request::field(tool, "description"))
        .unwrap_or("")
        .lines()
}

/// With its line break, as JSON spells both. The break takes as many bytes as the two quotes do.
fn line_bytes(line: &str) -> u64 {
    json_size(&line.into())
}

/// The tools that a line names: `- NAME: what it does`, or when the listing must be short, `NAME, NAME`.
fn named_in(line: &str) -> Vec<&str> {
    let names: Vec<&str> = match line.strip_prefix("- ") {
        Some(entry) => entry.split(':').take(1).collect(),
        None => line.split(", ").collect(),
    };
    let is_name = |name: &&str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
    };
    if names.iter().all(is_name) {
        names
    } else {
        Vec::new()
    }
}

/// The tools that have a schema or are listed. The listing may give a large server as a count alone.
pub(crate) fn described_or_listed(tools: &[serde_json::Value]) -> Names {
    let described = tools.iter().filter_map(|tool| Request::field(tool, "name"));
    described
        .chain(lines(tools).flat_map(named_in))
        .map(str::to_owned)
        .collect()
}

/// The bytes that each deferred tool takes in the listing. The tools of a toolset share its heading.
pub(crate) fn listing_bytes(
    tools: &[serde_json::Value],
    deferred: &Names,
    owners: &BTreeMap<String, String>,
) -> BTreeMap<String, u64> {
    let mut by_heading = BTreeMap::<&str, Vec<&str>>::new();
    for tool in deferred {
        if let Some(owner) = owners.get(tool) {
            by_heading
                .entry(owner.strip_prefix("mcp-").unwrap_or(owner))
                .or_default()
                .push(tool);
        }
    }
    let mut bytes = BTreeMap::new();
    for line in lines(tools) {
        let mut sharers = named_in(line);
        sharers.retain(|tool| deferred.contains(*tool));
        if sharers.is_empty()
            && let Some((heading, _)) = line.split_once(" (")
        {
            sharers = by_heading
                .get(heading.trim_end_matches(" tools"))
                .cloned()
                .unwrap_or_default();
        }
        let mut left = line_bytes(line);
        for (done, tool) in sharers.iter().enumerate() {
            let share = left / (sharers.len() - done) as u64;
            *bytes.entry((*tool).to_owned()).or_default() += share;
            left -= share;
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const INTRODUCTION: &str = "Search 3 more tools (on demand).\n\nCatalog:";

    fn shares(listing: &str) -> BTreeMap<String, u64> {
        let tools = [
            json!({"function": {"name": TOOL_SEARCH, "description": format!("{INTRODUCTION}\n{listing}")}}),
        ];
        let owners = [
            ("mcp__a__x", "mcp-a"),
            ("mcp__a__y", "mcp-a"),
            ("todo_list", "todo"),
        ];
        let owners =
            BTreeMap::from(owners.map(|(tool, owner)| (tool.to_owned(), owner.to_owned())));
        listing_bytes(&tools, &owners.keys().cloned().collect(), &owners)
    }

    #[test]
    fn each_form_of_the_listing_is_shared_out_to_the_byte() {
        let todo = "todo tools (1):\n- todo_list: Keeps a \"list\"…";
        for server in [
            "a tools (2):\n- mcp__a__x: Reads (all) files.\n- mcp__a__y",
            "a tools (2):\nmcp__a__x, mcp__a__y",
            "a (2 tools — names not listed)",
        ] {
            let shares = shares(&format!("{server}\n{todo}"));
            assert_eq!(
                shares["mcp__a__x"] + shares["mcp__a__y"],
                json_size(&server.into()),
                "{server}"
            );
            assert_eq!(shares["todo_list"], json_size(&todo.into()));
        }
    }

    #[test]
    fn without_a_listing_a_deferred_tool_is_free() {
        assert!(shares("").is_empty());
    }
}
