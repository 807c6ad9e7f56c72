//! `upgrade/`: what another install of Hermes would do differently on this home.

mod config;
mod powerful;
mod size;
mod skills;
mod tool_names;
mod tools;

use crate::check::Check;
use lean_report::{Finding, Severity};
use lean_text::t;

pub const CHECKS: &[Check] = &[
    tools::CHECK,
    powerful::CHECK,
    config::CHECK,
    size::CHECK,
    skills::CHECK,
];

/// A warning that is shown with the others of its rule as one list.
fn listed(rule: &'static str, subject: &str, headline: String, entry: String) -> Finding {
    let message = t!("headline-entry", headline = &headline, entry = &entry);
    Finding::new(rule, Severity::Warning, subject, message).batched(headline, entry)
}
