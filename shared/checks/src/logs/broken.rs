//! Messages that the catalogue calls broken: one finding for each cause that still exists.

use super::ongoing::{Problem, unended};
use super::{how_often, mcp_cause};
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::config::first_damage;
use lean_report::{Batch, Cause, Finding, Remedy, Severity};
use lean_snapshot::{Concern, Entry, Names, Need, platforms};
use lean_task::Task;
use lean_text::{list, t};

const RULE: &str = "logs/broken";
pub const CHECK: Check = Check::new("logs", &[RULE], judge)
    .needs(&[Need::Logs])
    .more_needs(more_needs);

/// Whether a problem is mended, and why a server fails, is told by other parts.
fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let mut needs = Vec::new();
    for problem in unended(input.snapshot)? {
        match problem.entry.concerns {
            Some(Concern::McpServer) => needs.push(Need::McpEvents),
            Some(Concern::ToolsetList) => needs.push(Need::Measurement),
            Some(Concern::SkillCopies | Concern::JobSkill) => {
                needs.extend([Need::Measurement, Need::Skills, Need::Jobs])
            }
            Some(Concern::Config | Concern::Platform | Concern::Database | Concern::Disk)
            | None => {}
        }
    }
    Ok(needs)
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let logs = snapshot.logs.get()?;
    for cause in &logs.digest.unreadable {
        verdict.gap("logs", cause);
    }
    let mut problems = unended(snapshot)?;
    if snapshot.is_of_a_home() {
        // What cannot be seen to be mended stands.
        problems.retain(|problem| !is_mended(input, *problem).unwrap_or(false));
    }
    // For each subject, the first entry that speaks.
    let mut seen = Vec::new();
    let mut failing_servers = Names::new();
    problems.retain(|Problem { incident, entry }| {
        let key = (entry.concerns, &incident.subject);
        let is_first = !seen.contains(&key);
        seen.push(key);
        is_first
    });
    for Problem { incident, entry } in &problems {
        if entry.concerns == Some(Concern::McpServer) {
            failing_servers.insert(incident.subject.clone());
        }
    }
    let mut causes = mcp_cause::find(snapshot, &failing_servers);
    for problem in problems {
        verdict.add(finding(
            input,
            problem,
            causes.remove(&problem.incident.subject),
        ));
    }
    Ok(())
}

/// Whether the home, as it is now, can no longer have this problem.
fn is_mended(input: Input, Problem { incident, entry }: Problem) -> Result<bool> {
    let snapshot = input.snapshot;
    let settings = snapshot.settings.get()?;
    let subject = incident.subject.as_str();
    if let Some(path) = entry.switch_path(subject)
        && settings.switch(&path) == Some(false)
    {
        return Ok(true);
    }
    match entry.concerns {
        None | Some(Concern::Database | Concern::Disk) => Ok(false),
        Some(Concern::Platform) => {
            let platform = subject.to_lowercase();
            Ok(platforms::is_chat(&platform) && !snapshot.platforms.get()?.contains(&platform))
        }
        // The config has just been read.
        Some(Concern::Config) => Ok(true),
        // A plugin can bring a server too, but one that was taken out of the config is the usual
        // case.
        Some(Concern::McpServer) => Ok(settings.server(subject).is_none()),
        Some(Concern::SkillCopies) => Ok(!snapshot
            .skills
            .get()?
            .is_ambiguous(subject, input.dialect().skills)),
        Some(Concern::ToolsetList) => are_lists_sound(input, entry, subject),
        Some(Concern::JobSkill) => do_job_skills_load(input, subject),
    }
}

/// A message that names no platform has its entry's name for a subject, and may be about any.
fn are_lists_sound(input: Input, entry: &Entry, subject: &str) -> Result<bool> {
    let resolver = input.resolver()?;
    let mut platforms = Names::from([subject.to_owned()]);
    if entry.name.as_deref() == Some(subject) {
        platforms.extend(input.snapshot.platforms.get()?.clone());
    }
    Ok(platforms
        .iter()
        .all(|platform| first_damage(input, resolver, platform).is_none()))
}

/// The subject is a job or one of its skills.
fn do_job_skills_load(input: Input, subject: &str) -> Result<bool> {
    let library = input.snapshot.skills.get()?;
    for job in input.snapshot.jobs.get()? {
        for skill in &job.skills {
            let is_meant = skill == subject || job.name == subject;
            if is_meant
                && (library.named(skill).next().is_none()
                    || library.is_ambiguous(skill, input.dialect().skills))
            {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn finding(
    input: Input,
    Problem { incident, entry }: Problem,
    server_error: Option<String>,
) -> Finding {
    let subject = incident.subject.clone();
    let mut finding = Finding::new(
        RULE,
        Severity::Warning,
        &subject,
        entry.reason.about(&subject),
    );
    let cause = server_error.unwrap_or(String::from_utf8_lossy(&incident.detail).into_owned());
    let quote = input.mask_foreign(&cause);
    if !quote.is_empty() {
        finding = finding.detail(quote.clone());
    }
    if !incident.members.is_empty() {
        let names = input.mask_foreign(&list(&incident.members));
        finding = finding.detail(t!("log-members", names));
    }
    let often = how_often(&incident.tally);
    finding = finding.background(if incident.is_open {
        often
    } else {
        t!("log-recurs", often)
    });
    if let Some(remedy) = &entry.remedy {
        finding = finding.advice(remedy.about(&subject));
    }
    if entry.switch.is_some() && input.snapshot.is_of_a_home() {
        let task = Task::SwitchOff(vec![subject.clone()]);
        finding = finding.fix(input.offer(task, t!("fix-switch-off")));
    }
    match entry.concerns {
        Some(Concern::SkillCopies | Concern::JobSkill) => finding.symptom_of(Cause::Skill(subject)),
        Some(Concern::Config) => finding.symptom_of(Cause::Config),
        Some(Concern::ToolsetList) => finding.symptom_of(Cause::List(subject)),
        Some(Concern::McpServer) => finding.cause(Cause::Server(subject)),
        Some(Concern::Platform) => finding.symptom_of(Cause::Platform(subject.to_lowercase())),
        Some(Concern::Database) => finding.symptom_of(Cause::Database),
        Some(Concern::Disk) => finding.symptom_of(Cause::Disk),
        None if entry.switch.is_none() && !quote.is_empty() => {
            let advice = entry
                .remedy
                .iter()
                .map(|remedy| Remedy::Advice(remedy.about("NAME")));
            finding.batch(Batch {
                headline: entry.reason.about("NAME"),
                cause: Some(quote),
                entry: subject,
                remedies: advice.collect(),
            })
        }
        None => finding,
    }
}
