//! Compares today's requests with the baseline. One cause on five platforms is one finding.

mod causes;
mod whole;

use crate::check::{Check, Verdict};
use anyhow::{Result, bail};
use causes::Growth;
use lean_analysis::Input;
use lean_analysis::prompt::{Pair, baseline_for, comparable, version_change};
use lean_analysis::toolsets::used_lately;
use lean_report::{Cause, Finding, Offer, Severity};
use lean_snapshot::{Figures, Names, Need, Source};
use lean_task::{BaselinePart, Task};
use lean_text::{exact, list, size, t};

const GROWTH: &str = "prompt/growth";
const OLD_BASELINE: &str = "prompt/old-baseline";
const NO_BASELINE: &str = "prompt/no-baseline";
const SHRUNK: &str = "prompt/shrunk";
pub const CHECK: Check = Check::new(
    "prompt",
    &[GROWTH, NO_BASELINE, OLD_BASELINE, SHRUNK],
    judge,
)
.needs(&[Need::Measurement, Need::Baseline, Need::History])
.more_needs(more_needs);

const MOST_PARTS_SHOWN: usize = 4;
/// A part that grew this many times less than the first is not worth a line.
const NEGLIGIBLE: u64 = 20;

/// No fix drops a toolset that is in use.
fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let snapshot = input.snapshot;
    if let Some(measured) = snapshot.measured()
        && let Some(baseline) = baseline_for(snapshot, &measured.figures)
        && causes::find(snapshot, baseline, &measured.figures)
            .iter()
            .any(|growth| growth.can_be_dropped)
    {
        return Ok(vec![Need::Usage]);
    }
    Ok(Vec::new())
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(measurement) = snapshot.measurement.get()? else {
        return Ok(());
    };
    let Some(baseline) = &snapshot.baseline.get()?.prompt else {
        let finding = Finding::new(
            NO_BASELINE,
            Severity::Warning,
            "baseline",
            t!("no-baseline"),
        );
        verdict.add(
            finding
                .hint()
                .fix(Offer::to_type(input.update_prompt_command())),
        );
        return Ok(());
    };
    let earlier = &baseline.figures;
    let source = measurement.figures.source;
    if earlier.source != source {
        let cause = measurement
            .fallback_cause
            .clone()
            .unwrap_or(input.update_prompt_command());
        bail!(t!(
            "other-source",
            before = earlier.source.name(),
            now = source.name(),
            cause
        ));
    }
    if let Err(cause) = snapshot.history.get() {
        verdict.gap("history", cause.to_string());
    }
    let today = comparable(&measurement.figures, earlier);
    let mut past_tolerance = causes::find(snapshot, baseline, &measurement.figures);
    if source == Source::Request
        && let Some(&pair) = Pair::all(earlier, &today).first()
    {
        let renewal = input.offer_baseline(BaselinePart::Prompt);
        if earlier.counts_less_than(&today) {
            verdict.add(whole::old_baseline(input, pair).fix(renewal));
            return Ok(());
        }
        if let Some(finding) = whole::finding(input, pair, &std::mem::take(&mut past_tolerance)) {
            verdict.add(finding.keep(renewal));
        }
    }
    for growth in past_tolerance {
        let mut finding = grown(input, &growth);
        match can_drop(input, &growth) {
            Ok(true) => {
                finding = finding
                    .fix(dropping(input, &growth))
                    .cause(Cause::Weight(growth.subject))
            }
            Ok(false) => {}
            Err(error) => verdict.gap("prompt", format!("{error:#}")),
        }
        verdict.add(finding.keep(input.offer_baseline(BaselinePart::Prompt)));
    }
    for (platform, cost) in &today.platforms {
        if !earlier.platforms.contains_key(platform) {
            let message = t!("new-platform", platform, total = size(cost.total));
            verdict.add(
                Finding::new(GROWTH, Severity::Warning, platform, message)
                    .keep(input.offer_baseline(BaselinePart::Prompt)),
            );
        }
    }
    if let Some(note) = shrunk(input, earlier, &today) {
        verdict.add(note);
    }
    Ok(())
}

fn grown(input: Input, growth: &Growth) -> Finding {
    let subject = &growth.subject;
    let (platform, others) = growth
        .platforms
        .split_first()
        .expect("it has grown on some platform");
    let total = size(growth.total_now);
    let gain: u64 = growth.increases.iter().map(|increase| increase.bytes).sum();
    let message = match growth.total_now.checked_sub(growth.total_before) {
        Some(rise) => t!("growth", platform, total, gain = size(rise)),
        None => t!("growth-of-a-part", platform, total, gain = size(gain)),
    };
    let mut finding = Finding::new(GROWTH, Severity::Warning, subject, message)
        .weight(gain)
        .bytes_by_platform(
            growth
                .platforms
                .iter()
                .map(|name| (name.clone(), gain))
                .collect(),
        )
        .details(growth.version_change.clone());
    for increase in growth.increases.iter().take(MOST_PARTS_SHOWN) {
        if increase.bytes * NEGLIGIBLE >= growth.increases[0].bytes {
            finding = finding.detail(increase.line.clone());
        }
    }
    finding = finding.background(t!("overshoot", bytes = exact(growth.overshoot)));
    if !others.is_empty() {
        finding = finding.detail(t!("also-on", platforms = list(others)));
    }
    if growth.is_since_lowest {
        finding = finding.detail(t!("since-lowest"));
    }
    if let Some(settings) = input.snapshot.settings.if_readable()
        && let Some(server) = settings.at(&["mcp_servers"]).entry(subject)
    {
        finding = finding.at(&input.snapshot.home.config_path(), server.key.line);
    }
    finding
}

fn can_drop(input: Input, growth: &Growth) -> Result<bool> {
    if !growth.can_be_dropped {
        return Ok(false);
    }
    let names = Names::from([growth.subject.clone()]);
    for platform in &growth.platforms {
        if !used_lately(input, platform, &names)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn dropping(input: Input, growth: &Growth) -> Offer {
    // Where other platforms had it before, it goes only from those that gained it.
    let platforms = if growth.was_elsewhere {
        growth.platforms.as_slice()
    } else {
        &[]
    };
    let names = &growth.subject;
    input.offer(Task::drop([names], platforms), t!("fix-drop", names))
}

/// A baseline that is far too high lets the requests grow back unseen.
fn shrunk(input: Input, earlier: &Figures, today: &Figures) -> Option<Finding> {
    let tolerance = input.snapshot.policy.prompt.tolerance.tools;
    let mut platforms = Vec::new();
    for pair in Pair::all(earlier, today) {
        if tolerance
            .overshoot(pair.now.total, pair.before.total)
            .is_some()
        {
            platforms.push(format!(
                "{} −{}",
                pair.platform,
                size(pair.before.total - pair.now.total)
            ));
        }
    }
    if platforms.is_empty() {
        return None;
    }
    let note = Finding::new(
        SHRUNK,
        Severity::Note,
        "baseline",
        t!("shrunk", platforms = list(platforms)),
    );
    Some(
        note.details(version_change(earlier, today))
            .keep(input.offer_baseline(BaselinePart::Prompt)),
    )
}
