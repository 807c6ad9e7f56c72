//! `prompt-size --cache-check`: whatever differs between two requests makes all after it cost full price.

use super::difference::section_label;
use crate::Snapshot;
use lean_prompt::Facts;
use lean_prompt::prefix::Part;
use lean_report::{Batch, Finding, Report, Severity};
use lean_text::{exact, t};

pub const RULE: &str = "prompt/cache-break";

/// `are_fresh`: both were made just now, so the present time in them is a clock.
pub fn compare(
    snapshot: &Snapshot,
    [first, second]: [&Facts; 2],
    are_fresh: bool,
    report: &mut Report,
) {
    let minutes = [0, 1]
        .map(|ago| snapshot.now - chrono::TimeDelta::minutes(ago))
        .into_iter()
        .chain([snapshot.now + chrono::TimeDelta::minutes(1)]);
    let times = minutes.flat_map(|time| {
        [
            time.naive_utc(),
            time.with_timezone(&chrono::Local).naive_local(),
        ]
    });
    let clocks: Vec<_> = times
        .filter(|_| are_fresh)
        .flat_map(|time| {
            ["%F %H:%M", "%FT%H:%M", "%Y %I:%M %p"].map(|form| time.format(form).to_string())
        })
        .collect();
    for (platform, one) in &first.platforms {
        let found = second.platforms.get(platform).and_then(|other| {
            one.request
                .parts_from(&other.request, &first.own_texts, &clocks)
        });
        let Some(found) = found else { continue };
        let (part, advice) = match &found.part {
            Part::Tool(name) => (t!("tool-named", name), t!("cache-advice-tool")),
            Part::ToolOrder => (t!("tool-order"), t!("cache-advice-order")),
            Part::Section(name) => (section_label(name), t!("cache-advice-section")),
        };
        let (before, after) = (exact(found.before), exact(found.after));
        let severity = Severity::warning_if(!snapshot.accepts(RULE, platform));
        let finding = Finding::new(
            RULE,
            severity,
            platform,
            t!(
                "cache-break",
                platform,
                part = &part,
                before,
                after = &after
            ),
        )
        .advice(advice);
        let batch = Batch {
            headline: t!("cache-breaks"),
            entry: format!("{platform}: {part}, {after} B"),
            remedies: finding.remedies.clone(),
        };
        report.add(Finding {
            batch: Some(batch),
            ..finding.weight(found.after)
        });
    }
}
