//! Ollama and llama-server silently drop a part of a request that they cannot take. Each tells
//! that only outside its OpenAI API.

use crate::http;
use crate::models::Model;
use crate::providers::{OLLAMA_PORT, Tier};
use anyhow::Result;
use reqwest::header::SERVER;
use reqwest::{Client, Response, Url};
use serde_json::{Value, json};

/// Hermes knows Ollama as a `custom` provider.
pub(super) fn is_ollama(model: &Model) -> bool {
    let is_on_its_port = Url::parse(&model.url).is_ok_and(|url| url.port() == Some(OLLAMA_PORT));
    model.tier() == Tier::Ollama || is_on_its_port
}

/// The window in tokens that Ollama runs the model with. `None` if it does not tell, as old
/// releases do not; if it is down, the request that follows says so.
pub(super) async fn ollama_window(client: &Client, model: &Model) -> Option<u64> {
    // Without a prompt, this only loads the model.
    let load = client.post(model.own_api("api/generate"));
    let load = http::with_key(load, &model.key).json(&json!({"model": model.name}));
    load.send().await.ok()?;

    let running = get(client, model, "api/ps").await.ok()?;
    let with_tag = format!("{}:latest", model.name);
    for entry in running["models"].as_array()? {
        let name = entry["name"].as_str()?;
        if name.eq_ignore_ascii_case(&model.name) || name.eq_ignore_ascii_case(&with_tag) {
            return entry["context_length"]
                .as_u64()
                .filter(|tokens| *tokens > 0);
        }
    }
    None
}

/// Whether this response comes from a llama-server whose template has no place for tools.
pub(super) async fn drops_tools(client: &Client, model: &Model, response: &Response) -> bool {
    if http::header(response, SERVER) != Some("llama.cpp") {
        return false;
    }
    match get(client, model, "props").await {
        Ok(properties) => properties["chat_template_caps"]["supports_tools"] == false,
        // Behind a proxy, only the OpenAI API may be in reach.
        Err(_) => false,
    }
}

async fn get(client: &Client, model: &Model, path: &str) -> Result<Value> {
    let request = http::with_key(client.get(model.own_api(path)), &model.key);
    Ok(request.send().await?.json().await?)
}
