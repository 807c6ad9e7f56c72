//! Tools behind tool search. The request has no schema for them, but may list them in the
//! description of `tool_search`.

use crate::request::{Request, json_size};
use lean_home::Names;
use serde_json::Value;
use std::collections::BTreeMap;

/// The tool whose description holds the listing.
pub const TOOL_SEARCH: &str = "tool_search";
/// They stand in for the deferred tools, and so come and go with those.
pub const TOOL_SEARCH_TOOLS: [&str; 3] = [TOOL_SEARCH, "tool_describe", "tool_call"];

/// The tools that have a schema or are listed. The listing may give a large server as a count
/// alone.
pub(crate) fn described_or_listed(tools: &[Value]) -> Names {
    let mut names = Names::new();
    for tool in tools {
        if let Some(name) = Request::tool_field(tool, "name") {
            names.insert(name.to_owned());
        }
    }
    for line in listing(tools).lines() {
        for name in tools_named_in(line) {
            names.insert(name.to_owned());
        }
    }
    names
}

/// The bytes that each deferred tool takes in the listing. The tools of a toolset share its
/// heading.
pub(crate) fn listing_bytes(
    tools: &[Value],
    deferred: &Names,
    owners: &BTreeMap<String, String>,
) -> BTreeMap<String, u64> {
    let mut by_heading: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for tool in deferred {
        if let Some(owner) = owners.get(tool) {
            let heading = owner.strip_prefix("mcp-").unwrap_or(owner);
            by_heading.entry(heading).or_default().push(tool);
        }
    }

    let mut bytes = BTreeMap::new();
    for line in listing(tools).lines() {
        let mut sharers = tools_named_in(line);
        sharers.retain(|tool| deferred.contains(*tool));
        if sharers.is_empty()
            && let Some(heading) = heading_in(line)
            && let Some(members) = by_heading.get(heading)
        {
            sharers = members.clone();
        }
        share_out(line_bytes(line), &sharers, &mut bytes);
    }
    bytes
}

/// Empty without tool search.
fn listing(tools: &[Value]) -> &str {
    for tool in tools {
        if Request::tool_field(tool, "name") == Some(TOOL_SEARCH) {
            return Request::tool_field(tool, "description").unwrap_or("");
        }
    }
    ""
}

/// With its line break, as JSON spells both. The break takes as many bytes as the two quotes do.
fn line_bytes(line: &str) -> u64 {
    json_size(&line.into())
}

/// From `- NAME: what it does`, or when the listing must be short, `NAME, NAME`.
fn tools_named_in(line: &str) -> Vec<&str> {
    let words = match line.strip_prefix("- ") {
        Some(entry) => match entry.split_once(':') {
            Some((name, _)) => vec![name],
            None => vec![entry],
        },
        None => line.split(", ").collect(),
    };
    if words.iter().copied().all(is_tool_name) {
        words
    } else {
        Vec::new()
    }
}

fn is_tool_name(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

/// The toolset or server in `NAME tools (2):` or `NAME (2 tools — names not listed)`.
fn heading_in(line: &str) -> Option<&str> {
    let (heading, _) = line.split_once(" (")?;
    Some(heading.trim_end_matches(" tools"))
}

/// Evenly, and so that no byte is lost to rounding.
fn share_out(bytes: u64, tools: &[&str], shares: &mut BTreeMap<String, u64>) {
    let mut bytes_left = bytes;
    for (index, tool) in tools.iter().enumerate() {
        let tools_left = (tools.len() - index) as u64;
        let share = bytes_left / tools_left;
        *shares.entry((*tool).to_owned()).or_default() += share;
        bytes_left -= share;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const INTRODUCTION: &str = "Search 3 more tools (on demand).\n\nCatalog:";

    fn shares(listing: &str) -> BTreeMap<String, u64> {
        let description = format!("{INTRODUCTION}\n{listing}");
        let tools = [json!({"function": {"name": TOOL_SEARCH, "description": description}})];
        let owners: BTreeMap<String, String> = BTreeMap::from([
            ("mcp__a__x".into(), "mcp-a".into()),
            ("mcp__a__y".into(), "mcp-a".into()),
            ("todo_list".into(), "todo".into()),
        ]);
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
