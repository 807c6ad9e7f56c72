//! The sections of config.yaml that the tools judge.

use crate::server::Server;
use crate::{Names, files};
use anyhow::Result;
use lean_config::{Document, Node, Style, SyntaxError, Value};
use std::path::{Path, PathBuf};

/// The key of the config that has each platform's list of toolsets.
pub const LISTS: &str = "platform_toolsets";

const SECTIONS: [&str; 27] = [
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
    LISTS,
    "platforms",
    "plugins",
    "region",
    "routing",
    "sessions",
    "skills",
    "speech",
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
    /// With the administrator's settings merged over it, as Hermes sees it.
    pub document: Document,
    managed: Option<Node>,
}

/// The administrator's settings, which beat the user's.
pub fn managed_path() -> PathBuf {
    let dir = std::env::var_os("HERMES_MANAGED_DIR").unwrap_or("/etc/hermes".into());
    Path::new(&dir).join("config.yaml")
}

fn parse_sections(text: &str) -> Result<Document, SyntaxError> {
    let mut sections = SECTIONS.to_vec();
    sections.extend(crate::platforms::known());
    Document::sections(text, &sections)
}

/// Hermes, too, goes on without an administrator's file that it cannot read.
fn read_managed() -> Option<Node> {
    let text = files::text(&managed_path()).ok()?;
    let root = parse_sections(&text).ok()?.root;
    root.is_map().then_some(root)
}

impl Settings {
    /// An absent file is an empty one. One that Hermes cannot parse fails with a [`SyntaxError`]
    /// inside.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, files::TEXT_LIMIT)?.unwrap_or_default();
        let text = String::from_utf8(bytes).map_err(not_utf8)?;
        Self::load(text)
    }

    /// The text as a home's config.yaml on this machine.
    pub fn load(text: String) -> Result<Self> {
        let document = parse_sections(&text)?;
        Ok(Self::merged(text, document, read_managed()))
    }

    /// For a text that only Hermes's own loader takes. All its nodes are on line 1, and none can be
    /// edited.
    pub fn as_loaded(text: String, data: &serde_json::Value) -> Result<Self> {
        let document = parse_sections(&data.to_string())?;
        Ok(Self::merged(text, document, read_managed()))
    }

    /// Another text in place of the user's file. Reads nothing.
    pub fn with_text(&self, text: String) -> Result<Self> {
        let document = parse_sections(&text)?;
        Ok(Self::merged(text, document, self.managed.clone()))
    }

    fn merged(text: String, mut document: Document, managed: Option<Node>) -> Self {
        if let Some(managed) = &managed {
            overlay(&mut document.root, managed.clone());
        }
        Self {
            text,
            document,
            managed,
        }
    }

    pub fn at(&self, path: &[&str]) -> &Node {
        self.document.root.at(path)
    }

    /// A switch in any section, also one that the tools do not judge.
    pub fn switch(&self, path: &[String]) -> Option<bool> {
        if let Some(switch) = self.document.root.at(path).switch() {
            return Some(switch);
        }
        Document::parse(&self.text).ok()?.root.at(path).switch()
    }

    /// The keys at the top that set something. `None` where only Hermes's own loader takes the text.
    pub fn section_names(&self) -> Option<Names> {
        let mut names = Names::new();
        for entry in Document::parse(&self.text).ok()?.root.entries() {
            if entry.value.is_truthy() && !entry.name().starts_with('_') {
                names.insert(entry.name().into_owned());
            }
        }
        Some(names)
    }

    /// Every value in the file, in whichever section.
    pub fn all_values(&self) -> Names {
        let mut values = Names::new();
        collect_values(&self.document.root, &mut values);
        // Where only Hermes's own loader takes the text, the sections above are all that is known.
        if let Ok(whole) = Document::parse(&self.text) {
            collect_values(&whole.root, &mut values);
        }
        values
    }

    pub fn servers(&self) -> impl Iterator<Item = Server<'_>> {
        self.at(&["mcp_servers"])
            .entries()
            .iter()
            .filter_map(Server::of_entry)
    }

    pub fn server(&self, name: &str) -> Option<Server<'_>> {
        self.servers().find(|server| server.name == name)
    }

    /// The names in a flag's values, which may have several with commas. A server's own name may
    /// have one too.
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

    /// The platforms that have a key in `platform_toolsets`.
    pub fn listed_platforms(&self) -> Names {
        let entries = self.at(&[LISTS]).entries();
        entries
            .iter()
            .map(|entry| entry.name().into_owned())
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

fn collect_values(node: &Node, values: &mut Names) {
    if let Some(text) = node.str() {
        values.insert(text.trim().to_owned());
    }
    for item in node.list().unwrap_or_default() {
        collect_values(item, values);
    }
    for entry in node.entries() {
        collect_values(&entry.value, values);
    }
}

fn not_utf8(error: std::string::FromUtf8Error) -> SyntaxError {
    let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
    let line = valid.iter().filter(|byte| **byte == b'\n').count() + 1;
    SyntaxError {
        line,
        column: 1,
        reason: lean_text::t!("not-utf8"),
    }
}

/// What the administrator sets is marked as an alias, so that no edit takes it for the user's own.
fn overlay(base: &mut Node, mut over: Node) {
    let (Value::Map(own), Value::Map(theirs)) = (&mut base.value, &mut over.value) else {
        base.value = over.value;
        base.style = Style::Alias;
        return;
    };
    for mut entry in std::mem::take(theirs) {
        if let Some(known) = own.iter_mut().find(|known| known.name() == entry.name()) {
            overlay(&mut known.value, entry.value);
        } else {
            entry.value.style = Style::Alias;
            own.push(entry);
        }
    }
}
