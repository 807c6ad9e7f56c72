//! The providers that the agent knows: their addresses, keys and tiers.

use crate::home::AgentHome;
use anyhow::{Result, bail};
use lean_text::{series, t};
use serde::Deserialize;
use std::sync::LazyLock;

pub(crate) const EMBEDDED: &str = "embedded";
pub(crate) const OLLAMA: &str = "ollama";
/// Any OpenAI-compatible server, known only by its `base_url`.
pub(crate) const CUSTOM: &str = "custom";

const OLLAMA_PORT: u16 = 11434;

/// Ordered from the cheapest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Embedded,
    Ollama,
    Cloud,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Embedded => "embedded",
            Self::Ollama => "ollama",
            Self::Cloud => "cloud",
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct Provider {
    pub name: String,
    /// The variables that may hold its key.
    #[serde(default)]
    pub keys: Vec<String>,
    /// Its address, unless a variable moves it.
    pub url: Option<String>,
    /// What quickstart tries first.
    pub model: Option<String>,
    /// It is hard to reach from mainland China.
    #[serde(default)]
    abroad: bool,
}

impl Provider {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Provider>> =
            LazyLock::new(|| lean_config::built_in(include_str!("providers.yaml")));
        &ALL
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        let mut names = Vec::new();
        for provider in Self::all() {
            if provider.name == name {
                return Ok(provider);
            }
            names.push(provider.name.as_str());
        }
        bail!(t!("unknown-provider", name, names = series(names)))
    }

    /// The first provider whose built-in address this is.
    pub fn at(url: &str) -> Option<&'static Self> {
        Self::all()
            .iter()
            .find(|provider| provider.url.as_deref() == Some(url))
    }

    pub fn tier(&self) -> Tier {
        match self.name.as_str() {
            EMBEDDED => Tier::Embedded,
            OLLAMA => Tier::Ollama,
            _ => Tier::Cloud,
        }
    }

    pub fn is_hidden(&self, home: &AgentHome) -> bool {
        self.abroad && home.is_in_china()
    }

    pub fn key(&self, home: &AgentHome) -> Option<String> {
        let key = self.keys.iter().find_map(|name| home.variables.get(name))?;
        Some(key.trim().to_owned())
    }

    /// Its address, after the variables that can move it.
    pub fn effective_url(&self, home: &AgentHome) -> Option<String> {
        let variable = format!("{}_BASE_URL", self.name.to_uppercase().replace('-', "_"));
        if let Some(url) = home.variables.get(&variable) {
            return Some(url);
        }
        if self.tier() == Tier::Ollama
            && let Some(host) = home.variables.get("OLLAMA_HOST")
        {
            return Some(ollama_url(&host));
        }
        self.url.clone()
    }

    /// Whether the config can leave this address out.
    ///
    /// For a provider with a key, that includes an address from a variable. Written down, it would
    /// outlast the variable, and then get no key.
    pub fn is_usually_at(&self, home: &AgentHome, url: &str) -> bool {
        let usual = if self.keys.is_empty() {
            self.url.clone()
        } else {
            self.effective_url(home)
        };
        usual.unwrap_or_default().trim_end_matches('/') == url
    }
}

/// `OLLAMA_HOST` may be a URL, a host and port, or a host alone.
fn ollama_url(host: &str) -> String {
    if host.contains("://") {
        format!("{}/v1", host.trim_end_matches('/'))
    } else if host.contains(':') {
        format!("http://{host}/v1")
    } else {
        format!("http://{host}:{OLLAMA_PORT}/v1")
    }
}
