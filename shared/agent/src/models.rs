//! The providers, and the models that a home has configured.

use crate::AgentHome;
use anyhow::{Context, Result, ensure};
use lean_config::Node;
use lean_text::{list, t};
use reqwest::Url;
use std::sync::LazyLock;

#[derive(serde::Deserialize, Default)]
#[serde(default)]
pub struct Provider {
    pub name: String,
    pub keys: Vec<String>,
    url: Option<String>,
    /// What quickstart tries first.
    pub model: Option<String>,
    abroad: bool,
}

/// Cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Embedded,
    Ollama,
    Cloud,
}

#[derive(Clone)]
pub struct Model {
    pub provider: &'static Provider,
    pub name: String,
    /// Empty for the embedded model, until its server runs.
    pub url: String,
    pub(crate) key: Option<String>,
    /// In tokens.
    pub window: u64,
}

pub fn providers() -> &'static [Provider] {
    static ALL: LazyLock<Vec<Provider>> =
        LazyLock::new(|| lean_config::built_in(include_str!("providers.yaml")));
    &ALL
}

impl AgentHome {
    pub(crate) fn is_in_china(&self) -> bool {
        let region = self
            .settings
            .at(&["region"])
            .str()
            .map(str::to_owned)
            .or_else(|| self.variables.get("LEAN_AGENT_REGION"));
        region.is_some_and(|region| region.eq_ignore_ascii_case("cn"))
    }
}

impl Provider {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = providers().iter().find(|provider| provider.name == name);
        found.with_context(|| {
            t!(
                "unknown-provider",
                name,
                names = providers()
                    .iter()
                    .map(|provider| provider.name.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        })
    }

    pub fn is_hidden(&self, home: &AgentHome) -> bool {
        self.abroad && home.is_in_china()
    }

    pub fn key(&self, home: &AgentHome) -> Option<String> {
        self.keys
            .iter()
            .find_map(|name| home.variables.get(name))
            .map(|key| key.trim().to_owned())
    }

    pub fn tier(&self) -> Tier {
        match self.name.as_str() {
            "embedded" => Tier::Embedded,
            "ollama" => Tier::Ollama,
            _ => Tier::Cloud,
        }
    }

    /// An address that a key's own variable gives is not written down: without that variable, it would get no key.
    pub(crate) fn is_usually_at(&self, home: &AgentHome, url: &str) -> bool {
        let usual = if self.keys.is_empty() {
            self.url.clone()
        } else {
            self.url(home)
        };
        usual.unwrap_or_default().trim_end_matches('/') == url
    }

    pub(crate) fn url(&self, home: &AgentHome) -> Option<String> {
        let moved = home.variables.get(&format!(
            "{}_BASE_URL",
            self.name.to_uppercase().replace('-', "_")
        ));
        let ollama = home
            .variables
            .get("OLLAMA_HOST")
            .filter(|_| self.tier() == Tier::Ollama)
            .map(|host| match host.contains("://") {
                true => format!("{}/v1", host.trim_end_matches('/')),
                false => format!(
                    "http://{host}{}/v1",
                    if host.contains(':') { "" } else { ":11434" }
                ),
            });
        moved.or(ollama).or_else(|| self.url.clone())
    }
}

impl Model {
    /// The provider's key goes only to the provider's own address, whatever `url` says.
    pub fn new(
        home: &AgentHome,
        provider: &'static Provider,
        name: &str,
        url: Option<String>,
    ) -> Result<Self> {
        let own = provider.url(home);
        let url = url
            .or_else(|| own.clone())
            .unwrap_or_default()
            .trim_end_matches('/')
            .to_owned();
        let origin = |url: &str| {
            Url::parse(url)
                .ok()
                .filter(Url::has_host)
                .map(|url| url.origin())
        };
        ensure!(
            provider.tier() == Tier::Embedded || origin(&url).is_some(),
            t!("needs-base-url", provider = &provider.name)
        );
        let key = provider
            .key(home)
            .filter(|_| own.as_deref().and_then(origin) == origin(&url));
        // Ollama silently cuts what is past its own default.
        let window = [8192, 4096, 65_536][provider.tier() as usize];
        Ok(Self {
            provider,
            name: name.to_owned(),
            url,
            key,
            window,
        })
    }

    fn of(home: &AgentHome, node: &Node, provider: Option<&str>) -> Result<Option<Self>> {
        let text = |key: &str| {
            node.get(key)
                .str()
                .map(|text| home.expand(text.trim()))
                .filter(|text| !text.is_empty())
        };
        let Some(name) = text("default")
            .or_else(|| text("model"))
            .or_else(|| node.str().map(str::to_owned))
        else {
            return Ok(None);
        };
        let url = text("base_url");
        let by_address = || {
            providers()
                .iter()
                .find(|provider| url.is_some() && provider.url == url)
                .map(|provider| provider.name.clone())
        };
        let provider = provider
            .map(str::to_owned)
            .or(text("provider").filter(|name| name != "auto"))
            .or_else(by_address);
        let mut model = Self::new(
            home,
            Provider::named(provider.as_deref().unwrap_or("custom"))?,
            &name,
            url,
        )?;
        model.key = text("api_key").or(model.key);
        model.window = node
            .get("context_length")
            .count()
            .unwrap_or(model.window)
            .max(2048);
        Ok(Some(model))
    }

    /// At most one for each tier, cheapest first: `model`, and those under `models`.
    pub fn configured(home: &AgentHome) -> Result<Vec<Self>> {
        let mut models = Vec::from_iter(Self::of(home, home.settings.at(&["model"]), None)?);
        for provider in ["ollama", "embedded"] {
            models.extend(Self::of(
                home,
                home.settings.at(&["models", provider]),
                Some(provider),
            )?);
        }
        models.sort_by_key(Self::tier);
        models.dedup_by_key(|model| model.tier());
        Ok(models)
    }

    pub fn tier(&self) -> Tier {
        self.provider.tier()
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.provider.name, self.name)
    }

    pub(crate) fn require_key(&self, home: &AgentHome) -> Result<()> {
        let is_own_address = self
            .provider
            .url(home)
            .is_some_and(|url| url.trim_end_matches('/') == self.url);
        ensure!(
            self.key.is_some() || self.provider.keys.is_empty() || !is_own_address,
            t!("variable-unset", name = list(&self.provider.keys))
        );
        Ok(())
    }
}
