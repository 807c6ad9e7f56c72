//! Powerful tools that reach outsiders' text without having been named.

use super::sync::{Lists, plain_names};
use super::uses::used_lately;
use crate::Input;
use anyhow::Result;
use lean_snapshot::Names;
use lean_snapshot::toolsets::{KANBAN, current_name};

pub const RULE: &str = "toolsets/exposed";
pub const WEBHOOK: &str = "webhook";

/// Tools that change the machine or the agent, or start work that does, each by its newest name.
const POWERFUL_TOOLS: [PowerfulTool; 11] = [
    PowerfulTool::direct("terminal", "terminal"),
    PowerfulTool::direct("process_manage", "terminal"),
    PowerfulTool::direct("execute_code", "code_execution"),
    PowerfulTool::direct("write_file", "file"),
    PowerfulTool::direct("patch", "file"),
    PowerfulTool::indirect("delegate_task"),
    PowerfulTool::indirect("computer_use"),
    PowerfulTool::indirect("browser_exec"),
    PowerfulTool::indirect("cronjob_manage"),
    PowerfulTool::indirect("skill_manage"),
    PowerfulTool::indirect("manage_connections"),
];

struct PowerfulTool {
    name: &'static str,
    /// Its toolset, if one call runs code or writes a file.
    direct_toolset: Option<&'static str>,
}

impl PowerfulTool {
    const fn direct(name: &'static str, toolset: &'static str) -> Self {
        Self {
            name,
            direct_toolset: Some(toolset),
        }
    }

    const fn indirect(name: &'static str) -> Self {
        Self {
            name,
            direct_toolset: None,
        }
    }
}

pub fn is_powerful_tool(tool: &str) -> bool {
    POWERFUL_TOOLS
        .iter()
        .any(|powerful| powerful.name == current_name(tool))
}

fn is_powerful_toolset(toolset: &str) -> bool {
    POWERFUL_TOOLS
        .iter()
        .any(|powerful| powerful.direct_toolset == Some(toolset))
}

/// The powerful toolsets and the MCP servers that the webhook has although its own list does not
/// name them. Kanban is among them, since a task on the board is run by a worker that has a
/// terminal.
pub fn unnamed(lists: Lists) -> Result<Names> {
    if !lists.input.snapshot.platforms.get()?.contains(WEBHOOK) {
        return Ok(Names::new());
    }
    let named = plain_names(&lists.resolver.list(WEBHOOK).unwrap_or_default());
    let servers = lists.resolver.settings.enabled_servers();
    let mut names = &lists.effective(WEBHOOK) - &named;
    names.retain(|name| is_powerful_toolset(name) || name == KANBAN || servers.contains(name));
    Ok(names)
}

/// Taking them away has one meaning only if no bundle was chosen on purpose, and none was used
/// there.
pub fn is_mendable(input: Input, unnamed: &Names) -> Result<bool> {
    let is_from_a_bundle = unnamed.iter().any(|name| is_powerful_toolset(name));
    Ok(!is_from_a_bundle && used_lately(input, WEBHOOK, unnamed)?.is_empty())
}
