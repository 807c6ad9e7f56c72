//! `lean-agent model`.

use super::{catalogue, ollama, save};
use crate::console::Console;
use crate::home::AgentHome;
use crate::lineup::{AUTO, CHOICE_SETTING, Lineup};
use crate::models::Model;
use crate::providers::{Provider, Tier};
use anyhow::{Result, bail};
use lean_config::Edit;
use lean_text::{series, t};

/// Makes a model the one for all new conversations. `auto` hands them back to the routing.
pub async fn choose(
    home: &mut AgentHome,
    provider: &str,
    name: Option<&str>,
    url: Option<String>,
    console: &Console,
) -> Result<()> {
    if provider == AUTO {
        home.edit_config(&[Edit::new(CHOICE_SETTING, AUTO)])?;
        console.say(&t!("routing-on"));
        return Ok(());
    }
    let provider = Provider::named(provider)?;
    let lineup = Lineup::of(home)?;
    let configured = lineup.configured_for(&provider.name);
    // Another model of the same provider stays at the same address.
    let mut model = match (configured, url) {
        (Some(configured), None) => configured.clone(),
        (_, url) => Model::new(home, provider, "", url)?,
    };
    model.name = match name {
        Some(name) => name.to_owned(),
        None => usual_name(home, &model, console).await?,
    };

    let slot = lineup.slot_for(model.tier());
    let mut edits = match model.slot {
        Some(_) if home.settings.at(&slot.path()).is_map() => save::name(home, &model, slot),
        _ => save::model(home, &model, slot),
    };
    edits.push(Edit::new(CHOICE_SETTING, model.tier().name()));
    home.edit_config(&edits)?;
    console.say(&t!("model-chosen", model = model.label()));
    if let Err(missing) = model.require_key(home) {
        console.note(&missing.to_string());
    }
    Ok(())
}

/// The best that the provider lists. If it cannot be asked, the one that is built in.
async fn usual_name(home: &AgentHome, model: &Model, console: &Console) -> Result<String> {
    if model.tier() != Tier::Cloud && !model.name.is_empty() {
        return Ok(model.name.clone());
    }
    let listed = match model.tier() {
        Tier::Ollama => ollama::best_model(model).await,
        Tier::Cloud if model.require_key(home).is_ok() => catalogue::names(model)
            .await
            .map(|names| names.into_iter().next()),
        Tier::Cloud | Tier::Embedded => Ok(None),
    };
    match listed {
        Ok(Some(name)) => return Ok(name),
        Ok(None) => {}
        Err(error) => console.note(&home.mask(&format!("{error:#}"))),
    }
    match &model.provider.model {
        Some(name) => Ok(name.clone()),
        None => bail!(t!("needs-model-name", provider = &model.provider.name)),
    }
}

/// Which models new conversations use.
pub(super) fn in_use(home: &AgentHome) -> Result<String> {
    let lineup = Lineup::of(home)?;
    if lineup.models.is_empty() {
        return Ok(lineup.why_empty());
    }
    Ok(match lineup.chosen(home) {
        Ok(Some(chosen)) => t!("model-chosen", model = chosen.label()),
        Ok(None) => {
            let strongest_first = lineup.models.iter().rev().map(Model::label);
            t!("models-in-use", models = series(strongest_first))
        }
        // The menu is where the user comes to mend this.
        Err(error) => format!("{error:#}"),
    })
}

/// The configured models, and the providers that the region can reach.
pub fn menu(home: &AgentHome) -> Result<Vec<String>> {
    let mut lines = vec![in_use(home)?, t!("providers-title")];
    for provider in Provider::all() {
        if provider.is_hidden(home) {
            continue;
        }
        let mut line = format!("  {:18}{}", provider.name, provider.keys.join(", "));
        if provider.key(home).is_some() {
            line.push_str(" ✓");
        }
        lines.push(line.trim_end().to_owned());
    }
    Ok(lines)
}
