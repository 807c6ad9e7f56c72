//! Messages that the catalogue calls broken: one finding for each cause that still exists.

use super::{how_often, mcp_cause};
use crate::config::lists::first_damage;
use crate::{Check, Draft, Snapshot, skills};
use anyhow::{Context, Result};
use lean_home::Names;
use lean_logs::{Concern, Entry, Incident};
use lean_report::{Finding, Need, Report, Severity};
use lean_text::{list, t};

const RULE: &str = "logs/broken";
pub const CHECK: Check = Check {
    family: "logs",
    rules: &[RULE],
    run,
};

fn entry<'a>(snapshot: &'a Snapshot, incident: &Incident) -> &'a Entry {
    &snapshot.log_catalogue().entries[incident.entry]
}

/// Whether the home, as it is now, can no longer have this problem.
fn is_mended(snapshot: &Snapshot, entry: &Entry, subject: &str) -> Result<bool> {
    let settings = snapshot.settings()?;
    if entry
        .switch_path(subject)
        .is_some_and(|path| settings.switch(&path) == Some(false))
    {
        return Ok(true);
    }
    Ok(match entry.concerns {
        None => false,
        // A plugin can bring a server too, but one that was taken out of the config is the usual case.
        Some(Concern::McpServer) => settings.server(subject).is_none(),
        Some(Concern::SkillCopies) => !snapshot
            .skills()?
            .is_ambiguous(subject, snapshot.dialect().skills),
        Some(Concern::Config) => true,
        Some(Concern::ToolsetList) => {
            let (resolver, named) = (snapshot.resolver()?, [subject.to_owned()]);
            let platforms = snapshot
                .platforms()?
                .iter()
                .filter(|_| entry.name.as_deref() == Some(subject));
            platforms
                .chain(&named)
                .all(|platform| first_damage(snapshot, resolver, platform).is_none())
        }
        Some(Concern::JobSkill) => {
            let library = snapshot.skills()?;
            let wanted = snapshot.jobs()?.iter().flat_map(|job| {
                job.skills
                    .iter()
                    .filter(move |skill| *skill == subject || job.name == subject)
            });
            wanted.into_iter().all(|skill| {
                library.named(skill).next().is_some()
                    && !library.is_ambiguous(skill, snapshot.dialect().skills)
            })
        }
    })
}

/// For each subject, the first entry that speaks.
fn current(snapshot: &Snapshot) -> Result<Vec<&Incident>> {
    let mut seen = Names::new();
    let speaks = |incident: &&Incident| {
        let entry = entry(snapshot, incident);
        incident.tally.count >= entry.at_least
            && (incident.is_open || incident.recurs())
            && !(snapshot.inputs.is_empty()
                && is_mended(snapshot, entry, &incident.subject).unwrap_or(false))
            && seen.insert(format!("{:?} {}", entry.concerns, incident.subject))
    };
    Ok(snapshot.logs()?.incidents.iter().filter(speaks).collect())
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    snapshot
        .logs()?
        .unreadable
        .iter()
        .for_each(|cause| report.gap("logs", cause));
    let incidents = current(snapshot)?;
    let is_server =
        |incident: &&&Incident| entry(snapshot, incident).concerns == Some(Concern::McpServer);
    let failing = incidents
        .iter()
        .filter(is_server)
        .map(|incident| incident.subject.clone())
        .collect();
    // An unreadable mcp-stderr.log is a gap already, and the finding stands without its cause.
    let mut causes = mcp_cause::find(snapshot, &failing).unwrap_or_default();
    for incident in incidents {
        let (entry, subject) = (entry(snapshot, incident), incident.subject.as_str());
        let logged = (!incident.detail.is_empty())
            .then(|| String::from_utf8_lossy(&incident.detail).into_owned());
        let often = how_often(&incident.tally);
        let mut finding = Finding::new(
            RULE,
            Severity::Warning,
            subject,
            entry.reason.about(subject),
        )
        .details(
            causes
                .remove(subject)
                .or(logged)
                .map(|text| snapshot.sanitizer().mask_foreign(&text)),
        )
        .detail(if incident.is_open {
            often
        } else {
            t!("log-recurs", often)
        });
        if let Some(remedy) = &entry.remedy {
            finding = finding.advice(remedy.about(subject));
        }
        if entry.switch.is_some() && snapshot.inputs.is_empty() {
            finding = finding.fix(snapshot.command("log-inspect", &["--fix", subject, "--apply"]));
        }
        report.add(match entry.concerns {
            Some(Concern::SkillCopies | Concern::JobSkill) => {
                finding.symptom_of(skills::cause(subject))
            }
            Some(Concern::Config) => finding.symptom_of("config".to_owned()),
            Some(Concern::ToolsetList) => finding.symptom_of(format!("list:{subject}")),
            Some(Concern::McpServer) => finding.cause(format!("server:{subject}")),
            None => finding,
        });
    }
    Ok(())
}

pub(super) fn switch_off(draft: &mut Draft, name: &str) -> Result<()> {
    let snapshot = draft.snapshot;
    let fixable = || {
        snapshot
            .logs()
            .into_iter()
            .flat_map(|logs| &logs.incidents)
            .filter(|incident| entry(snapshot, incident).switch.is_some())
    };
    let incident = fixable().find(|incident| incident.subject == name);
    let entry = incident.map(|incident| entry(snapshot, incident));
    let entry = entry.or_else(|| {
        snapshot
            .log_catalogue()
            .entries
            .iter()
            .find(|entry| entry.name.as_deref() == Some(name))
    });
    let path = entry.and_then(|entry| entry.switch_path(name));
    let path = path.with_context(|| {
        t!(
            "no-such-fix",
            name,
            names = list(
                fixable()
                    .map(|incident| &incident.subject)
                    .collect::<std::collections::BTreeSet<_>>()
            )
        )
    })?;
    match entry.and_then(|entry| entry.concerns) {
        // Switching off the only server that a list names would give that platform all the others.
        Some(Concern::McpServer) if draft.settings.server(name).is_some() => {
            draft.drop_everywhere(name)
        }
        Some(Concern::McpServer) => Ok(()),
        _ => draft.set(
            &path.iter().map(String::as_str).collect::<Vec<_>>(),
            false,
            Need::NextMessage,
        ),
    }
}
