//! The tools. What they return is for the model, and so in English.

mod files;
pub(crate) mod guard;
mod memory;
pub(crate) mod reach;
mod terminal;

use crate::prefix::Offer;
use crate::{AgentHome, Console, head, mcp, skills};
use anyhow::{Context, Result, bail, ensure};
use lean_text::t;
use serde_json::{Map, Value, json};
use std::path::Path;
use std::sync::LazyLock;

pub(crate) const MCP: &str = "mcp";

#[derive(serde::Deserialize)]
pub(crate) struct Definition {
    pub name: String,
    pub toolset: String,
    about: String,
    parameters: Map<String, Value>,
}

pub(crate) fn built_in() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> =
        LazyLock::new(|| lean_config::built_in(include_str!("definitions.yaml")));
    &ALL
}

impl Definition {
    pub fn schema(&self) -> Value {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for (marked, about) in &self.parameters {
            let name = marked.trim_end_matches(['?', '#', '{', '}']);
            let kind = match marked.chars().last() {
                Some('#') => "integer",
                Some('}') => "object",
                _ => "string",
            };
            let mut property = json!({"type": kind});
            if about != "" {
                property["description"] = about.clone();
            }
            properties.insert(name.to_owned(), property);
            required.extend((!marked.contains('?')).then_some(name));
        }
        let parameters = json!({"type": "object", "properties": properties, "required": required});
        json!({"type": "function", "function": {"name": self.name, "description": self.about, "parameters": parameters}})
    }
}

/// One call: its arguments, and whom to ask before it changes something.
pub(crate) struct Call<'a> {
    pub home: &'a AgentHome,
    pub arguments: Value,
    /// The most bytes that its result may have.
    pub room: usize,
    console: &'a mut Console,
}

impl Call<'_> {
    pub fn optional(&self, name: &str) -> Option<String> {
        self.arguments[name]
            .as_str()
            .filter(|text| !text.is_empty())
            .map(str::to_owned)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        self.arguments[name]
            .as_str()
            .map(str::to_owned)
            .with_context(|| format!("`{name}` must be a string"))
    }

    pub fn approve(&mut self, toolset: &str, action: &str) -> Result<()> {
        ensure!(
            self.console.approves(toolset, action),
            "The user did not allow this. Do not try it another way."
        );
        Ok(())
    }

    pub fn approve_reading(&mut self, reach: &reach::Reach, path: &Path) -> Result<()> {
        // The name that was asked for may be that of a link.
        let asked = self
            .optional("path")
            .or(self.optional("file_path"))
            .unwrap_or_default();
        let is_named_secret = Path::new(&asked)
            .file_name()
            .is_some_and(|name| reach::looks_secret(name.as_ref()));
        if reach.is_free(path) && !is_named_secret {
            return Ok(());
        }
        self.approve("file", &t!("wants-read", path = lean_text::path(path)))
    }

    /// The text with `old_string` replaced, and the change as the user is shown it.
    pub fn patched(&self, text: &str) -> Result<(String, String)> {
        let (old, new) = (self.text("old_string")?, self.text("new_string")?);
        let count = if old.is_empty() {
            0
        } else {
            text.matches(&old).count()
        };
        ensure!(
            count == 1,
            "old_string occurs {count} times; it must occur once"
        );
        Ok((
            text.replacen(&old, &new, 1),
            lean_report::unified_diff(["old", "new"], &old, &new, 3)[..].join("\n"),
        ))
    }
}

pub(crate) struct Tools<'a> {
    pub home: &'a AgentHome,
    pub offer: Offer,
    servers: mcp::Servers,
}

impl<'a> Tools<'a> {
    pub fn new(home: &'a AgentHome) -> Self {
        Self {
            home,
            offer: Offer::of(home),
            servers: mcp::Servers::default(),
        }
    }

    async fn dispatch(&mut self, name: &str, mut call: Call<'_>) -> Result<String> {
        // Models often call an MCP tool by the name that they have just read.
        if name.starts_with("mcp__") {
            call.arguments = json!({"name": name, "arguments": call.arguments});
            return self.servers.call(&self.offer, &mut call).await;
        }
        match self.offer.tools.get(name).map_or("", String::as_str) {
            "read_file" => files::read(&mut call),
            "write_file" => files::write(&mut call),
            "patch" => files::patch(&mut call),
            "search_files" => files::search(&mut call),
            "terminal" => terminal::run(&mut call).await,
            "skills_list" => skills::list(&self.offer, &call),
            "skill_view" => skills::view(&self.offer, &mut call),
            "skill_manage" => skills::manage(&self.offer, &mut call),
            "memory" => memory::run(&mut call),
            "tool_describe" => self.servers.describe(&self.offer, &call).await,
            "tool_call" => self.servers.call(&self.offer, &mut call).await,
            _ => bail!("There is no tool {name}"),
        }
    }

    /// A failure is a result like any other: the model acts on it.
    pub async fn run(
        &mut self,
        name: &str,
        arguments: &str,
        room: usize,
        console: &mut Console,
    ) -> String {
        let (home, started) = (self.home, std::time::Instant::now());
        let outcome = match serde_json::from_str(if arguments.trim().is_empty() {
            "{}"
        } else {
            arguments
        }) {
            Ok(arguments) => {
                self.dispatch(
                    name,
                    Call {
                        home,
                        arguments,
                        room,
                        console,
                    },
                )
                .await
            }
            Err(error) => Err(anyhow::Error::new(error).context("The arguments are not JSON")),
        };
        let seconds = started.elapsed().as_secs_f64();
        match &outcome {
            Ok(text) => home.log(
                "INFO",
                &format!(
                    "tool {name} completed ({seconds:.2}s, {} chars)",
                    text.len()
                ),
            ),
            Err(error) => home.log(
                "WARNING",
                &format!(
                    "Tool {name} returned error ({seconds:.2}s): {}",
                    head(&format!("{error}"), 60)
                        .split('\'')
                        .next()
                        .unwrap_or("")
                ),
            ),
        }
        let text = home.mask(
            &outcome.unwrap_or_else(|error| json!({"error": format!("{error:#}")}).to_string()),
        );
        if text.len() <= room {
            text
        } else {
            format!(
                "{}\n[{} more bytes left out]",
                head(&text, room),
                text.len() - room
            )
        }
    }
}
