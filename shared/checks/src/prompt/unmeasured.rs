//! Says what the figures leave out, and where they came from.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::baseline_for;
use lean_report::{Finding, Severity};
use lean_snapshot::{Figures, Measurement, Need, Source, Unmeasured};
use lean_task::BaselinePart;
use lean_text::{list, t};

const RULE: &str = "prompt/unmeasured";
pub const CHECK: Check =
    Check::new("prompt", &[RULE], judge).needs(&[Need::Measurement, Need::Baseline]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(measurement) = input.snapshot.measurement.get()? else {
        verdict.add(note("agent", t!("agent-none")));
        return Ok(());
    };
    let today = &measurement.figures;
    if today.source == Source::Recorded {
        fallback(input, measurement, verdict)?;
    }
    let earlier = baseline_for(input.snapshot, today).map(|baseline| &baseline.figures);
    for (name, reason) in &today.unmeasured {
        if !today
            .platforms
            .values()
            .any(|cost| cost.unmeasured.contains(name))
        {
            continue;
        }
        let message = match reason {
            Unmeasured::Down => t!("unmeasured-down", name),
            Unmeasured::Oauth => t!("unmeasured-oauth", name),
            Unmeasured::Policy => t!("unmeasured-policy", name),
            Unmeasured::Remote => t!("unmeasured-remote", name),
        };
        if let Some(earlier) = earlier
            && !knows_server(earlier, name)
        {
            verdict.gap(
                "prompt",
                t!(
                    "unmeasured-new",
                    message = &message,
                    command = input.update_prompt_command()
                ),
            );
        }
        verdict.add(note(name, message));
    }
    let Some(earlier) = earlier else {
        return Ok(());
    };
    for name in earlier.unmeasured.keys() {
        if today.has_server(name) && !earlier.has_server(name) {
            verdict.add(
                note(name, t!("unmeasured-returned", name))
                    .keep(input.offer_baseline(BaselinePart::Prompt)),
            );
        }
    }
    Ok(())
}

fn fallback(input: Input, measurement: &Measurement, verdict: &mut Verdict) -> Result<()> {
    let cause = measurement.fallback_cause.clone().unwrap_or_default();
    let mut missing = input.snapshot.platforms.get()?.clone();
    missing.retain(|platform| !measurement.figures.platforms.contains_key(platform));
    if !missing.is_empty() {
        verdict.gap(
            "prompt",
            t!("never-recorded", platforms = list(missing), cause = &cause),
        );
    }
    verdict.add(note("agent", t!("fallback")).detail(cause));
    Ok(())
}

fn knows_server(figures: &Figures, name: &str) -> bool {
    figures.unmeasured.contains_key(name) || figures.has_server(name)
}

fn note(subject: &str, message: String) -> Finding {
    Finding::new(RULE, Severity::Note, subject, message)
}
