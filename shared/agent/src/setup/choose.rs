//! `lean-agent model`.

use super::save::{Slot, is_main_provider, save};
use crate::home::AgentHome;
use crate::models::Model;
use crate::providers::Provider;
use anyhow::{Result, bail};
use lean_text::{series, t};

/// Makes a model the main one, and gives the line that says so.
pub fn choose(
    home: &mut AgentHome,
    provider: &str,
    name: Option<&str>,
    url: Option<String>,
) -> Result<String> {
    let provider = Provider::named(provider)?;
    let Some(name) = name.or(provider.model.as_deref()) else {
        bail!(t!("needs-model-name", provider = &provider.name));
    };
    let url = url.or(configured_url(home, provider));
    let model = Model::new(home, provider, name, url)?;
    save(home, &model, Slot::Main)?;
    Ok(t!("model-chosen", model = model.label()))
}

/// Another model of the same provider stays at the same address.
fn configured_url(home: &AgentHome, provider: &Provider) -> Option<String> {
    let url = home.settings.at(&["model", "base_url"]).str()?;
    if url.is_empty() || !is_main_provider(home, provider) {
        return None;
    }
    Some(url.to_owned())
}

/// The configured models, and the providers that the region can reach.
pub fn menu(home: &AgentHome) -> Result<Vec<String>> {
    let models = Model::configured(home)?;
    let strongest_first: Vec<_> = models.iter().rev().map(Model::label).collect();
    let in_use = if models.is_empty() {
        t!("no-model")
    } else {
        t!("models-in-use", models = series(strongest_first))
    };

    let mut lines = vec![in_use, t!("providers-title")];
    for provider in Provider::all() {
        if provider.is_hidden(home) {
            continue;
        }
        let mut line = format!("  {:16}{}", provider.name, provider.keys.join(", "));
        if provider.key(home).is_some() {
            line.push_str(" ✓");
        }
        lines.push(line.trim_end().to_owned());
    }
    Ok(lines)
}
