//! A plugin or memory provider that the config asks for, and that is not there. Hermes runs on
//! without it.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::{Input, loss};
use lean_report::{Finding, Severity};
use lean_snapshot::{Names, Need};
use lean_text::t;

const RULE: &str = "loss/plugin";
pub const CHECK: Check = Check::new("loss", &[RULE], judge).needs(&[
    Need::Belongings,
    Need::Measurement,
    Need::Baseline,
    Need::History,
]);

const MEMORY_PROVIDER: [&str; 2] = ["memory", "provider"];
const KEYS: [[&str; 2]; 3] = [
    MEMORY_PROVIDER,
    ["context", "engine"],
    ["plugins", "enabled"],
];
/// These choose Hermes's own memory.
const NO_PROVIDER: [&str; 5] = ["", "default", "builtin", "built-in", "none"];

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let today = snapshot.belongings.get()?;
    // A name that was never in the home may be of a plugin that Hermes or a package brings.
    let mut gone = today.dangling_plugins.clone();
    if let Some(known) = loss::known(snapshot)? {
        gone.extend(&known.plugins - &today.inventory.plugins);
    }
    let providers = snapshot
        .measured()
        .and_then(|measured| measured.facts.memory_providers.as_ref());
    let mut told = Names::new();
    for key in KEYS {
        for name in snapshot.settings.get()?.at(&key).one_or_many() {
            let is_missing = match providers {
                Some(found) if key == MEMORY_PROVIDER => {
                    !found.contains(name.trim())
                        && !today.inventory.plugins.contains(&name)
                        && !NO_PROVIDER.contains(&name.trim().to_lowercase().as_str())
                }
                _ => gone.contains(&name),
            };
            if is_missing && told.insert(name.clone()) {
                verdict.add(missing(key, &name, today.dangling_plugins.contains(&name)));
            }
        }
    }
    Ok(())
}

fn missing(key: [&str; 2], name: &str, is_dangling: bool) -> Finding {
    let message = t!("lost-plugin", key = key.join("."), name);
    let mut finding = Finding::new(RULE, Severity::Warning, name, message);
    if is_dangling {
        finding = finding.detail(t!("lost-plugin-link", name));
    }
    if key == MEMORY_PROVIDER {
        finding = finding.detail(t!("lost-provider-effect"));
    }
    finding.advice(t!("lost-plugin-advice"))
}
