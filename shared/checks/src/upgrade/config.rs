//! Names in the config that the candidate does not know, and lists that its migration changes.

use super::both;
use crate::{Check, Snapshot};
use anyhow::{Context, Result};
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};

const UNKNOWN: &str = "upgrade/unknown-toolset";
const MIGRATION: &str = "upgrade/migration";
pub const CHECK: Check = Check {
    family: "upgrade",
    rules: &[UNKNOWN, MIGRATION],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let ((live, candidate), resolver, config) = (
        both(snapshot)?,
        snapshot.resolver()?,
        snapshot.home.config_path(),
    );
    let settings = resolver.settings;
    for (key, [before, after]) in candidate
        .facts
        .migrated
        .iter()
        .filter(|_| live.figures.version != candidate.figures.version)
    {
        let beyond = |names: &Option<Vec<String>>, others: &Option<Vec<String>>, sign| {
            names
                .iter()
                .flatten()
                .filter(|name| !others.iter().flatten().any(|other| other == *name))
                .map(|name| format!("{sign}{name}"))
                .collect::<Vec<_>>()
        };
        let changes = [beyond(after, before, '+'), beyond(before, after, '−')].concat();
        let finding = Finding::new(
            MIGRATION,
            Severity::Warning,
            key,
            t!("upgrade-migration", key, changes = list(&changes)),
        );
        report.findings.extend((!changes.is_empty()).then(|| {
            finding.at(
                &config,
                settings.at(&key.split('.').collect::<Vec<_>>()).line,
            )
        }));
    }
    let catalog = candidate
        .facts
        .dialect
        .catalog
        .as_ref()
        .with_context(|| t!("upgrade-no-tables"))?;
    let lists = settings
        .at(&["platform_toolsets"])
        .entries()
        .iter()
        .map(|entry| &entry.value)
        .chain([settings.at(&["agent", "disabled_toolsets"])]);
    for item in lists.flat_map(|list| list.list().unwrap_or_default()) {
        let name = item.python_str();
        if resolver.catalog.knows(&name)
            && !catalog.knows(&name)
            && settings.server(&name).is_none()
        {
            let finding = Finding::new(
                UNKNOWN,
                Severity::Warning,
                &name,
                t!("upgrade-unknown", name = &name, line = item.line),
            );
            report.add(finding.cause(format!("name:{name}")).at(&config, item.line));
        }
    }
    Ok(())
}
