//! Tools that would appear, vanish or be renamed, and platforms that would gain a powerful one.

use super::{both, listed};
use crate::prompt::growth::comparable;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::toolsets::current_name;
use lean_home::{Names, Settings};
use lean_prompt::{BRIDGE, Cost, Figures};
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};
use std::collections::BTreeMap;

const NEW: &str = "upgrade/new-tool";
const LOST: &str = "upgrade/lost-tool";
const RENAMED: &str = "upgrade/renamed-tool";
const POWERFUL: &str = "upgrade/powerful-tool";
pub const CHECK: Check = Check {
    family: "upgrade",
    rules: &[NEW, LOST, RENAMED, POWERFUL],
    run,
};

const POWERFUL_TOOLS: [&str; 11] = [
    "terminal",
    "process_manage",
    "execute_code",
    "write_file",
    "patch",
    "delegate_task",
    "computer_use",
    "browser_exec",
    "cronjob_manage",
    "skill_manage",
    "manage_connections",
];

/// A tool's name by what stays when it is renamed: its server and its own name, or else its newest name.
fn identity(figures: &Figures, settings: &Settings, tool: &str) -> String {
    let own = || {
        Some(format!(
            "{}/{}",
            figures.server(tool)?,
            settings.server(figures.server(tool)?)?.own_name(tool)?
        ))
    };
    own().unwrap_or_else(|| current_name(tool).to_owned())
}

fn offered<'a>(
    figures: &Figures,
    settings: &Settings,
    costs: impl IntoIterator<Item = &'a Cost>,
) -> BTreeMap<String, &'a str> {
    let tools = costs
        .into_iter()
        .flat_map(Cost::offered)
        .filter(|tool| !BRIDGE.contains(&tool.as_str()));
    tools
        .map(|tool| (identity(figures, settings, tool), tool.as_str()))
        .collect()
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let ((live, candidate), settings) = (both(snapshot)?, snapshot.settings()?);
    let (before, after) = (
        &live.figures,
        &comparable(&candidate.figures, &live.figures),
    );
    for name in after
        .unmeasured
        .keys()
        .filter(|name| !before.unmeasured.contains_key(*name))
    {
        report.add(Finding::new(
            LOST,
            Severity::Warning,
            name,
            t!("upgrade-server-down", name),
        ));
    }
    let [old, mut new] =
        [before, after].map(|figures| offered(figures, settings, figures.platforms.values()));
    let mut renamed = BTreeMap::new();
    for (key, tool) in &old {
        let is_twin = |other: &str| {
            !before.tools[*tool].description.is_empty() && before.tools[*tool] == after.tools[other]
        };
        let twin = new
            .get_key_value(key)
            .or_else(|| {
                new.iter()
                    .find(|(other, name)| !old.contains_key(*other) && is_twin(name))
            })
            .map(|(key, _)| key.clone());
        match twin.and_then(|twin| new.remove(&twin)) {
            None => report.add(listed(
                LOST,
                tool,
                t!("upgrade-lost-tools"),
                (*tool).to_owned(),
            )),
            // All of a server's tools change their prefix together.
            Some(name) if name != *tool => {
                _ = renamed
                    .entry(before.server(tool).unwrap_or(tool))
                    .or_insert(format!("{tool} → {name}"))
            }
            Some(_) => {}
        }
    }
    report.findings.extend(
        new.values()
            .map(|tool| listed(NEW, tool, t!("upgrade-new-tools"), (*tool).to_owned())),
    );
    for (subject, entry) in renamed {
        let entry = if settings.server(subject).is_some() {
            t!("and-the-like", entry)
        } else {
            entry
        };
        report.add(listed(RENAMED, subject, t!("upgrade-renamed-tools"), entry));
    }

    let powerful = |subject: &str, names: Names| {
        (!names.is_empty()).then(|| {
            Finding::new(
                POWERFUL,
                Severity::Warning,
                subject,
                t!("gains", platform = subject, tools = list(names)),
            )
        })
    };
    for (platform, cost) in &after.platforms {
        let had = offered(before, settings, before.platforms.get(platform));
        let gained = offered(after, settings, [cost])
            .into_iter()
            .filter(|(key, tool)| {
                !had.contains_key(key)
                    && (POWERFUL_TOOLS.contains(&key.as_str()) || after.server(tool).is_some())
            });
        report.findings.extend(powerful(
            platform,
            gained.map(|(_, tool)| tool.to_owned()).collect(),
        ));
    }
    let resolver = snapshot.resolver()?;
    if candidate
        .facts
        .dialect
        .lists
        .is_some_and(|rules| rules.jobs_get_servers)
        && !resolver.rules.jobs_get_servers
    {
        for job in snapshot
            .jobs()?
            .iter()
            .filter(|job| job.is_active && !job.no_agent)
        {
            let own: Names = job.toolsets.iter().cloned().collect();
            let brought = &resolver.with_servers(own.clone()) - &own;
            report.findings.extend(
                powerful(&t!("cron-job", name = &job.name), brought).filter(|_| !own.is_empty()),
            );
        }
    }
    Ok(())
}
