//! `upgrade/`: what another install of Hermes would do differently on this home.

mod config;
mod size;
mod skills;
mod tools;

use crate::{Check, Snapshot};
use anyhow::{Context, Result, bail};
use lean_prompt::Measurement;
use lean_report::{Batch, Finding, Severity};
use lean_text::t;

pub const CHECKS: &[Check] = &[tools::CHECK, config::CHECK, size::CHECK, skills::CHECK];

/// The live install's measurement, and the candidate's.
fn both(snapshot: &Snapshot) -> Result<(&Measurement, &Measurement)> {
    let (live, candidate) = snapshot
        .measurement()?
        .zip(snapshot.candidate.as_ref())
        .with_context(|| t!("agent-none"))?;
    if let Some(cause) = &live.fallback_cause {
        bail!("{cause}");
    }
    Ok((live, candidate))
}

/// A warning that is shown with the others of its rule as one list.
fn listed(rule: &'static str, subject: &str, headline: String, entry: String) -> Finding {
    let finding = Finding::new(
        rule,
        Severity::Warning,
        subject,
        t!("headline-entry", headline = &headline, entry = &entry),
    );
    Finding {
        batch: Some(Batch {
            headline,
            entry,
            remedies: Vec::new(),
        }),
        ..finding
    }
}
