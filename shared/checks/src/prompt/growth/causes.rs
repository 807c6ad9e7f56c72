//! Finds what is past its tolerance, and sorts it by cause.

use lean_analysis::prompt::{Increase, Pair, comparable, settled_prompt, version_change};
use lean_policy::Tolerance;
use lean_snapshot::{Cost, Figures, PromptBaseline, Snapshot, Source, ToolGroup};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The subject of growth that an upgrade brought.
const VERSION: &str = "version";

/// One cause. The figures are those of its first platform.
pub struct Growth {
    pub subject: String,
    /// The heaviest first.
    pub platforms: Vec<String>,
    pub total_before: u64,
    pub total_now: u64,
    /// The bytes beyond the tolerance.
    pub overshoot: u64,
    pub increases: Vec<Increase>,
    pub version_change: Option<String>,
    /// It is a new toolset or server, which an edit of Hermes's config takes away.
    pub can_be_dropped: bool,
    /// Some platform had it before.
    pub was_elsewhere: bool,
    /// It shows only against the lowest point since the baseline.
    pub is_since_lowest: bool,
}

/// One part of one platform's request that is past its tolerance.
struct Excess<'a> {
    pair: Pair<'a>,
    overshoot: u64,
    /// Never empty, and the largest first.
    increases: Vec<Increase>,
}

pub fn find(snapshot: &Snapshot, baseline: &PromptBaseline, measured: &Figures) -> Vec<Growth> {
    let tolerance = &snapshot.policy.prompt.tolerance;
    let today = comparable(measured, &baseline.figures);
    let mut found = between(&baseline.figures, &today, tolerance);
    // A history that cannot be read is a gap, and the baseline still holds.
    if let Some(history) = snapshot.history.if_readable()
        && let Some(lowest) = history.lowest_prompt_since(baseline)
    {
        for regrown in between(lowest, &comparable(&today, lowest), tolerance) {
            if !found.iter().any(|known| known.subject == regrown.subject) {
                found.push(Growth {
                    is_since_lowest: true,
                    ..regrown
                });
            }
        }
    }
    found
}

fn between(earlier: &Figures, today: &Figures, tolerance: &Tolerance) -> Vec<Growth> {
    let is_upgraded = version_change(earlier, today).is_some();
    let mut by_subject = BTreeMap::<String, Vec<Excess>>::new();
    for pair in Pair::all(earlier, today) {
        for mut excess in excesses(pair, tolerance) {
            let mut subject = excess.increases[0].subject.clone();
            if is_upgraded && excess.increases[0].ships_with_agent {
                // An upgrade moves weight from part to part. Only the whole says whether it costs
                // more.
                if pair.growth() <= 0 {
                    continue;
                }
                subject = VERSION.to_owned();
                excess.increases = pair.increases();
                excess
                    .increases
                    .retain(|increase| increase.ships_with_agent);
            }
            by_subject.entry(subject).or_default().push(excess);
        }
    }
    by_subject
        .into_iter()
        .map(|(subject, excesses)| growth(subject, excesses))
        .collect()
}

fn excesses<'a>(pair: Pair<'a>, tolerance: &Tolerance) -> Vec<Excess<'a>> {
    let Pair { before, now, .. } = pair;
    // lean-agent's index has a cap, so it fills up as memory does.
    let is_index_capped = pair.today.source == Source::LeanAgent;
    let overshoot = tolerance.tools.overshoot(before.tools, now.tools);
    let mut tools = excess(pair, overshoot, Pair::grown_toolsets);

    let mut index = None;
    if !is_index_capped {
        let overshoot = tolerance
            .skills_index
            .overshoot(before.skills_index, now.skills_index);
        index = excess(pair, overshoot, grown_index);
    }

    let prompt_before = judged_prompt(before, is_index_capped);
    let overshoot = tolerance
        .system_prompt
        .overshoot(prompt_before, judged_prompt(now, is_index_capped));
    let mut prompt = excess(pair, overshoot, Pair::grown_sections);

    // A toolset brings its instructions along.
    if let Some(tools) = &mut tools
        && tools.increases[0].subject != Increase::SKILLS
        && let Some(instructions) = prompt.take_if(|prompt| prompt.increases[0].ships_with_agent)
    {
        tools.increases.extend(instructions.increases);
    }
    [tools, index, prompt].into_iter().flatten().collect()
}

fn excess<'a>(
    pair: Pair<'a>,
    overshoot: Option<u64>,
    grown: fn(&Pair<'a>) -> Vec<Increase>,
) -> Option<Excess<'a>> {
    let overshoot = overshoot?;
    let increases = grown(&pair);
    if increases.is_empty() {
        return None;
    }
    Some(Excess {
        pair,
        overshoot,
        increases,
    })
}

fn grown_index(pair: &Pair) -> Vec<Increase> {
    let mut increases = pair.grown_sections();
    increases.retain(|increase| increase.subject == Increase::SKILLS);
    increases
}

fn judged_prompt(cost: &Cost, is_index_capped: bool) -> u64 {
    let bytes = settled_prompt(cost);
    if is_index_capped {
        bytes.saturating_sub(cost.skills_index)
    } else {
        bytes
    }
}

fn growth(subject: String, mut excesses: Vec<Excess>) -> Growth {
    excesses.dedup_by_key(|excess| excess.pair.platform);
    excesses.sort_by_key(|excess| Reverse(excess.pair.now.total));
    let platforms = excesses
        .iter()
        .map(|excess| excess.pair.platform.to_owned())
        .collect();
    let Excess {
        pair,
        overshoot,
        increases,
    } = excesses.remove(0);
    Growth {
        platforms,
        total_before: pair.before.total,
        total_now: pair.now.total,
        overshoot,
        version_change: version_change(pair.earlier, pair.today),
        can_be_dropped: increases[0].is_new_toolset
            && pair.today.source == Source::Hermes
            && subject != VERSION,
        was_elsewhere: pair.earlier.has_group(&ToolGroup::Toolset(subject.clone()))
            || pair.earlier.has_server(&subject),
        is_since_lowest: false,
        increases,
        subject,
    }
}
