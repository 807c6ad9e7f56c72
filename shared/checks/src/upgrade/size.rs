//! What each platform would send, and why it grows.

use super::{both, skills};
use crate::prompt::difference::Pair;
use crate::prompt::growth::comparable;
use crate::prompt::picture;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_prompt::{Measurement, SKILLS_INDEX};
use lean_report::{Batch, Finding, Remedy, Report, Severity};
use lean_text::{percent, size, t};
use serde_json::json;

const RULE: &str = "upgrade/growth";
pub const CHECK: Check = Check {
    family: "upgrade",
    rules: &[RULE],
    run,
};

/// The candidate's measurement, with the skills that its first start would copy into the home.
fn predicted(snapshot: &Snapshot, candidate: &Measurement) -> Result<Measurement> {
    let mut predicted = candidate.clone();
    if predicted
        .figures
        .platforms
        .values()
        .all(|cost| cost.skills_index == 0)
    {
        return Ok(predicted);
    }
    let synced = skills::synced(snapshot)?;
    for (platform, cost) in predicted
        .figures
        .platforms
        .iter_mut()
        .filter(|(_, cost)| cost.skills_index > 0)
    {
        let gain = skills::index_gain(snapshot, &synced, platform)?;
        for bytes in [
            &mut cost.total,
            &mut cost.system_prompt,
            &mut cost.skills_index,
            cost.sections.entry(SKILLS_INDEX.to_owned()).or_default(),
        ] {
            *bytes = bytes.saturating_add_signed(gain);
        }
    }
    Ok(predicted)
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let (live, candidate) = both(snapshot)?;
    let predicted = predicted(snapshot, candidate)?;
    let (before, after) = (
        &live.figures,
        &comparable(&predicted.figures, &live.figures),
    );
    if snapshot.thorough {
        picture::draw(snapshot, &predicted, report);
        report.attach(
            "upgrade",
            json!({"from": before.version, "to": after.version, "live": before.platforms}),
        );
    }
    let [from, to] = [before, after].map(|figures| figures.version.clone().unwrap_or_default());
    let mut pairs: Vec<_> = Pair::all(before, after)
        .filter(|(_, pair)| pair.before.total.abs_diff(pair.now.total) * 100 > pair.before.total)
        .collect();
    pairs.sort_by_key(|(_, pair)| pair.before.total as i64 - pair.now.total as i64);
    for (platform, pair) in pairs {
        let (old, new) = (pair.before.total, pair.now.total);
        let entry = format!(
            "{platform} {} → {} ({}{})",
            size(old),
            size(new),
            if new > old { "+" } else { "−" },
            percent(old.abs_diff(new), old)
        );
        let causes: Vec<_> = pair
            .increases()
            .into_iter()
            .filter(|increase| increase.bytes >= 200 && new > old)
            .take(8)
            .map(|increase| increase.line)
            .collect();
        let headline = t!("upgrade-size", from = &from, to = &to);
        let finding = Finding::new(
            RULE,
            Severity::warning_if(new > old),
            platform,
            t!("headline-entry", headline = &headline, entry = &entry),
        );
        let batch = Batch {
            headline,
            entry,
            remedies: causes.iter().cloned().map(Remedy::Advice).collect(),
        };
        report.add(Finding {
            batch: Some(batch),
            ..finding.details(causes).weight(old.abs_diff(new))
        });
    }
    Ok(())
}
