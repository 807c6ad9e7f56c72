//! The sections of config.yaml that the tools judge.

use crate::{Names, files, platforms};
use anyhow::Result;
use lean_config::{Document, Node, Style, SyntaxError, Value};
use std::path::{Path, PathBuf};

const SECTIONS: [&str; 24] = [
    "_config_version",
    "agent",
    "checkpoints",
    "context",
    "cron",
    "gateway",
    "known_builtin_toolsets",
    "known_plugin_toolsets",
    "logging",
    "mcp_servers",
    "memory",
    "model",
    "models",
    "platform_toolsets",
    "platforms",
    "region",
    "sessions",
    "skills",
    "stt",
    "terminal",
    "timezone",
    "tools",
    "toolsets",
    "wake_word",
];

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The user's file, byte for byte.
    pub text: String,
    /// With the administrator's file merged over it, as Hermes sees it.
    pub document: Document,
}

/// The administrator's settings, which beat the user's.
pub fn managed_path() -> PathBuf {
    Path::new(&std::env::var_os("HERMES_MANAGED_DIR").unwrap_or_else(|| "/etc/hermes".into()))
        .join("config.yaml")
}

fn sections() -> Vec<&'static str> {
    SECTIONS.into_iter().chain(platforms::known()).collect()
}

impl Settings {
    /// An absent file is an empty one. One that Hermes cannot parse fails with a [`SyntaxError`] inside.
    pub fn read(path: &Path) -> Result<Self> {
        let text = String::from_utf8(files::read(path, files::TEXT_LIMIT)?.unwrap_or_default())
            .map_err(|error| {
                let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = good.iter().filter(|byte| **byte == b'\n').count() + 1;
                SyntaxError {
                    line,
                    column: 1,
                    reason: lean_text::t!("not-utf8"),
                }
            })?;
        Self::parse(text)
    }

    pub fn parse(text: String) -> Result<Self> {
        let document = Document::sections(&text, &sections())?;
        Ok(Self::with_managed(text, document))
    }

    /// For a text that only Hermes's own loader takes. All its nodes are on line 1, and none can be edited.
    pub fn as_loaded(text: String, data: &serde_json::Value) -> Result<Self> {
        let document = Document::sections(&data.to_string(), &sections())?;
        Ok(Self::with_managed(text, document))
    }

    fn with_managed(text: String, mut document: Document) -> Self {
        // Hermes, too, goes on without an administrator's file that it cannot read.
        if let Ok(managed) = Document::sections(
            &files::text(&managed_path()).unwrap_or_default(),
            &sections(),
        ) && managed.root.is_map()
        {
            overlay(&mut document.root, managed.root);
        }
        Self { text, document }
    }

    pub fn at(&self, path: &[&str]) -> &Node {
        self.document.root.at(path)
    }

    /// A switch in any section, also one that the tools do not judge.
    pub fn switch(&self, path: &[String]) -> Option<bool> {
        self.document
            .root
            .at(path)
            .switch()
            .or_else(|| Document::parse(&self.text).ok()?.root.at(path).switch())
    }

    pub fn servers(&self) -> impl Iterator<Item = Server<'_>> {
        let entries = self
            .at(&["mcp_servers"])
            .entries()
            .iter()
            .filter(|entry| entry.value.is_map());
        entries.map(|entry| Server {
            name: entry.name().into_owned(),
            entry: &entry.value,
        })
    }

    pub fn server(&self, name: &str) -> Option<Server<'_>> {
        self.servers().find(|server| server.name == name)
    }

    /// The names in a flag's values, which may have several with commas. A server's own name may have one too.
    pub fn split_names(&self, values: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        for value in values {
            match self.server(value) {
                Some(server) => names.push(server.name),
                None => names.extend(value.split(',').map(str::to_owned)),
            }
        }
        names
    }

    pub fn enabled_servers(&self) -> Names {
        self.servers()
            .filter(Server::is_enabled)
            .map(|server| server.name)
            .collect()
    }

    pub fn config_version(&self) -> Option<u64> {
        self.at(&["_config_version"]).text()?.trim().parse().ok()
    }

    /// Whether the top-level `toolsets` key names kanban.
    pub fn opens_kanban(&self) -> bool {
        self.at(&["toolsets"])
            .one_or_many()
            .iter()
            .any(|name| name.contains("kanban"))
    }
}

fn overlay(base: &mut Node, mut over: Node) {
    match (&mut base.value, &mut over.value) {
        (Value::Map(own), Value::Map(theirs)) => {
            for mut entry in std::mem::take(theirs) {
                if let Some(known) = own.iter_mut().find(|known| known.name() == entry.name()) {
                    overlay(&mut known.value, entry.value);
                } else {
                    entry.value.style = Style::Alias;
                    own.push(entry);
                }
            }
        }
        _ => (base.value, base.style) = (over.value, Style::Alias),
    }
}

/// An entry of `mcp_servers`.
#[derive(Clone, Debug)]
pub struct Server<'a> {
    pub name: String,
    pub entry: &'a Node,
}

impl Server<'_> {
    pub fn is_enabled(&self) -> bool {
        self.entry.get("enabled").switch().unwrap_or(true)
    }

    pub fn arguments(&self) -> Vec<String> {
        [self.entry.get("command"), self.entry.get("args")]
            .into_iter()
            .flat_map(Node::one_or_many)
            .collect()
    }

    /// Connecting could refresh a token. `mcp-remote` is a local proxy that does its own OAuth.
    pub fn uses_oauth(&self) -> bool {
        self.entry
            .get("auth")
            .str()
            .is_some_and(|auth| auth.trim().eq_ignore_ascii_case("oauth"))
            || self
                .arguments()
                .iter()
                .any(|word| files::name(Path::new(word)).split('@').next() == Some("mcp-remote"))
    }

    /// Whether `tools.include` and `tools.exclude` let this tool through, given its name in a request.
    pub fn offers(&self, tool: &str) -> bool {
        let filter = self.entry.get("tools");
        let lists = |key| {
            filter
                .get(key)
                .one_or_many()
                .iter()
                .any(|own| self.is_tool(tool, own))
        };
        let helper = [("resource", "resources"), ("prompt", "prompts")]
            .into_iter()
            .find(|(one, many)| {
                [
                    format!("list_{many}"),
                    format!("read_{one}"),
                    format!("get_{one}"),
                ]
                .iter()
                .any(|own| self.is_tool(tool, own))
            });
        match helper {
            Some((_, switch)) => filter.get(switch).switch().unwrap_or(true),
            None if filter.get("include").is_truthy() => lists("include"),
            None => !lists("exclude"),
        }
    }

    /// Whether `tool`, as named in a request, is the one that the server itself calls `own`.
    pub fn is_tool(&self, tool: &str, own: &str) -> bool {
        self.own_name(tool) == Some(&wire_spelling(own))
    }

    /// What follows the server's prefix in a request: `mcp__SERVER__`, or `mcp_SERVER_` before 0.18.
    pub fn own_name<'t>(&self, tool: &'t str) -> Option<&'t str> {
        let server = wire_spelling(&self.name);
        tool.strip_prefix(&format!("mcp__{server}__"))
            .or_else(|| tool.strip_prefix(&format!("mcp_{server}_")))
    }
}

pub fn wire_spelling(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
