//! The models that a home has configured.

use crate::home::AgentHome;
use crate::providers::{self, Provider, Tier};
use anyhow::{Result, bail};
use lean_config::Node;
use lean_text::{list, t};
use reqwest::Url;

const MIN_WINDOW_TOKENS: u64 = 2048;

#[derive(Clone)]
pub(crate) struct Model {
    pub provider: &'static Provider,
    pub name: String,
    /// Empty for the embedded model, until its server runs.
    pub url: String,
    pub key: Option<String>,
    pub window_tokens: u64,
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
        let url = url.trim_end_matches('/');
        if provider.tier() != Tier::Embedded && with_host(url).is_none() {
            bail!(t!("needs-base-url", provider = &provider.name));
        }
        let key = if is_same_origin(url, &providers_url) {
            provider.key(home)
        } else {
            None
        };
        Ok(Self {
            provider,
            name: name.to_owned(),
            url: url.to_owned(),
            key,
            window_tokens: default_window_tokens(provider.tier()),
        })
    }

    /// At most one for each tier, cheapest first: `model`, and those under `models`.
    pub fn configured(home: &AgentHome) -> Result<Vec<Self>> {
        let mut models = Vec::new();
        if let Some(main) = Self::from_section(home, home.settings.at(&["model"]), None)? {
            models.push(main);
        }
        for provider in [providers::OLLAMA, providers::EMBEDDED] {
            let section = home.settings.at(&["models", provider]);
            if let Some(local) = Self::from_section(home, section, Some(provider))? {
                models.push(local);
            }
        }
        // The sort is stable, so within a tier `model` wins.
        models.sort_by_key(Self::tier);
        models.dedup_by_key(|model| model.tier());
        Ok(models)
    }

    /// `None` if the section names no model. `provider` overrides the section's own.
    fn from_section(
        home: &AgentHome,
        section: &Node,
        provider: Option<&str>,
    ) -> Result<Option<Self>> {
        let Some(name) = model_name(home, section) else {
            return Ok(None);
        };
        let provider = match provider {
            Some(name) => Provider::named(name)?,
            None => provider_of(home, section)?,
        };
        let mut model = Self::new(home, provider, &name, setting(home, section, "base_url"))?;
        if let Some(key) = setting(home, section, "api_key") {
            model.key = Some(key);
        }
        if let Some(tokens) = section.get("context_length").count() {
            model.window_tokens = tokens.max(MIN_WINDOW_TOKENS);
        }
        Ok(Some(model))
    }

    pub fn tier(&self) -> Tier {
        self.provider.tier()
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.provider.name, self.name)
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

fn default_window_tokens(tier: Tier) -> u64 {
    match tier {
        Tier::Embedded => 8192,
        // Ollama silently cuts what is past its own default.
        Tier::Ollama => 4096,
        Tier::Cloud => 65_536,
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
    section.str().map(str::to_owned)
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
    Provider::named(providers::CUSTOM)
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
