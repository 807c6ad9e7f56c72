//! The tools of a body, wherever it has them, and what each belongs to.

use crate::facts::PlatformFacts;
use crate::request::{Request, json_size};
use lean_home::Names;
use lean_home::toolsets::ToolGroup;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// So many tools with one first word are taken to come from a server of that name.
const LEAST_SHARING_A_PREFIX: usize = 3;
/// Tools that begin with one of these share no more than what they do.
const VERBS: [&str; 24] = [
    "add", "apply", "check", "create", "delete", "edit", "execute", "fetch", "find", "generate",
    "get", "list", "load", "open", "query", "read", "remove", "run", "save", "search", "send",
    "set", "update", "write",
];

#[derive(Default)]
pub(super) struct Tools {
    pub described: Vec<Value>,
    pub deferred: BTreeMap<String, u64>,
    pub remote_servers: Names,
}

impl Tools {
    /// `None` if some are not a list.
    pub fn take(fields: &mut Map<String, Value>) -> Option<Self> {
        // `functions` is the older name in Chat Completions.
        let mut lists = vec![fields.remove("tools"), fields.remove("functions")];
        for key in ["messages", "input"] {
            if let Some(Value::Array(turns)) = fields.get_mut(key) {
                for turn in turns.iter_mut().filter_map(Value::as_object_mut) {
                    // Other items list tools that came in the course of the conversation.
                    let is_given = turn.contains_key("role")
                        || turn
                            .get("type")
                            .is_some_and(|kind| kind == "additional_tools");
                    if is_given {
                        lists.push(turn.remove("tools"));
                    }
                }
            }
        }
        let mut tools = Self::default();
        for list in lists {
            match list {
                Some(Value::Array(list)) => tools.add(list),
                Some(Value::Null) | None => {}
                Some(_) => return None,
            }
        }
        if let Some(Value::Array(servers)) = fields.remove("mcp_servers") {
            tools.remote_servers.extend(servers.iter().map(server_name));
        }
        Some(tools)
    }

    fn add(&mut self, list: Vec<Value>) {
        for mut tool in list {
            if matches!(tool["type"].as_str(), Some("mcp" | "mcp_toolset")) {
                self.remote_servers.insert(server_name(&tool));
            } else if is_deferred(&tool) {
                let name = Request::tool_name(&tool).to_owned();
                self.deferred.insert(name, json_size(&tool));
            } else {
                self.take_deferred_members(&mut tool);
                self.described.push(tool);
            }
        }
    }

    fn take_deferred_members(&mut self, tool: &mut Value) {
        let namespace = Request::tool_name(tool).to_owned();
        if let Some(Value::Array(members)) = tool.get_mut("tools") {
            for member in members.extract_if(.., |member| is_deferred(member)) {
                let name = Request::member_name(&namespace, &member);
                self.deferred.insert(name, json_size(&member));
            }
        }
    }
}

fn is_deferred(tool: &Value) -> bool {
    tool["defer_loading"] == true
}

/// Its URL may have a key in it, and so is no name.
fn server_name(entry: &Value) -> String {
    let keys = ["server_label", "mcp_server_name", "name"];
    let name = keys.iter().find_map(|key| entry[key].as_str());
    name.unwrap_or("?").to_owned()
}

/// A request does not say where a tool is from, but agents put the server's name before the tool's.
pub(super) fn owners(platform: &PlatformFacts) -> BTreeMap<String, String> {
    let mut names = platform.offered.clone();
    let mut namespaces = Names::new();
    for tool in platform.request.named_tools() {
        if tool.schema["tools"].is_array() {
            namespaces.insert(tool.name.clone());
        }
        names.insert(tool.name);
    }
    let mut sharers = BTreeMap::<&str, usize>::new();
    for word in names.iter().filter_map(|name| first_word(name)) {
        *sharers.entry(word).or_default() += 1;
    }

    let mut owners = BTreeMap::new();
    for name in &names {
        let namespace = name
            .split('.')
            .next()
            .filter(|start| namespaces.contains(*start));
        let shared_word = first_word(name).filter(|word| sharers[word] >= LEAST_SHARING_A_PREFIX);
        let group = if let Some(server) = marked_server(name) {
            ToolGroup::Server(server.to_owned())
        } else if let Some(prefix) = namespace.or(before_double_underscore(name)).or(shared_word) {
            ToolGroup::Toolset(prefix.to_owned())
        } else {
            continue;
        };
        owners.insert(name.clone(), group.to_string());
    }
    owners
}

/// From `mcp__SERVER__tool`, `mcp__SERVER.tool` or `mcp_SERVER_tool`.
fn marked_server(name: &str) -> Option<&str> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        return rest.split("__").next()?.split('.').next();
    }
    Some(name.strip_prefix("mcp_")?.split_once('_')?.0)
}

fn before_double_underscore(name: &str) -> Option<&str> {
    let (prefix, _) = name.split_once("__")?;
    (!prefix.is_empty()).then_some(prefix)
}

fn first_word(name: &str) -> Option<&str> {
    let (word, _) = name.split_once(['_', '.']).or(name.split_once('-'))?;
    (!word.is_empty() && !VERBS.contains(&word)).then_some(word)
}
