//! The policy's ceilings for one tool, and in tokens.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::{Input, Tool};
use lean_report::{Finding, Severity};
use lean_snapshot::{BYTES_PER_TOKEN, Figures, Measurement, Need};
use lean_text::{exact, size, t};
use std::collections::BTreeMap;

const TOOL: &str = "prompt/tool-ceiling";
const TOKENS: &str = "prompt/token-ceiling";
pub const CHECK: Check = Check::new("prompt", &[TOOL, TOKENS], judge).needs(&[Need::Measurement]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(measurement) = input.snapshot.measurement.get()? else {
        return Ok(());
    };
    let policy = &input.snapshot.policy.prompt;
    if let Some(ceiling) = policy.tool_ceiling {
        judge_tools(&measurement.figures, ceiling.bytes(), verdict);
    }
    if let Some(ceiling) = policy.token_ceiling {
        judge_tokens(input, measurement, ceiling.0, verdict);
    }
    Ok(())
}

fn judge_tools(figures: &Figures, limit: u64, verdict: &mut Verdict) {
    let mut largest = BTreeMap::<&str, u64>::new();
    for cost in figures.platforms.values() {
        for (tool, &bytes) in &cost.tool_bytes {
            let known = largest.entry(tool).or_default();
            *known = bytes.max(*known);
        }
    }
    largest.retain(|_, bytes| *bytes > limit);
    let ceiling = size(limit);
    for (tool, bytes) in largest {
        let over = exact(bytes - limit);
        let message = t!(
            "tool-ceiling",
            tool,
            total = size(bytes),
            over = &over,
            ceiling = &ceiling
        );
        verdict.add(
            Finding::new(TOOL, Severity::Error, tool, message)
                .weight(bytes)
                .batched(
                    t!("tool-ceilings", ceiling = &ceiling),
                    format!("{tool} +{over} B"),
                ),
        );
    }
}

fn judge_tokens(input: Input, measurement: &Measurement, limit: u64, verdict: &mut Verdict) {
    for (platform, cost) in &measurement.figures.platforms {
        // Only prompt-size has a tokenizer.
        let (tokens, method) = match measurement.tokens.get(platform) {
            Some(counted) => (
                counted.total,
                t!("tokens-counted", tokenizer = &counted.tokenizer),
            ),
            None => (cost.total / BYTES_PER_TOKEN, t!("tokens-from-bytes")),
        };
        if tokens <= limit {
            continue;
        }
        let message = t!(
            "token-ceiling",
            platform,
            total = exact(tokens),
            over = exact(tokens - limit),
            ceiling = exact(limit)
        );
        let command = input.command(Tool::PromptSize, &["--show"]);
        verdict.add(
            Finding::new(TOKENS, Severity::Error, platform, message)
                .detail(method)
                .advice(t!("see-parts", command))
                .weight(tokens),
        );
    }
}
