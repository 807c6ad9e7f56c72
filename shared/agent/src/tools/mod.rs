//! Runs the tools. What they return is for the model, and so in English.

mod call;
mod files;
mod guard;
mod mcp;
mod memory;
mod reach;
mod search;
mod skill_manage;
mod skills;
mod terminal;

use crate::chat::ToolCall;
use crate::console::Console;
use crate::home::AgentHome;
use crate::log;
use crate::mcp::{Connections, TOOL_PREFIX};
use crate::offer::Offer;
use crate::text::head;
use anyhow::{Context, Result, bail, ensure};
use call::Call;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const LOGGED_ERROR_BYTES: usize = 60;

pub(crate) struct Tools<'a> {
    home: &'a AgentHome,
    offer: Offer,
    connections: Connections,
}

impl<'a> Tools<'a> {
    pub fn new(home: &'a AgentHome, offer: Offer) -> Self {
        Self {
            home,
            offer,
            connections: Connections::default(),
        }
    }

    /// A failure is a result like any other: the model acts on it.
    pub async fn run(
        &mut self,
        call: &ToolCall,
        max_bytes: usize,
        console: &mut Console,
    ) -> String {
        let started = Instant::now();
        let outcome = self.dispatch(call, max_bytes, console).await;
        self.log_outcome(&call.function.name, &outcome, started.elapsed());

        let result = match outcome {
            Ok(text) => text,
            Err(error) => json!({"error": format!("{error:#}")}).to_string(),
        };
        truncated(self.home.mask(&result), max_bytes)
    }

    async fn dispatch(
        &mut self,
        request: &ToolCall,
        max_bytes: usize,
        console: &mut Console,
    ) -> Result<String> {
        let name = request.function.name.as_str();
        let mut call = Call {
            home: self.home,
            offer: &self.offer,
            arguments: parse_arguments(&request.function.arguments)?,
            max_bytes,
            console,
        };
        // Models often call an MCP tool by the name that they have just read.
        if name.starts_with(TOOL_PREFIX) {
            call.arguments = json!({"name": name, "arguments": call.arguments});
            return mcp::call(&mut call, &mut self.connections).await;
        }
        ensure!(self.offer.tools.contains(name), "There is no tool {name}");
        match name {
            "read_file" => files::read(&mut call),
            "write_file" => files::write(&mut call),
            "patch" => files::patch(&mut call),
            "search_files" => search::run(&mut call),
            "terminal" => terminal::run(&mut call).await,
            "skills_list" => skills::list(&call),
            "skill_view" => skills::view(&mut call),
            "skill_manage" => skill_manage::run(&mut call),
            "memory" => memory::run(&mut call),
            "tool_describe" => mcp::describe(&call, &mut self.connections).await,
            "tool_call" => mcp::call(&mut call, &mut self.connections).await,
            _ => bail!("There is no tool {name}"),
        }
    }

    fn log_outcome(&self, name: &str, outcome: &Result<String>, elapsed: Duration) {
        let seconds = elapsed.as_secs_f64();
        match outcome {
            Ok(text) => {
                let length = text.len();
                let message = format!("tool {name} completed ({seconds:.2}s, {length} chars)");
                log::info(self.home, &message);
            }
            Err(error) => {
                // What an error quotes may be the user's data.
                let error = error.to_string();
                let start = head(&error, LOGGED_ERROR_BYTES);
                let unquoted = start.split('\'').next().unwrap_or(start);
                let message = format!("Tool {name} returned error ({seconds:.2}s): {unquoted}");
                log::warning(self.home, &message);
            }
        }
    }
}

fn parse_arguments(text: &str) -> Result<Value> {
    if text.trim().is_empty() {
        return Ok(json!({}));
    }
    serde_json::from_str(text).context("The arguments are not JSON")
}

fn truncated(text: String, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text;
    }
    let excess = text.len() - max_bytes;
    format!("{}\n[{excess} more bytes left out]", head(&text, max_bytes))
}
