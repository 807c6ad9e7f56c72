//! One model: where it is, and what goes with each request to it.

use crate::demand::Demand;
use crate::home::AgentHome;
use crate::providers::{self, Provider, Tier};
use anyhow::{Result, bail, ensure};
use lean_config::Node;
use lean_text::{list, t};
use reqwest::Url;
use serde_json::{Map, Value};
use std::collections::BTreeSet;
use std::time::Duration;

const MIN_WINDOW_TOKENS: u64 = 2048;
const CLOUD_SILENCE: Duration = Duration::from_secs(120);
/// A local model may take minutes to read a prompt.
const LOCAL_SILENCE: Duration = Duration::from_secs(600);
/// The fields of a request that `extra_body` may not set.
const OWN_FIELDS: [&str; 3] = ["model", "messages", "tools"];

/// Where a model stands in the config.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    /// `model`
    Main,
    /// `models.TIER`, beside the main one.
    Extra(Tier),
}

impl Slot {
    pub fn path(self) -> Vec<&'static str> {
        match self {
            Self::Main => vec!["model"],
            Self::Extra(tier) => vec!["models", tier.name()],
        }
    }

    pub fn path_of(self, key: &'static str) -> Vec<&'static str> {
        let mut path = self.path();
        path.push(key);
        path
    }
}

#[derive(Clone)]
pub(crate) struct Model {
    pub provider: &'static Provider,
    pub name: String,
    /// Empty for the embedded model, until its server runs.
    pub url: String,
    pub key: Option<String>,
    /// `None` unless it comes from the config.
    pub slot: Option<Slot>,
    /// `None` while neither the config nor the server has told it.
    pub context_length: Option<u64>,
    pub max_silence: Duration,
    pub extra_body: Map<String, Value>,
    pub demands: BTreeSet<Demand>,
}

impl Model {
    /// The provider's key goes only to the provider's own address, whatever `url` says.
    pub fn new(
        home: &AgentHome,
        provider: &'static Provider,
        name: &str,
        url: Option<String>,
    ) -> Result<Self> {
        let providers_url = provider.effective_url(home).unwrap_or_default();
        let url = url.as_deref().unwrap_or(&providers_url);
        let url = provider.completed(url.trim_end_matches('/'));
        if provider.tier() != Tier::Embedded && with_host(url).is_none() {
            bail!(t!("needs-base-url", provider = &provider.name));
        }
        let key = if is_same_origin(url, &providers_url) {
            provider.key(home)
        } else {
            None
        };
        let usual_silence = match provider.tier() {
            Tier::Cloud => CLOUD_SILENCE,
            Tier::Embedded | Tier::Ollama => LOCAL_SILENCE,
        };
        Ok(Self {
            provider,
            name: name.to_owned(),
            url: url.to_owned(),
            key,
            slot: None,
            context_length: None,
            max_silence: home.timeout(&Slot::Main.path_of("timeout"), usual_silence),
            extra_body: Map::new(),
            demands: provider.demands.clone(),
        })
    }

    /// `None` if that section of the config names no model. The section's other settings are not
    /// read yet, so an error means that the agent cannot reach such a model at all.
    pub fn in_slot(home: &AgentHome, slot: Slot) -> Result<Option<Self>> {
        let section = home.settings.at(&slot.path());
        let Some(name) = model_name(home, section) else {
            return Ok(None);
        };
        let provider = match slot {
            Slot::Main | Slot::Extra(Tier::Cloud) => provider_of(home, section)?,
            Slot::Extra(local) => Provider::named(local.name())?,
        };
        let model = Self::new(home, provider, &name, setting(home, section, "base_url"))?;
        if let Some(protocol) = other_protocol(home, section, &model.url) {
            bail!(t!("other-protocol", protocol));
        }
        Ok(Some(model))
    }

    pub fn with_settings(mut self, home: &AgentHome, slot: Slot) -> Result<Self> {
        let section = home.settings.at(&slot.path());
        self.slot = Some(slot);
        if let Some(key) = setting(home, section, "api_key") {
            self.key = Some(key);
        }
        if let Some(tokens) = section.get("context_length").count() {
            self.context_length = Some(tokens.max(MIN_WINDOW_TOKENS));
        }
        self.max_silence = home.timeout(&slot.path_of("timeout"), self.max_silence);
        self.extra_body = extra_body(section.get("extra_body"))?;
        Ok(self)
    }

    /// `None` for the embedded model.
    pub fn host(&self) -> Option<String> {
        Some(with_host(&self.url)?.host_str()?.to_owned())
    }

    /// A path of the server's own API, which lies beside its OpenAI one.
    pub fn own_api(&self, path: &str) -> String {
        format!("{}/{path}", self.url.trim_end_matches("/v1"))
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..self.clone()
        }
    }

    pub fn tier(&self) -> Tier {
        self.provider.tier()
    }

    pub fn label(&self) -> String {
        providers::label(&self.provider.name, &self.name)
    }

    pub fn can_call_tools(&self) -> bool {
        !self.demands.contains(&Demand::NoTools)
    }

    pub fn window_tokens(&self) -> u64 {
        self.context_length.unwrap_or(match self.tier() {
            Tier::Embedded => 8192,
            Tier::Ollama => 4096,
            Tier::Cloud => 65_536,
        })
    }

    /// Fails if the provider would refuse a request for want of a key. A server at another address
    /// may need none.
    pub fn require_key(&self, home: &AgentHome) -> Result<()> {
        if self.key.is_some() || self.provider.keys.is_empty() {
            return Ok(());
        }
        if let Some(url) = self.provider.effective_url(home)
            && url.trim_end_matches('/') == self.url
        {
            bail!(t!("variable-unset", name = list(&self.provider.keys)));
        }
        Ok(())
    }
}

/// A text of the section, with its variables expanded. An empty one counts as not set.
fn setting(home: &AgentHome, section: &Node, key: &str) -> Option<String> {
    let text = home.expand(section.get(key).str()?.trim());
    if text.is_empty() { None } else { Some(text) }
}

fn model_name(home: &AgentHome, section: &Node) -> Option<String> {
    for key in ["default", "model"] {
        if let Some(name) = setting(home, section, key) {
            return Some(name);
        }
    }
    // The short form: `model: NAME`.
    match section.str() {
        None | Some("") => None,
        Some(name) => Some(name.to_owned()),
    }
}

fn provider_of(home: &AgentHome, section: &Node) -> Result<&'static Provider> {
    if let Some(name) = setting(home, section, "provider")
        && name != "auto"
    {
        return Provider::named(&name);
    }
    if let Some(url) = setting(home, section, "base_url")
        && let Some(provider) = Provider::at(&url)
    {
        return Ok(provider);
    }
    let custom = Provider::named(providers::CUSTOM)?;
    let has_address = setting(home, section, "base_url").is_some() || custom.is_moved(home);
    ensure!(has_address, t!("names-no-provider"));
    Ok(custom)
}

/// Hermes reaches some providers by an API other than chat completions.
fn other_protocol(home: &AgentHome, section: &Node, url: &str) -> Option<String> {
    if url.ends_with("/anthropic") {
        return Some("anthropic_messages".to_owned());
    }
    setting(home, section, "api_mode").filter(|mode| mode != "chat_completions")
}

fn extra_body(setting: &Node) -> Result<Map<String, Value>> {
    if !setting.is_truthy() {
        return Ok(Map::new());
    }
    match setting.to_json() {
        Value::Object(fields) if !OWN_FIELDS.iter().any(|own| fields.contains_key(*own)) => {
            Ok(fields)
        }
        _ => bail!(t!("bad-extra-body")),
    }
}

fn with_host(url: &str) -> Option<Url> {
    Url::parse(url).ok().filter(Url::has_host)
}

fn is_same_origin(one: &str, other: &str) -> bool {
    match (with_host(one), with_host(other)) {
        (Some(one), Some(other)) => one.origin() == other.origin(),
        _ => false,
    }
}
