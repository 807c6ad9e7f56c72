//! Names in the config that the candidate does not know, and lists that its migration changes.

use crate::check::{Check, Verdict};
use anyhow::{Context, Result};
use lean_analysis::Input;
use lean_analysis::upgrade::{Installs, installs};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::toolsets::LISTS;
use lean_snapshot::{Facts, Need};
use lean_text::{list, t};

const UNKNOWN: &str = "upgrade/unknown-toolset";
const MIGRATION: &str = "upgrade/migration";
pub const CHECK: Check =
    Check::new("upgrade", &[UNKNOWN, MIGRATION], judge).needs(&[Need::Candidate]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Installs { live, candidate } = installs(input.snapshot)?;
    if live.figures.version != candidate.figures.version {
        migrations(input, &candidate.facts, verdict)?;
    }
    unknown_names(input, &candidate.facts, verdict)
}

fn migrations(input: Input, candidate: &Facts, verdict: &mut Verdict) -> Result<()> {
    let settings = input.snapshot.settings.get()?;
    for (key, migration) in &candidate.migrated {
        let before = migration.before.as_deref().unwrap_or_default();
        let after = migration.after.as_deref().unwrap_or_default();
        let mut changes = marked('+', after, before);
        changes.extend(marked('−', before, after));
        if changes.is_empty() {
            continue;
        }
        let path: Vec<_> = key.split('.').collect();
        let finding = Finding::new(
            MIGRATION,
            Severity::Warning,
            key,
            t!("upgrade-migration", key, changes = list(&changes)),
        );
        verdict.add(finding.at(&input.snapshot.home.config_path(), settings.at(&path).line));
    }
    Ok(())
}

/// The names that the other list lacks, each behind the sign.
fn marked(sign: char, names: &[String], other: &[String]) -> Vec<String> {
    names
        .iter()
        .filter(|name| !other.contains(name))
        .map(|name| format!("{sign}{name}"))
        .collect()
}

fn unknown_names(input: Input, candidate: &Facts, verdict: &mut Verdict) -> Result<()> {
    let later_catalog = candidate
        .dialect
        .catalog
        .as_ref()
        .with_context(|| t!("upgrade-no-tables"))?;
    let resolver = input.resolver()?;
    let settings = resolver.settings;
    let of_platforms = settings
        .at(&[LISTS])
        .entries()
        .iter()
        .map(|entry| &entry.value);
    for list in of_platforms.chain([settings.at(&["agent", "disabled_toolsets"])]) {
        for item in list.list().unwrap_or_default() {
            let name = item.python_str();
            if resolver.catalog.knows(&name)
                && !later_catalog.knows(&name)
                && settings.server(&name).is_none()
            {
                let message = t!("upgrade-unknown", name = &name, line = item.line);
                let finding = Finding::new(UNKNOWN, Severity::Warning, &name, message)
                    .cause(Cause::UnknownName(name));
                verdict.add(finding.at(&input.snapshot.home.config_path(), item.line));
            }
        }
    }
    Ok(())
}
