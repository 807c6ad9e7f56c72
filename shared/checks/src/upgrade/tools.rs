//! Tools that would appear, vanish or be renamed.

use super::listed;
use super::tool_names::{Offered, offered};
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::comparable;
use lean_analysis::upgrade::{Installs, installs};
use lean_report::{Finding, Severity};
use lean_snapshot::{Figures, Need};
use lean_text::t;
use std::collections::BTreeMap;

const NEW: &str = "upgrade/new-tool";
const LOST: &str = "upgrade/lost-tool";
const RENAMED: &str = "upgrade/renamed-tool";
pub const CHECK: Check =
    Check::new("upgrade", &[NEW, LOST, RENAMED], judge).needs(&[Need::Candidate]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Installs { live, candidate } = installs(input.snapshot)?;
    let settings = input.snapshot.settings.get()?;
    let before = &live.figures;
    let after = &comparable(&candidate.figures, before);
    for name in after.unmeasured.keys() {
        if !before.unmeasured.contains_key(name) {
            verdict.add(Finding::new(
                LOST,
                Severity::Warning,
                name,
                t!("upgrade-server-down", name),
            ));
        }
    }
    let old = offered(before, settings, before.platforms.values());
    let mut new = offered(after, settings, after.platforms.values());
    let mut renamed = BTreeMap::new();
    for (identity, &tool) in &old {
        let successor = match new.remove(identity) {
            Some(name) => Some(name),
            None => take_twin(tool, before, after, &old, &mut new),
        };
        match successor {
            None => verdict.add(listed(
                LOST,
                tool,
                t!("upgrade-lost-tools"),
                tool.to_owned(),
            )),
            Some(name) if name == tool => {}
            Some(name) => {
                // All of a server's tools change their prefix together.
                let subject = before.server(tool).unwrap_or(tool);
                renamed.entry(subject).or_insert(format!("{tool} → {name}"));
            }
        }
    }
    for tool in new.into_values() {
        verdict.add(listed(NEW, tool, t!("upgrade-new-tools"), tool.to_owned()));
    }
    for (subject, entry) in renamed {
        let entry = if settings.server(subject).is_some() {
            t!("and-the-like", entry)
        } else {
            entry
        };
        verdict.add(listed(RENAMED, subject, t!("upgrade-renamed-tools"), entry));
    }
    Ok(())
}

/// Removes from `new` a tool that was not there before, and has this one's toolset and description.
fn take_twin<'a>(
    tool: &str,
    before: &Figures,
    after: &Figures,
    old: &Offered,
    new: &mut Offered<'a>,
) -> Option<&'a str> {
    let described = &before.tools[tool];
    if described.description.is_empty() {
        return None;
    }
    let (identity, _) = new.iter().find(|(identity, name)| {
        !old.contains_key(*identity) && after.tools[**name] == *described
    })?;
    new.remove(&identity.clone())
}
