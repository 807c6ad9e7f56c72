//! Powerful tools that reach outsiders' text, or an unattended job, without having been named.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::exposure::{RULE, WEBHOOK, is_mendable, unnamed};
use lean_analysis::toolsets::sync::{Lists, is_named_in_policy, plain_names};
use lean_analysis::toolsets::used_lately;
use lean_report::{Finding, Severity};
use lean_snapshot::toolsets::LISTS;
use lean_snapshot::{Job, Names, Need, Resolver, Snapshot};
use lean_task::Task;
use lean_text::{list, t};
use std::collections::BTreeSet;

pub const CHECK: Check = Check::new("toolsets", &[RULE], judge)
    .needs(&[Need::Measurement, Need::Jobs])
    .more_needs(more_needs)
    .under_each_dialect();

/// A server's tools are in no table, so the examples are picked by their names.
const TELLING_WORDS: [&str; 6] = [
    "write",
    "exec",
    "delete",
    "terminal",
    "run_",
    "kanban_create",
];

/// No fix takes away what is in use.
fn more_needs(input: &Input) -> Result<Vec<Need>> {
    for input in input.each_dialect() {
        if !unnamed(Lists::on_disk(input)?)?.is_empty() {
            return Ok(vec![Need::Usage]);
        }
    }
    Ok(Vec::new())
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let lists = Lists::on_disk(input)?;
    let names = unnamed(lists)?;
    if !names.is_empty() {
        verdict.add(on_webhook(lists, &names));
    }
    if lists.resolver.rules.jobs_get_servers {
        for job in input.snapshot.jobs.get()? {
            if let Some(finding) = in_job(lists.resolver, job) {
                verdict.add(finding);
            }
        }
    }
    Ok(())
}

fn on_webhook(lists: Lists, names: &Names) -> Finding {
    let input = lists.input;
    let snapshot = input.snapshot;
    let line = lists.resolver.settings.at(&[LISTS, WEBHOOK]).line;
    let mut finding = Finding::new(
        RULE,
        Severity::Error,
        WEBHOOK,
        t!("exposed", names = list(names)),
    )
    .members(names)
    .weight(names.len() as u64)
    .at(&snapshot.home.config_path(), line);
    let examples = example_tools(snapshot, names);
    if !examples.is_empty() {
        finding = finding.background(t!("exposed-tools", tools = list(examples)));
    }
    // A history that cannot be read is a gap of the idle check, and shows no use.
    let used = used_lately(input, WEBHOOK, names).unwrap_or_default();
    let is_mendable = is_mendable(input, names).unwrap_or(false);
    if !used.is_empty() {
        finding = finding.detail(t!("drift-used", names = list(&used)));
    }
    if !is_mendable {
        finding = finding.background(t!("exposed-keep"));
    }
    let unused = names - &used;
    if unused.is_empty() {
        return finding;
    }
    if lists.effective(WEBHOOK) == unused {
        finding = finding.detail(t!("fix-leaves-no-tool", platform = WEBHOOK));
    }
    let platforms = vec![WEBHOOK.to_owned()];
    // A plain sync would do nothing in the one case, and more than this in the other.
    let task = if !is_mendable || is_named_in_policy(snapshot, WEBHOOK) {
        Task::drop(&unused, &platforms)
    } else {
        Task::SyncPlatforms(platforms)
    };
    finding.fix(input.offer(task, super::drift::taking_away(WEBHOOK, &used)))
}

/// From each of the toolsets and servers, one tool that shows the danger.
fn example_tools<'a>(snapshot: &'a Snapshot, names: &Names) -> Vec<&'a String> {
    let mut examples = Vec::new();
    let Some(measured) = snapshot.measured() else {
        return examples;
    };
    let Some(cost) = measured.figures.platforms.get(WEBHOOK) else {
        return examples;
    };
    let mut groups = BTreeSet::new();
    for tool in cost.offered() {
        let group = measured.figures.group(tool);
        if names.contains(group.name())
            && TELLING_WORDS.iter().any(|word| tool.contains(word))
            && groups.insert(group)
        {
            examples.push(tool);
        }
    }
    examples
}

fn in_job(resolver: Resolver, job: &Job) -> Option<Finding> {
    if !job.is_active || job.no_agent || job.toolsets.is_empty() {
        return None;
    }
    let own = plain_names(&job.toolsets);
    let brought = &resolver.servers_of_job(&job.toolsets) - &own;
    if brought.is_empty() {
        return None;
    }
    let name = &job.name;
    let message = t!(
        "exposed-job",
        name,
        own = list(&own),
        servers = list(&brought)
    );
    let finding = Finding::new(RULE, Severity::Warning, name, message).weight(brought.len() as u64);
    Some(finding.advice(t!("exposed-job-advice", name)))
}
