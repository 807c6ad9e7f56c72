//! A platform whose toolsets differ from the rule.

use super::bytes_on;
use super::rule::{Lists, followers, source};
use super::uses::Uses;
use crate::config::lists::first_damage;
use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_home::Names;
use lean_report::{Finding, Report, Severity};
use lean_text::{list, size, t};

const RULE: &str = "toolsets/drift";
pub const CHECK: Check = Check {
    family: "toolsets",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let (lists, source) = (Lists::on_disk(snapshot)?, source(snapshot));
    // The damage has a finding of its own, and a comparison with it would only mislead.
    if first_damage(snapshot, lists.resolver, source).is_some() {
        return Ok(());
    }
    let rule = snapshot.policy.toolsets.clone();
    let sync = |arguments: &[&str]| snapshot.command("toolsets-sync", arguments);
    for platform in followers(snapshot)? {
        let deviation = lists.deviation(platform, &rule.clone().unwrap_or_default());
        let lacking = (!deviation.missing.is_empty()).then(|| {
            t!(
                "drift-less",
                platform,
                source,
                names = list(&deviation.missing)
            )
        });
        let mut finding = match (deviation.surplus.is_empty(), lacking) {
            (true, None) => continue,
            (true, Some(message)) if rule.is_none() => {
                Finding::new(RULE, Severity::Note, platform, message)
            }
            (true, Some(message)) => Finding::new(RULE, Severity::Warning, platform, message)
                .fix(sync(&["--platform", platform, "--apply", "--grant"])),
            (false, lacking) => {
                let lacking = lacking.filter(|_| rule.is_some());
                let finding = surplus(lists, platform, &deviation.surplus).details(lacking.clone());
                with_fix(
                    finding,
                    lists,
                    platform,
                    &deviation.surplus,
                    lacking.is_some(),
                )?
            }
        };
        let line = lists
            .resolver
            .settings
            .at(&["platform_toolsets"])
            .entry(platform)
            .map(|entry| entry.key.line);
        finding = finding.at(
            &snapshot.home.config_path(),
            line.unwrap_or(lists.resolver.settings.at(&["platform_toolsets"]).line),
        );
        report.add(
            finding
                .keep(sync(&["--init"]))
                .symptom_of(format!("list:{platform}")),
        );
    }
    Ok(())
}

/// No fix takes away what is in use.
fn with_fix(
    mut finding: Finding,
    lists: Lists,
    platform: &str,
    surplus: &Names,
    also_adds: bool,
) -> Result<Finding> {
    let snapshot = lists.snapshot;
    let used = used_lately(snapshot, platform, surplus)?;
    let unused = surplus - &used;
    if !used.is_empty() {
        finding = finding.detail(t!("drift-used", names = list(&used)));
    }
    if unused.is_empty() {
        return Ok(finding);
    }
    if !also_adds && lists.effective(platform) == unused {
        finding = finding.detail(t!("fix-leaves-no-tool", platform));
    }
    let mut arguments = Vec::new();
    if spared(snapshot, platform, surplus)? != used {
        arguments.extend(unused.iter().flat_map(|name| ["--drop", name]));
    } else if also_adds {
        arguments.push("--grant");
    }
    arguments.extend(["--platform", platform, "--apply"]);
    Ok(finding.fix(snapshot.command("toolsets-sync", &arguments)))
}

/// The part of a surplus that a sync leaves. With a policy, a toolset goes even if it was used lately.
pub(super) fn spared(snapshot: &Snapshot, platform: &str, surplus: &Names) -> Result<Names> {
    if snapshot.policy.toolsets.is_some() {
        Ok(Names::new())
    } else {
        used_lately(snapshot, platform, surplus)
    }
}

pub(crate) fn used_lately(snapshot: &Snapshot, platform: &str, names: &Names) -> Result<Names> {
    if names.is_empty() {
        return Ok(Names::new());
    }
    let uses = Uses::calls(snapshot)?;
    Ok(names
        .iter()
        .filter(|name| uses.is_used_lately(name, platform))
        .cloned()
        .collect())
}

fn surplus(lists: Lists, platform: &str, names: &Names) -> Finding {
    let snapshot = lists.snapshot;
    let mut sized: Vec<_> = names
        .iter()
        .map(|name| (bytes_on(snapshot, platform, name).unwrap_or(0), name))
        .collect();
    sized.sort_by_key(|(bytes, _)| std::cmp::Reverse(*bytes));
    let labels = sized.iter().map(|(bytes, name)| {
        if *bytes > 0 {
            format!("{name} ({})", size(*bytes))
        } else {
            (*name).clone()
        }
    });
    let names = labels.collect::<Vec<_>>().join(", ");
    let message = match snapshot.policy.toolsets {
        Some(_) => t!("drift-beyond-policy", platform, names),
        None => t!("drift-more", platform, source = source(snapshot), names),
    };
    let why = lists
        .resolver
        .list(platform)
        .is_none()
        .then(|| t!("drift-no-list"));
    Finding::new(RULE, Severity::Warning, platform, message)
        .details(why)
        .weight(sized.len() as u64)
}
