//! What only a saved or captured request can show: a tool that is gone, and what could not be seen.

use super::lost_tool::RULE as LOST_TOOL;
use super::outdated::RULE as PROBE;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::{Pair, baseline_for};
use lean_report::{Finding, Severity};
use lean_snapshot::{Measurement, Names, Need, Source};
use lean_task::BaselinePart;
use lean_text::{list, size, t};
use std::collections::BTreeMap;

pub const CHECK: Check =
    Check::new("prompt", &[LOST_TOOL, PROBE], judge).needs(&[Need::Measurement, Need::Baseline]);

/// Nobody types as much, so an agent has probably put its context there.
const MOST_WORDS_BYTES: u64 = 16_000;

const USUAL_WORDS_BYTES: u64 = 1000;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(measurement) = input.snapshot.measurement.get()? else {
        return Ok(());
    };
    if measurement.figures.source != Source::Request {
        return Ok(());
    }
    let facts = &measurement.facts;
    if facts.words_bytes > MOST_WORDS_BYTES {
        verdict.gap(
            "prompt",
            t!("words-unclear", bytes = size(facts.words_bytes)),
        );
    } else if facts.words_bytes > USUAL_WORDS_BYTES {
        let message = t!("words-left-out", bytes = size(facts.words_bytes));
        verdict.add(Finding::new(PROBE, Severity::Note, "words", message));
    }
    let refusal =
        (!facts.refused.is_empty()).then(|| t!("capture-refused", hosts = list(&facts.refused)));
    if let Some(refusal) = &refusal {
        verdict.add(Finding::new(
            PROBE,
            Severity::Note,
            "guard",
            refusal.clone(),
        ));
    }
    for (subject, tools) in lost_tools(input, measurement) {
        let message = t!("tools-gone", count = tools.len(), tools = list(&tools));
        verdict.add(
            Finding::new(LOST_TOOL, Severity::Warning, subject, message)
                .details(refusal.clone())
                .keep(input.offer_baseline(BaselinePart::Prompt))
                .weight(tools.len() as u64),
        );
    }
    Ok(())
}

/// By server or toolset. A server that did not start makes the request smaller, and must not pass
/// for a saving.
fn lost_tools(input: Input, measurement: &Measurement) -> BTreeMap<String, Names> {
    let today = &measurement.figures;
    let mut lost = BTreeMap::<String, Names>::new();
    let Some(baseline) = baseline_for(input.snapshot, today) else {
        return lost;
    };
    // Tools had other names then.
    if baseline.figures.counts_less_than(today) {
        return lost;
    }
    for pair in Pair::all(&baseline.figures, today) {
        for tool in pair.before.offered() {
            if !pair.now.offers(tool) && !pair.earlier.is_from_any(tool, &pair.now.unmeasured) {
                let group = pair.earlier.group(tool).name().to_owned();
                lost.entry(group).or_default().insert(tool.clone());
            }
        }
    }
    lost
}
