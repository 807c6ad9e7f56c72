//! MCP on demand: a server starts when the model first asks about it, and its schemas arrive as a tool result.

use crate::AgentHome;
use crate::prefix::Offer;
use crate::tether::Tethered;
use crate::tools::Call;
use anyhow::{Context, Result, anyhow, ensure};
use lean_home::settings::{Server, wire_spelling};
use lean_text::t;
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::Write;
use std::process::Stdio;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::time::timeout;

/// Up to this size, a server's tools come with their schemas at once.
const SCHEMAS_AT_ONCE: usize = 3000;

struct Connection {
    service: RunningService<RoleClient, ()>,
    /// By their names in a request.
    tools: Vec<(String, Value)>,
    _process: Option<Tethered>,
}

#[derive(Default)]
pub(crate) struct Servers(HashMap<String, Connection>);

fn pairs(home: &AgentHome, server: &Server, key: &str) -> Vec<(String, String)> {
    server
        .entry
        .get(key)
        .entries()
        .iter()
        .map(|entry| {
            (
                entry.name().into_owned(),
                home.expand(&entry.value.python_str()),
            )
        })
        .collect()
}

/// Copies what a server writes into mcp-stderr.log, and gives its first error.
async fn relay(
    stderr: impl tokio::io::AsyncRead + Unpin,
    mut log: std::fs::File,
) -> Option<String> {
    let (mut reader, mut line, mut cause) = (BufReader::new(stderr), Vec::new(), None::<String>);
    let is_error = |line: &str| line.contains("Error") && !line.starts_with(' ');
    while (&mut reader)
        .take(8 << 10)
        .read_until(b'\n', &mut line)
        .await
        .is_ok_and(|read| read > 0)
    {
        let _ = log.write_all(&line);
        let text = String::from_utf8_lossy(&std::mem::take(&mut line))
            .trim_end()
            .to_owned();
        cause = cause
            .filter(|cause| is_error(cause) || text.is_empty())
            .or(Some(text));
    }
    cause
}

async fn connect(home: &AgentHome, server: &Server<'_>) -> Result<Connection> {
    ensure!(
        server.entry.get("transport").str() != Some("sse") && !server.entry.get("auth").is_truthy(),
        t!("mcp-unsupported")
    );
    let (service, process) =
        if let Some(url) = server.entry.get("url").str().map(|url| home.expand(url)) {
            let headers = pairs(home, server, "headers")
                .into_iter()
                .map(|(name, value)| Ok((name.parse()?, value.parse()?)))
                .collect::<Result<_>>()?;
            let client = crate::client::http(&url).default_headers(headers).build()?;
            (
                ().serve(StreamableHttpClientTransport::with_client(
                    client,
                    StreamableHttpClientTransportConfig::with_uri(url),
                ))
                .await?,
                None,
            )
        } else {
            let words: Vec<_> = server
                .arguments()
                .iter()
                .map(|word| home.expand(word))
                .collect();
            let mut log = home.log_file("mcp-stderr.log")?;
            writeln!(
                log,
                "===== [{}] starting MCP server '{}' =====",
                chrono::Local::now().format("%F %T"),
                server.name
            )?;
            let mut command = home.command(
                words
                    .first()
                    .context("It has neither a command nor a url")?,
            );
            command
                .args(&words[1..])
                .envs(pairs(home, server, "env"))
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let mut process = Tethered::spawn(&mut command)?;
            let ((stdout, stdin), stderr) = process
                .child
                .stdout
                .take()
                .zip(process.child.stdin.take())
                .zip(process.child.stderr.take())
                .context("no pipes")?;
            let complaint = tokio::spawn(relay(stderr, log));
            match ().serve((stdout, stdin)).await {
                Ok(service) => (service, Some(process)),
                Err(error) => {
                    drop(process);
                    return Err(complaint
                        .await
                        .ok()
                        .flatten()
                        .map_or_else(|| error.into(), |cause| anyhow!(cause)));
                }
            }
        };
    let named = |tool: rmcp::model::Tool| {
        (
            format!(
                "mcp__{}__{}",
                wire_spelling(&server.name),
                wire_spelling(&tool.name)
            ),
            json!(tool),
        )
    };
    let tools = service
        .list_all_tools()
        .await?
        .into_iter()
        .map(named)
        .filter(|(name, _)| server.offers(name))
        .collect();
    Ok(Connection {
        service,
        tools,
        _process: process,
    })
}

impl Servers {
    /// `name` is a server's, or one of its tools'.
    async fn reach<'a>(
        &mut self,
        home: &'a AgentHome,
        offer: &Offer,
        name: &str,
    ) -> Result<(Server<'a>, &Connection)> {
        let servers = home.settings.servers().filter(|server| {
            offer.servers.contains(&server.name)
                && (server.name == name || server.own_name(name).is_some())
        });
        let server = servers
            .max_by_key(|server| server.name.len())
            .with_context(|| {
                format!(
                    "Name a server or its tool. The servers: {:?}",
                    offer.servers
                )
            })?;
        let name = &server.name;
        if self
            .0
            .get(name)
            .is_none_or(|known| known.service.is_transport_closed())
        {
            let limit = home.seconds(&["mcp_servers", name, "connect_timeout"], 60);
            let connected = timeout(limit, connect(home, &server))
                .await
                .unwrap_or_else(|_| Err(anyhow!("no answer within {} s", limit.as_secs())));
            let connection = connected.inspect_err(|error| {
                home.log(
                    "WARNING",
                    &format!("Failed to connect to MCP server '{name}': {error:#}"),
                )
            });
            let connection =
                connection.map_err(|error| anyhow!("MCP server {name} cannot start: {error:#}"))?;
            let transport = if connection._process.is_some() {
                "stdio"
            } else {
                "HTTP"
            };
            home.log(
                "INFO",
                &format!(
                    "MCP server '{name}' ({transport}): registered {} tool(s)",
                    connection.tools.len()
                ),
            );
            self.0.insert(name.clone(), connection);
        }
        let connection = &self.0[name];
        Ok((server, connection))
    }

    pub async fn describe(&mut self, offer: &Offer, call: &Call<'_>) -> Result<String> {
        let name = call.optional("name").unwrap_or_default();
        let (server, connection) = self.reach(call.home, offer, &name).await?;
        let tools: Vec<_> = connection
            .tools
            .iter()
            .filter(|(own, _)| *own == name || server.name == name)
            .collect();
        ensure!(!tools.is_empty(), "{} offers no such tool", server.name);
        let schemas: String = tools
            .iter()
            .map(|(name, tool)| {
                format!(
                    "{}\n",
                    json!({"name": name, "description": tool["description"], "parameters": tool["inputSchema"]})
                )
            })
            .collect();
        if tools.len() == 1 || schemas.len() <= SCHEMAS_AT_ONCE {
            return Ok(schemas);
        }
        let lines = tools.iter().map(|(name, tool)| {
            format!(
                "{name}: {:.90}\n",
                tool["description"]
                    .as_str()
                    .unwrap_or("")
                    .replace('\n', " ")
            )
        });
        Ok(lines
            .chain(["Describe a tool to get its parameters.".to_owned()])
            .collect())
    }

    pub async fn call(&mut self, offer: &Offer, call: &mut Call<'_>) -> Result<String> {
        let (name, given) = (call.text("name")?, &call.arguments["arguments"]);
        let arguments = given.as_str().map_or_else(
            || {
                Ok(if given.is_null() {
                    json!({})
                } else {
                    given.clone()
                })
            },
            serde_json::from_str,
        )?;
        let (server, connection) = self.reach(call.home, offer, &name).await?;
        let (_, tool) = connection
            .tools
            .iter()
            .find(|(own, _)| *own == name)
            .with_context(|| format!("{} offers no such tool", server.name))?;
        // The hint is the server's own word.
        let is_trusted = server.entry.get("trust_read_only").switch() == Some(true);
        if !is_trusted || tool["annotations"]["readOnlyHint"] != true {
            call.approve(
                &server.name,
                &t!("wants-run", command = format!("{name} {arguments}")),
            )?;
        }
        let request =
            serde_json::from_value(json!({"name": tool["name"], "arguments": arguments}))?;
        let limit = call
            .home
            .seconds(&["mcp_servers", &server.name, "timeout"], 300);
        let result = json!(
            timeout(limit, connection.service.call_tool(request))
                .await
                .with_context(|| format!("MCP server {} did not answer", server.name))??
        );
        let part = |part: &Value| {
            part["text"]
                .as_str()
                .or(part["resource"]["text"].as_str())
                .map_or_else(|| format!("[{} left out]", part["type"]), str::to_owned)
        };
        let parts: Vec<_> = result["content"]
            .as_array()
            .into_iter()
            .flatten()
            .map(part)
            .collect();
        let text = if parts.is_empty() {
            result["structuredContent"].to_string()
        } else {
            parts.join("\n")
        };
        ensure!(result["isError"] != true, text);
        Ok(text)
    }
}
