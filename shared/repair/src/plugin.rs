//! The config's entry for the plugin behind `/lean`. `hermes plugins enable` would write the whole
//! file anew.

use crate::builder::PlanBuilder;
use crate::plan::{Plan, TakesEffect};
use anyhow::{Result, ensure};
use lean_analysis::Input;
use lean_snapshot::Snapshot;
use lean_text::t;

pub const NAME: &str = "hermes-lean";

const ENABLED: [&str; 2] = ["plugins", "enabled"];
const DISABLED: [&str; 2] = ["plugins", "disabled"];

/// Hermes loads no plugin if it cannot read the config.
fn is_among(snapshot: &Snapshot, key: &[&str]) -> bool {
    let Some(settings) = snapshot.settings.if_readable() else {
        return false;
    };
    let names = settings.at(key).list().unwrap_or_default();
    names.iter().any(|name| name.str() == Some(NAME))
}

pub fn is_listed(snapshot: &Snapshot) -> bool {
    is_among(snapshot, &ENABLED)
}

/// As `hermes plugins disable` leaves it.
pub fn is_switched_off(snapshot: &Snapshot) -> bool {
    is_among(snapshot, &DISABLED)
}

pub fn enable(input: Input) -> Result<Plan> {
    ensure!(!is_switched_off(input.snapshot), t!("lean-switched-off"));
    // Hermes ignores any other value, and making a list of it would switch plugins on.
    let enabled = input.snapshot.settings.get()?.at(&ENABLED);
    ensure!(
        enabled.list().is_some() || !enabled.is_truthy(),
        t!("not-a-list", key = ENABLED.join("."), line = enabled.line)
    );
    let mut builder = PlanBuilder::new(input, false);
    builder.add_to_list(&ENABLED, &[NAME.to_owned()], TakesEffect::AfterRestart)?;
    builder.finish()
}

pub fn unlist(input: Input) -> Result<Plan> {
    let mut builder = PlanBuilder::new(input, false);
    builder.change_list(
        &ENABLED,
        |name| name != NAME,
        &[],
        TakesEffect::AfterRestart,
    )?;
    builder.finish()
}
