//! An entry of `mcp_servers`.

use crate::files;
use lean_config::{Entry, Node};
use std::path::Path;

/// Tools that Hermes itself adds for a server, and the key under `tools` that switches them.
pub struct Helpers {
    pub switch: &'static str,
    pub tools: [&'static str; 2],
}

pub const HELPERS: [Helpers; 2] = [
    Helpers {
        switch: "resources",
        tools: ["list_resources", "read_resource"],
    },
    Helpers {
        switch: "prompts",
        tools: ["list_prompts", "get_prompt"],
    },
];

#[derive(Clone, Debug)]
pub struct Server<'a> {
    pub name: String,
    pub entry: &'a Node,
}

impl<'a> Server<'a> {
    pub(crate) fn of_entry(entry: &'a Entry) -> Option<Self> {
        if !entry.value.is_map() {
            return None;
        }
        Some(Self {
            name: entry.name().into_owned(),
            entry: &entry.value,
        })
    }

    pub fn is_enabled(&self) -> bool {
        self.entry.get("enabled").switch().unwrap_or(true)
    }

    /// The command, and its arguments.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = self.entry.get("command").one_or_many();
        words.extend(self.entry.get("args").one_or_many());
        words
    }

    /// Connecting could refresh a token. `mcp-remote` is a local proxy that does its own OAuth.
    pub fn uses_oauth(&self) -> bool {
        let auth = self.entry.get("auth").str().unwrap_or("");
        auth.trim().eq_ignore_ascii_case("oauth")
            || self.arguments().iter().any(|word| is_mcp_remote(word))
    }

    /// Whether the settings under `tools` let this tool through, given its name in a request.
    pub fn offers(&self, tool: &str) -> bool {
        let filter = self.entry.get("tools");
        for helpers in HELPERS {
            if helpers.tools.iter().any(|own| self.is_tool(tool, own)) {
                return filter.get(helpers.switch).switch().unwrap_or(true);
            }
        }
        if filter.get("include").is_truthy() {
            self.is_listed(tool, filter.get("include"))
        } else {
            !self.is_listed(tool, filter.get("exclude"))
        }
    }

    fn is_listed(&self, tool: &str, list: &Node) -> bool {
        list.one_or_many().iter().any(|own| self.is_tool(tool, own))
    }

    /// Whether `tool`, as named in a request, is the one that the server itself calls `own`.
    pub fn is_tool(&self, tool: &str, own: &str) -> bool {
        self.own_name(tool) == Some(&wire_spelling(own))
    }

    pub fn own_name<'t>(&self, tool: &'t str) -> Option<&'t str> {
        own_name(&self.name, tool)
    }
}

/// What follows the server's prefix in a request: `mcp__SERVER__`, or `mcp_SERVER_` before 0.18.
pub fn own_name<'t>(server: &str, tool: &'t str) -> Option<&'t str> {
    let server = wire_spelling(server);
    tool.strip_prefix(&format!("mcp__{server}__"))
        .or(tool.strip_prefix(&format!("mcp_{server}_")))
}

/// With or without a folder before it, and a version after it.
fn is_mcp_remote(word: &str) -> bool {
    files::name(Path::new(word)).split('@').next() == Some("mcp-remote")
}

pub fn wire_spelling(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
