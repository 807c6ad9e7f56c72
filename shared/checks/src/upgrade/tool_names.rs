//! Follows a tool from one release to another, in which it may have another name.

use lean_snapshot::toolsets::current_name;
use lean_snapshot::{Cost, Figures, Settings, TOOL_SEARCH_TOOLS};
use std::collections::BTreeMap;

/// Each tool's name in a request, by what stays when it is renamed.
pub(super) type Offered<'a> = BTreeMap<String, &'a str>;

pub(super) fn offered<'a>(
    figures: &Figures,
    settings: &Settings,
    costs: impl IntoIterator<Item = &'a Cost>,
) -> Offered<'a> {
    let mut tools = Offered::new();
    for tool in costs.into_iter().flat_map(Cost::offered) {
        if !TOOL_SEARCH_TOOLS.contains(&tool.as_str()) {
            tools.insert(identity(figures, settings, tool), tool);
        }
    }
    tools
}

/// Its server and its own name, or else its newest name.
fn identity(figures: &Figures, settings: &Settings, tool: &str) -> String {
    if let Some(name) = figures.server(tool)
        && let Some(server) = settings.server(name)
        && let Some(own_name) = server.own_name(tool)
    {
        return format!("{name}/{own_name}");
    }
    current_name(tool).to_owned()
}
