//! One OpenAI-compatible client for every tier.

use crate::local::Server;
use crate::models::{Model, Tier};
use crate::{AgentHome, head};
use anyhow::{Result, anyhow, bail, ensure};
use lean_text::t;
use serde_json::{Value, json};
use std::time::Duration;
use tokio_stream::StreamExt;

const PAUSES: [u64; 2] = [1, 4];
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct Reply {
    pub text: String,
    /// Some providers want it back with the results of the calls.
    reasoning: String,
    calls: Vec<(Option<u64>, [String; 3])>,
    pub usage: Value,
    is_complete: bool,
    /// The model ran into its limit of tokens.
    pub is_cut: bool,
}

#[derive(Debug)]
pub(crate) struct Refusal {
    status: u16,
    message: String,
    retry_after: Option<u64>,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        t!("bad-reply", status = self.status, reply = &self.message).fmt(f)
    }
}

impl std::error::Error for Refusal {}

impl Refusal {
    pub fn is_about_tools(&self) -> bool {
        self.message.contains("tool")
            && ["support", "jinja"]
                .iter()
                .any(|word| self.message.contains(word))
    }
}

/// No redirect is followed, since it could take a key elsewhere.
pub(crate) fn http(url: &str) -> reqwest::ClientBuilder {
    #[expect(deprecated, reason = "ring is the one provider that is compiled in")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(15))
        .redirect(reqwest::redirect::Policy::none());
    let is_local = ["http://127.", "http://localhost", "http://[::1]"]
        .iter()
        .any(|start| url.starts_with(start));
    // Loading the system's certificates takes longer than all else at the start.
    if is_local {
        builder.no_proxy().tls_certs_only([])
    } else {
        builder
    }
}

impl Reply {
    fn absorb(&mut self, chunk: &Value, show: &mut dyn FnMut(&str)) -> Result<()> {
        ensure!(
            chunk["error"].is_null(),
            "{}",
            chunk["error"]["message"]
                .as_str()
                .map_or_else(|| chunk["error"].to_string(), str::to_owned)
        );
        let choice = &chunk["choices"][0];
        let delta = if choice["message"].is_object() {
            &choice["message"]
        } else {
            &choice["delta"]
        };
        let text = |value: &Value| {
            value.as_str().map_or_else(
                || {
                    if value.is_object() {
                        value.to_string()
                    } else {
                        String::new()
                    }
                },
                str::to_owned,
            )
        };
        show(&text(&delta["content"]));
        self.text += &text(&delta["content"]);
        self.reasoning += &text(&delta["reasoning_content"]);
        for call in delta["tool_calls"].as_array().into_iter().flatten() {
            let (index, [id, name, arguments]) = (
                call["index"].as_u64(),
                [
                    &call["id"],
                    &call["function"]["name"],
                    &call["function"]["arguments"],
                ]
                .map(text),
            );
            // Some servers give every call the index 0, or none.
            match self.calls.iter_mut().rfind(|(own, [known, ..])| {
                *own == index
                    && if id.is_empty() {
                        index.is_some() || name.is_empty()
                    } else {
                        *known == id
                    }
            }) {
                Some((_, [_, _, known])) => *known += &arguments,
                None => self.calls.push((index, [id, name, arguments])),
            }
        }
        self.is_complete |= choice["finish_reason"].is_string() || choice["message"].is_object();
        self.is_cut |= choice["finish_reason"] == "length";
        if chunk["usage"].is_object() {
            self.usage = chunk["usage"].clone();
        }
        Ok(())
    }

    /// `turn` makes up ids for the calls that came without one.
    pub fn message(&self, turn: usize) -> Value {
        let mut message = json!({"role": "assistant", "content": self.text});
        if !self.calls.is_empty() {
            let call = |(place, (_, [id, name, arguments])): (usize, &(_, [String; 3]))| {
                let id = if id.is_empty() {
                    format!("call_{turn}_{place}")
                } else {
                    id.clone()
                };
                json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
            };
            message["tool_calls"] = self.calls.iter().enumerate().map(call).collect();
            if !self.reasoning.is_empty() {
                message["reasoning_content"] = self.reasoning.as_str().into();
            }
        }
        message
    }
}

pub(crate) struct Client {
    pub model: Model,
    http: reqwest::Client,
    _server: Option<Server>,
}

impl Client {
    /// Starts the embedded model's server, which ends with the client.
    pub async fn connect(home: &AgentHome, mut model: Model) -> Result<Self> {
        model.require_key(home)?;
        let server = if model.tier() == Tier::Embedded {
            Some(Server::start(home, &mut model).await?)
        } else {
            None
        };
        // A local model may take minutes to read a prompt.
        let silence = home.seconds(
            &["model", "timeout"],
            if model.tier() == Tier::Cloud {
                120
            } else {
                600
            },
        );
        Ok(Self {
            http: http(&model.url)
                .read_timeout(silence)
                .timeout(silence * 15)
                .build()?,
            model,
            _server: server,
        })
    }

    pub fn request(&self, method: reqwest::Method, path: &str) -> reqwest::RequestBuilder {
        let request = self
            .http
            .request(method, format!("{}/{path}", self.model.url));
        self.model
            .key
            .iter()
            .fold(request, |request, key| request.bearer_auth(key))
    }

    async fn attempt(
        &self,
        body: &Value,
        reply: &mut Reply,
        show: &mut dyn FnMut(&str),
    ) -> Result<()> {
        let response = self
            .request(reqwest::Method::POST, "chat/completions")
            .json(body)
            .send()
            .await?;
        let header = |name: &str| {
            response
                .headers()
                .get(name)
                .and_then(|value| value.to_str().ok())
                .map(str::to_owned)
        };
        let (status, retry_after) = (
            response.status().as_u16(),
            header("retry-after").and_then(|seconds| seconds.parse().ok()),
        );
        if !response.status().is_success() {
            let text = response.text().await.unwrap_or_default();
            let said = serde_json::from_str::<Value>(&text)
                .ok()
                .and_then(|said| said["error"]["message"].as_str().map(str::to_owned));
            bail!(Refusal {
                status,
                message: head(said.as_ref().unwrap_or(&text), 300).replace('\n', " "),
                retry_after
            });
        }
        if header("content-type").is_some_and(|kind| kind.contains("json")) {
            reply.absorb(&response.json().await?, show)?;
        } else {
            let (mut events, mut bytes) = (
                std::pin::pin!(sse_stream::SseStream::from_bytes_stream(
                    response.bytes_stream()
                )),
                0,
            );
            while let Some(event) = events.next().await {
                let data = event?.data.unwrap_or_default();
                bytes += data.len();
                ensure!(
                    bytes < MOST_BYTES * 16 && reply.text.len() < MOST_BYTES,
                    t!("agent-flood")
                );
                match data.trim() {
                    "" => {}
                    "[DONE]" => return Ok(()),
                    data => reply.absorb(&serde_json::from_str(data)?, show)?,
                }
            }
        }
        ensure!(reply.is_complete, t!("answer-broke-off"));
        Ok(())
    }

    /// `more` has the request's other fields. Once text has been shown, a failure is not tried again.
    pub async fn complete(
        &self,
        home: &AgentHome,
        messages: Vec<Value>,
        more: Value,
        show: &mut dyn FnMut(&str),
    ) -> Result<Reply> {
        let mut body = json!({"model": self.model.name, "stream": true, "stream_options": {"include_usage": true}});
        body["messages"] = messages.into();
        more.as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, field)| body[key] = field.clone());
        let mut pauses = PAUSES.into_iter();
        loop {
            let mut reply = Reply::default();
            let Err(error) = self.attempt(&body, &mut reply, show).await else {
                home.log(
                    "INFO",
                    &format!(
                        "API call #{}: model={}",
                        PAUSES.len() - pauses.len() + 1,
                        self.model.name
                    ),
                );
                return Ok(reply);
            };
            let refusal = error.downcast_ref::<Refusal>();
            let may_pass = refusal.is_none_or(|refusal| {
                matches!(refusal.status, 408 | 429 | 500..) && !refusal.is_about_tools()
            });
            let Some(pause) = pauses.next().filter(|_| may_pass && reply.text.is_empty()) else {
                if !refusal.is_some_and(Refusal::is_about_tools) {
                    home.log(
                        "ERROR",
                        &format!(
                            "API call failed after {} retries. {error:#}",
                            PAUSES.len() - pauses.len()
                        ),
                    );
                }
                return Err(if refusal.is_some() {
                    error
                } else {
                    anyhow!("{}: {}", self.model.url, error.root_cause())
                });
            };
            home.log(
                "WARNING",
                &format!("Retrying API call in {pause}s: {error:#}"),
            );
            tokio::time::sleep(Duration::from_secs(
                refusal
                    .and_then(|refusal| refusal.retry_after)
                    .unwrap_or(pause)
                    .min(30),
            ))
            .await;
        }
    }
}
