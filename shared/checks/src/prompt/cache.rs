//! `prompt-size --cache-check`: whatever differs between two requests makes all after it cost full
//! price.

use crate::check::{Check, Verdict};
use anyhow::Result;
use chrono::{Local, TimeDelta};
use lean_analysis::Input;
use lean_analysis::prompt::section_label;
use lean_report::{Finding, Severity};
use lean_snapshot::prefix::{Break, Part};
use lean_snapshot::{Need, RequestPair, Time};
use lean_text::{exact, t};

const RULE: &str = "prompt/cache-break";
pub const CHECK: Check = Check::new("prompt", &[RULE], judge).needs(&[Need::RequestPair]);

const CLOCK_FORMATS: [&str; 3] = ["%F %H:%M", "%FT%H:%M", "%Y %I:%M %p"];

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let RequestPair {
        first,
        second,
        are_fresh,
    } = input.snapshot.request_pair.get()?;
    let clocks = if *are_fresh {
        clock_readings(input.snapshot.now)
    } else {
        Vec::new()
    };
    for (platform, one) in &first.platforms {
        if let Some(other) = second.platforms.get(platform)
            && let Some(found) = one
                .request
                .first_break(&other.request, &first.own_texts, &clocks)
        {
            verdict.add(finding(platform, &found));
        }
    }
    Ok(())
}

/// The ways in which a prompt may spell this minute and its two neighbours.
fn clock_readings(now: Time) -> Vec<String> {
    let mut readings = Vec::new();
    for minutes in -1..=1 {
        let time = now + TimeDelta::minutes(minutes);
        for format in CLOCK_FORMATS {
            readings.push(time.format(format).to_string());
            readings.push(time.with_timezone(&Local).format(format).to_string());
        }
    }
    readings
}

fn finding(platform: &str, found: &Break) -> Finding {
    let (part, advice) = match &found.part {
        Part::Tool(name) => (t!("tool-named", name), t!("cache-advice-tool")),
        Part::ToolOrder => (t!("tool-order"), t!("cache-advice-order")),
        Part::Section(name) => (section_label(name), t!("cache-advice-section")),
    };
    let after = exact(found.after);
    let entry = format!("{platform}: {part}, {after} B");
    let message = t!(
        "cache-break",
        platform,
        part,
        before = exact(found.before),
        after
    );
    Finding::new(RULE, Severity::Warning, platform, message)
        .advice(advice)
        .weight(found.after)
        .batched(t!("cache-breaks"), entry)
}
