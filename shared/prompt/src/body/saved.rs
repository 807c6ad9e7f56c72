//! A file of requests, or of an MCP server's answers.

use super::{Body, Origin};
use anyhow::{Result, ensure};
use lean_home::files;
use lean_text::{path as shown, t};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::path::Path;

/// One body, a list of them, or JSON Lines. The pages of a `tools/list` make one request.
pub fn read_bodies(path: &Path) -> Result<Vec<Body>> {
    let bytes = files::read_named(path, files::REQUEST_LIMIT)?;
    let text = files::decode(&bytes);
    let mut values = Vec::new();
    for parsed in serde_json::Deserializer::from_str(&without_event_frames(&text)).into_iter() {
        match parsed {
            Ok(Value::Array(items)) => values.extend(items),
            Ok(single) => values.push(single),
            Err(error) => return Err(files::bad_json(path, &error)),
        }
    }
    let mut server = ServerAnswers::default();
    let mut bodies = Vec::new();
    for mut value in values {
        if !server.take_in(&mut value) {
            bodies.extend(Body::of(value, Origin::Saved));
        }
    }
    ensure!(!server.has_more, t!("tools-list-cut", path = shown(path)));
    if let Some(mut tools) = server.tools {
        // They are for people, and can be whole pictures.
        for tool in tools.iter_mut().filter_map(Value::as_object_mut) {
            tool.remove("icons");
        }
        let mut request = json!({"messages": [], "system": server.instructions});
        request["tools"] = tools.into();
        bodies.extend(Body::of(request, Origin::Saved));
    }
    ensure!(!bodies.is_empty(), t!("no-request-in", path = shown(path)));
    Ok(bodies)
}

/// Over HTTP, an MCP server may answer with a stream of events.
fn without_event_frames(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['{', '[']) || !text.contains("data:") {
        return Cow::Borrowed(text);
    }
    let data = text.lines().filter_map(|line| line.strip_prefix("data:"));
    Cow::Owned(Vec::from_iter(data).join("\n"))
}

/// Python's SDK may write its own spelling of the keys.
fn is_mcp_tool(value: &Value) -> bool {
    value["inputSchema"].is_object() || value["input_schema"].is_object()
}

#[derive(Default)]
struct ServerAnswers {
    tools: Option<Vec<Value>>,
    /// From `initialize`. Clients put them into the system prompt.
    instructions: Value,
    has_more: bool,
}

impl ServerAnswers {
    /// Gives whether the value was such an answer, or a tool out of one.
    fn take_in(&mut self, value: &mut Value) -> bool {
        if is_mcp_tool(value) {
            self.tools.get_or_insert_default().push(value.take());
            return true;
        }
        let is_framed = value["result"].is_object();
        let result = if is_framed {
            &mut value["result"]
        } else {
            value
        };
        if result["serverInfo"].is_object() {
            self.instructions = result["instructions"].take();
            return true;
        }
        let Some(fields) = result.as_object_mut() else {
            return false;
        };
        // The body of an API that is not known may have `tools` too.
        let has_schemas = fields
            .get("tools")
            .is_some_and(|tools| is_mcp_tool(&tools[0]));
        let is_page = is_framed || has_schemas && !super::is_request(fields);
        let has_more = fields
            .get("nextCursor")
            .or(fields.get("next_cursor"))
            .is_some_and(Value::is_string);
        if is_page && let Some(Value::Array(page)) = fields.get_mut("tools") {
            self.tools.get_or_insert_default().append(page);
            self.has_more = has_more;
            return true;
        }
        false
    }
}
