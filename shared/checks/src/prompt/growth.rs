//! Compares today's requests with the baseline. One cause on five platforms is one finding.

use super::accept_command;
use super::difference::{Increase, Pair, settled_prompt};
use crate::policy::Tolerance;
use crate::toolsets::used_lately;
use crate::{Check, Snapshot};
use anyhow::{Result, ensure};
use lean_home::Names;
use lean_prompt::{Figures, Source};
use lean_report::{Finding, Report, Severity};
use lean_text::{exact, list, size, t};
use std::collections::BTreeMap;

const GROWTH: &str = "prompt/growth";
const NO_BASELINE: &str = "prompt/no-baseline";
const SHRUNK: &str = "prompt/shrunk";
/// The subject of growth that an upgrade brought.
const VERSION: &str = "version";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[GROWTH, NO_BASELINE, SHRUNK],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measurement()? else {
        return Ok(());
    };
    let Some(baseline) = &snapshot.baseline()?.prompt else {
        let message = t!("no-baseline");
        report.add(
            Finding::new(NO_BASELINE, Severity::Warning, "baseline", message)
                .fix(accept_command(snapshot)),
        );
        return Ok(());
    };
    let (earlier, source) = (&baseline.figures, measurement.figures.source);
    ensure!(earlier.source == source, {
        let cause = measurement
            .fallback_cause
            .clone()
            .unwrap_or_else(|| accept_command(snapshot));
        t!(
            "other-source",
            before = earlier.source.name(),
            now = source.name(),
            cause
        )
    });
    let today = &comparable(&measurement.figures, earlier);
    let mut grown = growth(snapshot, earlier, today);
    if let Some(lowest) = snapshot
        .history()
        .ok()
        .and_then(|history| history.lowest(baseline.taken))
    {
        let mut regrown = growth(snapshot, lowest, &comparable(today, lowest));
        regrown.retain(|finding| grown.iter().all(|known| known.subject != finding.subject));
        grown.extend(
            regrown
                .into_iter()
                .map(|finding| finding.detail(t!("since-lowest"))),
        );
    }
    report.findings.extend(grown);

    for (platform, cost) in today
        .platforms
        .iter()
        .filter(|(platform, _)| !earlier.platforms.contains_key(*platform))
    {
        let message = t!("new-platform", platform, total = size(cost.total));
        report.add(
            Finding::new(GROWTH, Severity::Warning, platform, message)
                .keep(accept_command(snapshot)),
        );
    }
    let tolerance = snapshot.policy.prompt.tolerance.tools;
    let shrunk = Pair::all(earlier, today).filter(|(_, pair)| {
        tolerance
            .overshoot(pair.now.total, pair.before.total)
            .is_some()
    });
    let shrunk: Vec<_> = shrunk
        .map(|(platform, pair)| format!("{platform} −{}", size(pair.before.total - pair.now.total)))
        .collect();
    if !shrunk.is_empty() {
        let note = Finding::new(
            SHRUNK,
            Severity::Note,
            "baseline",
            t!("shrunk", platforms = list(shrunk)),
        );
        report.add(
            note.details(version_change(earlier, today))
                .keep(accept_command(snapshot)),
        );
    }
    Ok(())
}

/// Today's figures with the same MCP servers as the earlier ones: absence is no saving, and a return no growth.
pub(crate) fn comparable(today: &Figures, earlier: &Figures) -> Figures {
    let mut figures = today.carrying(earlier);
    let never_measured = |server: &str| {
        earlier.unmeasured.contains_key(server) && !earlier.has_group(&format!("mcp-{server}"))
    };
    for tool in today
        .tools
        .keys()
        .filter(|tool| today.server(tool).is_some_and(never_measured))
    {
        figures
            .platforms
            .values_mut()
            .for_each(|cost| cost.remove_tool(tool));
    }
    figures
}

pub(super) fn version_change(earlier: &Figures, today: &Figures) -> Option<String> {
    let (before, now) = earlier
        .version
        .as_ref()
        .zip(today.version.as_ref())
        .filter(|(before, now)| before != now)?;
    Some(t!(
        "version-change",
        agent = today.source.name(),
        before,
        now
    ))
}

/// The parts of one platform that are past their tolerance, each as its overshoot and what grew in it.
fn excesses(pair: &Pair, tolerance: &Tolerance) -> Vec<(u64, Vec<Increase>)> {
    let (before, now) = (pair.before, pair.now);
    let skills = || {
        pair.sections()
            .into_iter()
            .filter(|increase| increase.subject == "skills")
            .collect()
    };
    // lean-agent's index has a cap, so it fills up as memory does.
    let is_capped = pair.today.source == Source::LeanAgent;
    let settled = |cost: &lean_prompt::Cost| {
        settled_prompt(cost).saturating_sub(if is_capped { cost.skills_index } else { 0 })
    };
    let parts = [
        tolerance
            .tools
            .overshoot(before.tools, now.tools)
            .map(|over| (over, pair.toolsets())),
        tolerance
            .skills_index
            .overshoot(before.skills_index, now.skills_index)
            .filter(|_| !is_capped)
            .map(|over| (over, skills())),
        tolerance
            .system_prompt
            .overshoot(settled(before), settled(now))
            .map(|over| (over, pair.sections())),
    ];
    let mut parts: Vec<_> = parts
        .into_iter()
        .flatten()
        .filter(|(_, increases)| !increases.is_empty())
        .collect();
    // A toolset brings its instructions along.
    if parts.len() > 1
        && parts[0].1[0].subject != "skills"
        && parts[parts.len() - 1].1[0].ships_with_agent
    {
        let instructions = parts.pop().unwrap_or_default().1;
        parts[0].1.extend(instructions);
    }
    parts
}

struct Excess<'a> {
    platform: &'a str,
    pair: Pair<'a>,
    overshoot: u64,
    increases: Vec<Increase>,
}

fn growth(snapshot: &Snapshot, earlier: &Figures, today: &Figures) -> Vec<Finding> {
    let upgraded = version_change(earlier, today).is_some();
    let mut by_cause = BTreeMap::<String, Vec<Excess>>::new();
    for (platform, pair) in Pair::all(earlier, today) {
        for (overshoot, increases) in excesses(&pair, &snapshot.policy.prompt.tolerance) {
            let mut excess = Excess {
                platform,
                pair,
                overshoot,
                increases,
            };
            let mut subject = excess.increases[0].subject.clone();
            if upgraded && excess.increases[0].ships_with_agent {
                // An upgrade moves weight from part to part. Only the whole says whether it costs more.
                if pair.now.total <= pair.before.total {
                    continue;
                }
                subject = VERSION.to_owned();
                excess.increases = pair.increases();
                excess
                    .increases
                    .retain(|increase| increase.ships_with_agent);
            }
            by_cause.entry(subject).or_default().push(excess);
        }
    }
    by_cause
        .into_iter()
        .map(|(subject, excesses)| finding(snapshot, subject, excesses))
        .collect()
}

fn finding(snapshot: &Snapshot, subject: String, mut excesses: Vec<Excess>) -> Finding {
    excesses.dedup_by_key(|excess| excess.platform);
    excesses.sort_by_key(|excess| std::cmp::Reverse(excess.pair.now.total));
    let Excess {
        platform,
        pair,
        overshoot,
        increases,
    } = &excesses[0];
    let gain: u64 = increases.iter().map(|increase| increase.bytes).sum();
    let notable = increases
        .iter()
        .take(4)
        .filter(|increase| increase.bytes * 20 >= increases[0].bytes);
    let total = size(pair.now.total);
    let message = match pair.now.total.checked_sub(pair.before.total) {
        Some(rise) => t!("growth", platform = *platform, total, gain = size(rise)),
        None => t!(
            "growth-of-a-part",
            platform = *platform,
            total,
            gain = size(gain)
        ),
    };
    let others: Vec<_> = excesses[1..].iter().map(|excess| excess.platform).collect();
    let mut finding = Finding::new(GROWTH, Severity::Warning, &subject, message)
        .details(version_change(pair.earlier, pair.today))
        .details(notable.map(|increase| increase.line.clone()))
        .detail(t!("overshoot", bytes = exact(*overshoot)))
        .details((!others.is_empty()).then(|| t!("also-on", platforms = list(others))))
        .weight(gain);
    let named = Names::from([subject.clone()]);
    // A history that cannot be read shows no use.
    let is_used_on = |excess: &Excess| {
        used_lately(snapshot, excess.platform, &named).is_ok_and(|used| !used.is_empty())
    };
    let is_used = || excesses.iter().any(is_used_on);
    if increases[0].is_new_toolset
        && pair.today.source == Source::Hermes
        && subject != VERSION
        && !is_used()
    {
        // Where other platforms had it before, it goes only from those that gained it.
        let was_elsewhere =
            pair.earlier.has_group(&subject) || pair.earlier.has_group(&format!("mcp-{subject}"));
        let platforms = excesses
            .iter()
            .filter(|_| was_elsewhere)
            .flat_map(|excess| ["--platform", excess.platform]);
        let drop = snapshot.command(
            "toolsets-sync",
            &["--drop", &subject]
                .into_iter()
                .chain(platforms)
                .chain(["--apply"])
                .collect::<Vec<_>>(),
        );
        finding = finding.fix(drop).cause(format!("weight:{subject}"));
    }
    let line = snapshot.settings().ok().and_then(|settings| {
        settings
            .at(&["mcp_servers"])
            .entry(&subject)
            .map(|entry| entry.key.line)
    });
    if let Some(line) = line.filter(|_| pair.today.source != Source::Request) {
        finding = finding.at(&snapshot.home.config_path(), line);
    }
    finding.keep(accept_command(snapshot))
}
