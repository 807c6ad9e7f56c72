//! What each platform would send, and why it grows.

use super::listed;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::{Pair, comparable};
use lean_analysis::upgrade::{installs, predicted};
use lean_report::{Finding, Remedy, Severity};
use lean_snapshot::Need;
use lean_text::{percent, size, t};

const RULE: &str = "upgrade/growth";
pub const CHECK: Check = Check::new("upgrade", &[RULE], judge).needs(&[Need::ShippedSkills]);

const SMALLEST_CAUSE: u64 = 200;
const MOST_CAUSES: usize = 8;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let before = &installs(input.snapshot)?.live.figures;
    let after = comparable(&predicted(input)?.figures, before);
    let mut pairs = Pair::all(before, &after);
    pairs.sort_by_key(|pair| -pair.growth());
    for pair in pairs {
        let is_over_one_percent = pair.growth().unsigned_abs() * 100 > pair.before.total;
        if is_over_one_percent {
            verdict.add(finding(pair));
        }
    }
    Ok(())
}

fn finding(pair: Pair) -> Finding {
    let grows = pair.growth() > 0;
    let change = pair.growth().unsigned_abs();
    let sign = if grows { '+' } else { '−' };
    let share = percent(change, pair.before.total);
    let entry = format!(
        "{} {} → {} ({sign}{share})",
        pair.platform,
        size(pair.before.total),
        size(pair.now.total)
    );
    let from = pair.earlier.version.as_deref().unwrap_or("");
    let to = pair.today.version.as_deref().unwrap_or("");
    let mut finding =
        listed(RULE, pair.platform, t!("upgrade-size", from, to), entry).weight(change);
    finding.severity = Severity::warning_if(grows);
    for increase in pair.increases().into_iter().take(MOST_CAUSES) {
        if grows && increase.bytes >= SMALLEST_CAUSE {
            finding.details.push(increase.line);
        }
    }
    // A batch shows no details, so the causes of its first platform stand in as advice.
    if let Some(batch) = &mut finding.batch {
        batch.remedies = finding
            .details
            .iter()
            .cloned()
            .map(Remedy::Advice)
            .collect();
    }
    finding
}
