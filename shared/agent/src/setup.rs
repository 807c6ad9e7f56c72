//! `lean-agent quickstart` and `lean-agent model`.

use crate::client::{Client, http};
use crate::models::{Model, Provider, Tier, providers};
use crate::{AgentHome, Console, local};
use anyhow::{Context, Result, bail};
use lean_config::Edit;
use lean_text::t;
use serde_json::{Value, json};
use std::time::Duration;

async fn test(home: &AgentHome, model: &Model) -> Result<()> {
    let limit = if model.provider.name == "openai" {
        json!({"max_completion_tokens": 200})
    } else {
        json!({"max_tokens": 8})
    };
    let client = Client::connect(home, model.clone()).await?;
    client
        .complete(
            home,
            vec![json!({"role": "user", "content": "Say OK."})],
            limit,
            &mut |_| {},
        )
        .await
        .map(drop)
}

/// The largest model that runs on this machine and is made for chat.
async fn in_ollama(home: &AgentHome) -> Option<Model> {
    let provider = Provider::named("ollama").ok()?;
    let url = provider.url(home)?;
    let client = http(&url).timeout(Duration::from_secs(3)).build().ok()?;
    let tags: Value = client
        .get(format!("{}/api/tags", url.trim_end_matches("/v1")))
        .send()
        .await
        .ok()?
        .json()
        .await
        .ok()?;
    let is = |model: &Value, words: &[&str]| {
        words.iter().any(|word| {
            format!("{} {}", model["name"], model["details"]["family"])
                .to_lowercase()
                .contains(word)
        })
    };
    let usable = tags["models"]
        .as_array()?
        .iter()
        .filter(|model| model["remote_host"].is_null() && !is(model, &["embed", "bert", "cloud"]));
    let best = usable.max_by_key(|model| {
        (
            !is(model, &["vision", "llava", "-vl", "code"]),
            model["size"].as_u64(),
        )
    })?;
    Model::new(home, provider, best["name"].as_str()?, None).ok()
}

fn is_main_provider(home: &AgentHome, provider: &Provider) -> bool {
    home.settings
        .at(&["model", "provider"])
        .str()
        .unwrap_or("custom")
        == provider.name
}

/// Whatever belonged to another provider is blanked, so that its key and address go nowhere else.
fn edits(home: &AgentHome, model: &Model, is_main: bool) -> Vec<Edit> {
    let section = if is_main {
        vec!["model"]
    } else {
        vec!["models", &model.provider.name]
    };
    let (old, key) = (home.settings.at(&section), |name| {
        [&section[..], &[name]].concat()
    });
    let url = if model.provider.is_usually_at(home, &model.url) {
        ""
    } else {
        &model.url
    };
    let is_other = is_main && !is_main_provider(home, model.provider)
        || old
            .get("base_url")
            .str()
            .unwrap_or("")
            .trim_end_matches('/')
            != url;
    let mut edits = Vec::from_iter(old.str().map(|_| Edit::new(&section, json!({}))));
    edits.extend(is_main.then(|| Edit::new(&key("provider"), model.provider.name.as_str())));
    edits.push(Edit::new(&key("default"), model.name.as_str()));
    edits.extend(
        (is_other && (!url.is_empty() || old.get("base_url").is_truthy()))
            .then(|| Edit::new(&key("base_url"), url)),
    );
    edits.extend(
        ["api_key", "context_length"]
            .into_iter()
            .filter(|name| is_other && old.get(name).is_truthy())
            .map(|name| Edit::new(&key(name), "")),
    );
    edits
}

/// Tests what is configured, and adds what it finds for each tier that has none.
pub async fn quickstart(home: &mut AgentHome, console: &mut Console) -> Result<()> {
    home.prepare()?;
    let configured = Model::configured(home)?;
    let mut keyed: Vec<_> = providers()
        .iter()
        .filter(|provider| provider.key(home).is_some())
        .collect();
    keyed.sort_by_key(|provider| provider.is_hidden(home));
    let mut candidates: Vec<_> = keyed
        .into_iter()
        .filter_map(|provider| Model::new(home, provider, provider.model.as_ref()?, None).ok())
        .collect();
    // A home that has chosen a local model as its own stays off the cloud.
    candidates.retain(|_| !home.settings.at(&["model"]).is_truthy() || configured.is_empty());
    candidates.extend(in_ollama(home).await);
    let largest = local::installed(home)?
        .into_iter()
        .max_by_key(|(_, bytes)| *bytes);
    candidates.extend(
        largest
            .map(|(name, _)| Model::new(home, Provider::named("embedded")?, &name, None))
            .transpose()?,
    );
    candidates.retain(|model| configured.iter().all(|known| known.tier() != model.tier()));

    let mut working = Vec::<Tier>::new();
    for (model, is_new) in configured
        .iter()
        .rev()
        .map(|model| (model, false))
        .chain(candidates.iter().map(|model| (model, true)))
    {
        if working.contains(&model.tier()) {
            continue;
        }
        if let Err(error) = test(home, model).await {
            console.note(&home.mask(&format!("{}: {error:#}", model.label())));
            continue;
        }
        if is_new {
            let is_main = model.tier() == Tier::Cloud
                || working.is_empty() && !home.settings.at(&["model"]).is_truthy();
            home.edit(&edits(home, model, is_main))?;
        }
        console.say(&t!("model-works", model = model.label()));
        working.push(model.tier());
    }
    if working.is_empty() {
        bail!(t!("found-no-model"));
    }
    console.say(&t!("chat-next"));
    Ok(())
}

pub fn choose(
    home: &mut AgentHome,
    provider: &str,
    name: Option<&str>,
    url: Option<String>,
) -> Result<String> {
    let provider = Provider::named(provider)?;
    let name = name
        .or(provider.model.as_deref())
        .with_context(|| t!("needs-model-name", provider = &provider.name))?;
    let kept = home
        .settings
        .at(&["model", "base_url"])
        .str()
        .filter(|url| !url.is_empty() && is_main_provider(home, provider));
    let model = Model::new(home, provider, name, url.or(kept.map(str::to_owned)))?;
    home.edit(&edits(home, &model, true))?;
    Ok(t!("model-chosen", model = model.label()))
}

/// The configured models, and the providers that the region can reach.
pub fn menu(home: &AgentHome) -> Result<Vec<String>> {
    let models: Vec<_> = Model::configured(home)?
        .iter()
        .rev()
        .map(Model::label)
        .collect();
    let head = if models.is_empty() {
        t!("no-model")
    } else {
        t!("models-in-use", models = models.join(", "))
    };
    let row = |provider: &Provider| {
        format!(
            "  {:16}{}{}",
            provider.name,
            provider.keys.join(", "),
            if provider.key(home).is_some() {
                " ✓"
            } else {
                ""
            }
        )
        .trim_end()
        .to_owned()
    };
    Ok([head, t!("providers-title")]
        .into_iter()
        .chain(
            providers()
                .iter()
                .filter(|provider| !provider.is_hidden(home))
                .map(row),
        )
        .collect())
}
