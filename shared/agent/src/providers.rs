//! The providers that the agent knows: their addresses, keys and tiers.

use crate::demand::Demand;
use crate::home::AgentHome;
use anyhow::{Context, Result};
use lean_text::t;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub(crate) const EMBEDDED: &str = "embedded";
pub(crate) const OLLAMA: &str = "ollama";
/// Any OpenAI-compatible server, known only by its `base_url`.
pub(crate) const CUSTOM: &str = "custom";

pub(crate) const OLLAMA_PORT: u16 = 11434;

/// Ordered from the cheapest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Embedded,
    Ollama,
    Cloud,
}

impl Tier {
    pub(crate) const ALL: [Self; 3] = [Self::Embedded, Self::Ollama, Self::Cloud];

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
    /// How the names of its other chat models start.
    family: Option<String>,
    #[serde(default)]
    pub demands: BTreeSet<Demand>,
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
        let provider = Self::all().iter().find(|provider| provider.name == name);
        provider.with_context(|| t!("unknown-provider", name))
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

    pub fn is_of_family(&self, model_name: &str) -> bool {
        self.family
            .as_ref()
            .is_some_and(|family| model_name.starts_with(family))
    }

    /// Hermes knows some providers by a shorter address, below which their OpenAI API lies.
    pub fn completed<'a>(&'a self, url: &'a str) -> &'a str {
        match &self.url {
            Some(own) if own.starts_with(&format!("{url}/")) && url.contains("://") => own,
            _ => url,
        }
    }

    /// Whether a variable has given it another address.
    pub fn is_moved(&self, home: &AgentHome) -> bool {
        self.effective_url(home) != self.url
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

/// How a model is shown, and known in a history.
pub(crate) fn label(provider: &str, model_name: &str) -> String {
    format!("{provider} {model_name}")
}

/// `OLLAMA_HOST` may be a URL, or a host and a port of which either is left out.
fn ollama_url(setting: &str) -> String {
    let setting = setting.trim().trim_end_matches('/');
    if setting.contains("://") {
        return format!("{}/v1", setting.trim_end_matches("/v1"));
    }
    let usual_port = OLLAMA_PORT.to_string();
    let (host, port) = match setting.rsplit_once(':') {
        // An IPv6 address has colons of its own.
        Some((host, port)) if host.ends_with(']') || !host.contains(':') => (host, port),
        _ => (setting, usual_port.as_str()),
    };
    match host.trim_matches(['[', ']']) {
        // For Ollama itself these mean every address.
        "" | "0.0.0.0" | "::" => format!("http://127.0.0.1:{port}/v1"),
        host if host.contains(':') => format!("http://[{host}]:{port}/v1"),
        host => format!("http://{host}:{port}/v1"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollama_host_is_read_in_each_form_that_ollama_takes() {
        for (setting, expected) in [
            (":11434", "http://127.0.0.1:11434/v1"),
            ("0.0.0.0", "http://127.0.0.1:11434/v1"),
            ("[::]:8", "http://127.0.0.1:8/v1"),
            ("nas", "http://nas:11434/v1"),
            ("nas:8/", "http://nas:8/v1"),
            ("::1", "http://[::1]:11434/v1"),
            ("[::1]", "http://[::1]:11434/v1"),
            ("https://nas/ollama/", "https://nas/ollama/v1"),
        ] {
            assert_eq!(ollama_url(setting), expected);
        }
    }

    #[test]
    fn a_variable_that_serves_two_regions_is_known_to_both() {
        for variable in ["MOONSHOT_API_KEY", "MINIMAX_API_KEY", "SILICONFLOW_API_KEY"] {
            let mut regions = Vec::new();
            for provider in Provider::all() {
                if provider.keys.iter().any(|key| key == variable) {
                    regions.push(provider.abroad);
                }
            }
            assert_eq!(regions, [false, true], "{variable}");
        }
    }
}
