//! The models that a home has configured.

use crate::home::AgentHome;
use crate::models::{Model, Slot};
use crate::providers::{Provider, Tier};
use anyhow::{Context, Result, bail};
use lean_text::{series, t};

/// In place of a model's name, this leaves the choice to the routing.
pub(crate) const AUTO: &str = "auto";
/// The model for all new conversations, named as `--model` names one.
pub(crate) const CHOICE_SETTING: &[&str] = &["routing", "model"];

/// `None` if the routing decides.
pub(crate) fn choice(home: &AgentHome) -> Option<&str> {
    match home.settings.at(CHOICE_SETTING).str() {
        None | Some(AUTO | "") => None,
        wish => wish,
    }
}

pub(crate) struct Lineup {
    /// At most one for each tier, cheapest first.
    pub models: Vec<Model>,
    /// Why `model` cannot be used, as when it is Hermes's and has a provider that the agent lacks.
    pub main_fault: Option<String>,
}

impl Lineup {
    pub fn of(home: &AgentHome) -> Result<Self> {
        let mut models = Vec::new();
        let mut main_fault = None;
        match Model::in_slot(home, Slot::Main) {
            Ok(Some(main)) => models.push(main.with_settings(home, Slot::Main)?),
            Ok(None) => {}
            Err(error) => main_fault = Some(t!("main-unusable", cause = format!("{error:#}"))),
        }
        for slot in Tier::ALL.map(Slot::Extra) {
            if let Some(model) = Model::in_slot(home, slot)? {
                models.push(model.with_settings(home, slot)?);
            }
        }
        // The sort is stable, so within a tier `model` wins.
        models.sort_by_key(Model::tier);
        models.dedup_by_key(|model| model.tier());
        Ok(Self { models, main_fault })
    }

    pub fn of_tier(&self, tier: Tier) -> Option<&Model> {
        self.models.iter().find(|model| model.tier() == tier)
    }

    pub fn configured_for(&self, provider: &str) -> Option<&Model> {
        self.models
            .iter()
            .find(|model| model.provider.name == provider)
    }

    pub fn main(&self) -> Option<&Model> {
        self.models
            .iter()
            .find(|model| model.slot == Some(Slot::Main))
    }

    /// The model that the user has chosen for all new conversations.
    pub fn chosen(&self, home: &AgentHome) -> Result<Option<Model>> {
        match choice(home) {
            Some(wish) => self
                .find(home, wish)
                .map(Some)
                .with_context(|| t!("choice-unusable")),
            None => Ok(None),
        }
    }

    /// Where a model of that tier is written. A `model` that the agent cannot use may be Hermes's,
    /// and stays.
    pub fn slot_for(&self, tier: Tier) -> Slot {
        if let Some(slot) = self.of_tier(tier).and_then(|model| model.slot) {
            slot
        } else if self.main().is_some() || self.main_fault.is_some() {
            Slot::Extra(tier)
        } else {
            Slot::Main
        }
    }

    /// The error for a home in which no model can be used.
    pub fn why_empty(&self) -> String {
        match &self.main_fault {
            Some(fault) => format!("{fault}\n{}", t!("main-unusable-next")),
            None => t!("no-model"),
        }
    }

    /// A model of that provider, with the provider's settings if the config has any.
    pub fn of_provider(&self, home: &AgentHome, provider: &str, name: &str) -> Result<Model> {
        match self.configured_for(provider) {
            Some(model) => Ok(model.renamed(name)),
            None => Model::new(home, Provider::named(provider)?, name, None),
        }
    }

    /// The model that the user means: a tier, a provider, a model's name, or `PROVIDER:NAME`.
    pub fn find(&self, home: &AgentHome, wish: &str) -> Result<Model> {
        for model in &self.models {
            if [model.tier().name(), &model.provider.name, &model.name].contains(&wish) {
                return Ok(model.clone());
            }
        }
        if let Some((provider, name)) = wish.split_once(':')
            && Provider::named(provider).is_ok()
        {
            return self.of_provider(home, provider, name);
        }
        let provider = Provider::named(wish).ok();
        if let Some(provider) = provider
            && let Some(name) = &provider.model
        {
            return Model::new(home, provider, name, None);
        }
        // A bare name must not take to the cloud what was meant for a local model.
        if let [only] = self.models.as_slice()
            && provider.is_none()
            && wish != Tier::Cloud.name()
            && (only.tier() != Tier::Cloud || only.provider.is_of_family(wish))
        {
            return Ok(only.renamed(wish));
        }
        let models = series(self.models.iter().map(Model::label));
        bail!(t!("unknown-model", name = wish, models))
    }
}
