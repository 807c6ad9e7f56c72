//! The growth of a saved or captured request. No repair goes with its causes, so they are one
//! finding, in which they add up to the change of the total.

use super::causes::Growth;
use super::{GROWTH, OLD_BASELINE};
use lean_analysis::Input;
use lean_analysis::prompt::{Increase, Pair};
use lean_report::{Finding, Severity};
use lean_text::{exact, size, t};
use std::cmp::Reverse;

const MOST_SECTIONS_APART: usize = 3;
const MOST_CAUSES_SHOWN: usize = 6;
/// A cause that is this many times smaller than the first goes into the rest.
const NEGLIGIBLE: u64 = 50;

/// `past_tolerance` are the parts that make it a finding.
pub fn finding(input: Input, pair: Pair, past_tolerance: &[Growth]) -> Option<Finding> {
    let mut largest_first = Vec::from_iter(past_tolerance);
    largest_first.sort_by_key(|growth| Reverse(growth.overshoot));
    // An exception for one part must not cover the others.
    let unaccepted = largest_first
        .iter()
        .find(|growth| !input.accepts(GROWTH, &growth.subject));
    let leading = unaccepted.or(largest_first.first())?;

    let increases = with_sections_joined(pair.increases());
    let total = size(pair.now.total);
    let platform = pair.platform;
    let message = match pair.now.total.checked_sub(pair.before.total) {
        Some(rise) => t!("growth", platform, total, gain = size(rise)),
        None => t!(
            "growth-of-a-part",
            platform,
            total,
            gain = size(increases[0].bytes)
        ),
    };
    let overshoot = past_tolerance.iter().map(|growth| growth.overshoot).max()?;
    Some(
        Finding::new(GROWTH, Severity::Warning, &leading.subject, message)
            .details(causes(&increases, pair.growth()))
            .background(t!("overshoot", bytes = exact(overshoot)))
            .weight(increases.iter().map(|increase| increase.bytes).sum()),
    )
}

/// A text with many headings that nothing names is still one cause.
fn with_sections_joined(mut increases: Vec<Increase>) -> Vec<Increase> {
    let is_section = |increase: &Increase| increase.subject == Increase::INSTRUCTIONS;
    if increases
        .iter()
        .filter(|increase| is_section(increase))
        .count()
        <= MOST_SECTIONS_APART
    {
        return increases;
    }
    let sections: Vec<_> = increases
        .extract_if(.., |increase| is_section(increase))
        .collect();
    let bytes = sections.iter().map(|section| section.bytes).sum();
    let line = t!(
        "many-sections",
        count = sections.len(),
        gain = size(bytes),
        largest = &sections[0].line
    );
    increases.push(Increase {
        bytes,
        line,
        ..sections[0].clone()
    });
    increases.sort_by_key(|increase| Reverse(increase.bytes));
    increases
}

fn causes(increases: &[Increase], change: i64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = change;
    for increase in increases.iter().take(MOST_CAUSES_SHOWN) {
        if increase.bytes * NEGLIGIBLE >= increases[0].bytes {
            lines.push(increase.line.clone());
            rest -= increase.bytes.cast_signed();
        }
    }
    if rest != 0 {
        let sign = if rest > 0 { "+" } else { "−" };
        lines.push(t!(
            "other-changes",
            change = format!("{sign}{}", size(rest.unsigned_abs()))
        ));
    }
    lines
}

/// Against a baseline that counted less, growth cannot be told from what was overlooked.
pub fn old_baseline(input: Input, pair: Pair) -> Finding {
    let Pair { before, now, .. } = pair;
    let tolerance = &input.snapshot.policy.prompt.tolerance;
    let is_past_tolerance = tolerance.tools.overshoot(before.tools, now.tools).is_some()
        || tolerance
            .system_prompt
            .overshoot(before.system_prompt, now.system_prompt)
            .is_some();
    let severity = Severity::warning_if(is_past_tolerance);
    let tools = pair.grown_toolsets().into_iter().take(MOST_CAUSES_SHOWN);
    Finding::new(OLD_BASELINE, severity, "baseline", t!("old-baseline"))
        .detail(t!(
            "old-baseline-sizes",
            before = size(before.total),
            now = size(now.total)
        ))
        .details(tools.map(|increase| increase.line))
}
