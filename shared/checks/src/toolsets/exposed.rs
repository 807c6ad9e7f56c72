//! Powerful tools that reach outsiders' text, or an unattended job, without having been named.

use super::drift::used_lately;
use super::rule::Lists;
use crate::prompt::plain_name;
use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_home::Names;
use lean_home::toolsets::KANBAN;
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};

const RULE: &str = "toolsets/exposed";
pub const CHECK: Check = Check {
    family: "toolsets",
    rules: &[RULE],
    run,
};

pub(super) const WEBHOOK: &str = "webhook";
const POWERFUL: [&str; 3] = ["terminal", "file", "code_execution"];

/// The powerful toolsets and the MCP servers that the webhook has although its own list does not name them. Kanban is
/// among them, since a task on the board is run by a worker that has a terminal.
pub(super) fn unnamed(lists: Lists) -> Result<Names> {
    if !lists.snapshot.platforms()?.contains(WEBHOOK) {
        return Ok(Names::new());
    }
    let (own, servers) = (
        lists.resolver.list(WEBHOOK).unwrap_or_default(),
        lists.resolver.settings.enabled_servers(),
    );
    let mut names = lists.effective(WEBHOOK);
    names.retain(|name| {
        (POWERFUL.contains(&name.as_str()) || name == KANBAN || servers.contains(name))
            && !own.iter().any(|listed| plain_name(listed) == name)
    });
    Ok(names)
}

/// Taking them away has one meaning only if no bundle was chosen on purpose, and none was used there.
pub(super) fn is_mendable(snapshot: &Snapshot, names: &Names) -> Result<bool> {
    Ok(!POWERFUL.iter().any(|name| names.contains(*name))
        && used_lately(snapshot, WEBHOOK, names)?.is_empty())
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let lists = Lists::on_disk(snapshot)?;
    let names = unnamed(lists)?;
    if !names.is_empty() {
        let figures = snapshot.measured().map(|found| &found.figures);
        let tools = figures
            .and_then(|figures| Some((figures, figures.platforms.get(WEBHOOK)?)))
            .into_iter();
        let tools = tools.flat_map(|(figures, cost)| {
            cost.offered()
                .filter(|tool| names.contains(plain_name(figures.group(tool))))
        });
        let risky = tools.filter(|tool| {
            [
                "write",
                "exec",
                "delete",
                "terminal",
                "run_",
                "kanban_create",
            ]
            .iter()
            .any(|word| tool.contains(word))
        });
        let mut groups = Names::new();
        let is_first_of_group = |tool: &&String| {
            figures.is_some_and(|figures| groups.insert(figures.group(tool).to_owned()))
        };
        let risky: Vec<_> = risky.filter(is_first_of_group).collect();
        // A history that cannot be read is a gap of the idle check, and shows no use.
        let used = used_lately(snapshot, WEBHOOK, &names).unwrap_or_default();
        let unused = &names - &used;
        let is_mendable = is_mendable(snapshot, &names).unwrap_or(false);
        let mut finding = Finding::new(
            RULE,
            Severity::Error,
            WEBHOOK,
            t!("exposed", names = list(&names)),
        )
        .details((!risky.is_empty()).then(|| t!("exposed-tools", tools = list(risky))))
        .details((!used.is_empty()).then(|| t!("drift-used", names = list(&used))))
        .details((!is_mendable).then(|| t!("exposed-keep")));
        if !unused.is_empty() {
            let mut arguments = Vec::new();
            if !is_mendable
                || snapshot
                    .policy
                    .toolsets
                    .as_ref()
                    .is_some_and(|rule| rule.platforms.contains_key(WEBHOOK))
            {
                arguments.extend(unused.iter().flat_map(|name| ["--drop", name]));
            }
            arguments.extend(["--platform", WEBHOOK, "--apply"]);
            finding = finding
                .details(
                    (lists.effective(WEBHOOK) == unused)
                        .then(|| t!("fix-leaves-no-tool", platform = WEBHOOK)),
                )
                .fix(snapshot.command("toolsets-sync", &arguments));
        }
        let line = lists
            .resolver
            .settings
            .at(&["platform_toolsets", WEBHOOK])
            .line;
        report.add(
            finding
                .weight(names.len() as u64)
                .at(&snapshot.home.config_path(), line),
        );
    }
    if !lists.resolver.rules.jobs_get_servers {
        return Ok(());
    }
    let jobs = snapshot
        .jobs()?
        .iter()
        .filter(|job| job.is_active && !job.no_agent && !job.toolsets.is_empty());
    for job in jobs {
        let own: Names = job
            .toolsets
            .iter()
            .map(|name| plain_name(name).to_owned())
            .collect();
        let brought = &lists
            .resolver
            .with_servers(job.toolsets.iter().cloned().collect())
            & &lists.resolver.settings.enabled_servers();
        let brought = &brought - &own;
        if !brought.is_empty() {
            let message = t!(
                "exposed-job",
                name = &job.name,
                own = list(&own),
                servers = list(&brought)
            );
            let finding = Finding::new(RULE, Severity::Warning, &job.name, message)
                .weight(brought.len() as u64);
            report.add(finding.advice(t!("exposed-job-advice", name = &job.name)));
        }
    }
    Ok(())
}
