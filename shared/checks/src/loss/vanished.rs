//! Losses against the inventory, each with the place of a copy.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::loss::{self, Losses};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Inventory, Names, Need, SpareContent};
use lean_task::BaselinePart;
use lean_text::{list, series, size, t};

const JOBS: &str = "loss/jobs";
const SKILLS: &str = "loss/skills";
const CONFIG: &str = "loss/config";
const TEXT: &str = "loss/text";
const RETURNED: &str = "skills/returned";
pub const CHECK: Check = Check::new("loss", &[JOBS, SKILLS, CONFIG, TEXT, RETURNED], judge)
    .needs(loss::NEEDS)
    .more_needs(more_needs);

/// The copies are read only for a loss.
fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let mut needs = Vec::new();
    if let Some(known) = loss::known(input.snapshot)?
        && Losses::since(known, input.snapshot)? != Losses::default()
    {
        needs.push(Need::Spares);
    }
    Ok(needs)
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(known) = loss::known(input.snapshot)? else {
        return Ok(());
    };
    let losses = Losses::since(known, input.snapshot)?;
    let mut findings = Vec::new();
    if !losses.sections.is_empty() {
        findings.push(sections(input, known, &losses)?);
    }
    if !losses.servers.is_empty() {
        findings.push(servers(input, known, &losses)?);
    }
    if !losses.variables.is_empty() {
        findings.push(variables(input, known, &losses)?);
    }
    if !losses.jobs.is_empty() {
        findings.push(jobs(input, known, &losses)?);
    }
    if !losses.skills.is_empty() {
        findings.push(skills(input, known, &losses)?);
    }
    for name in &losses.texts {
        findings.push(text(input, known, name)?);
    }
    if !losses.returned_skills.is_empty() {
        let returned = Finding::new(RETURNED, Severity::Warning, "skills", t!("skills-returned"))
            .detail(list(&losses.returned_skills))
            .members(&losses.returned_skills)
            .advice(t!("skills-returned-advice"));
        findings.push(returned);
    }
    for finding in findings {
        verdict.add(finding.keep(input.offer_baseline(BaselinePart::Inventory)));
    }
    Ok(())
}

fn sections(input: Input, known: &Inventory, losses: &Losses) -> Result<Finding> {
    let lost = &losses.sections;
    let message = t!(
        "lost-sections",
        count = lost.len(),
        had = known.config.sections.len()
    );
    let copy = where_to_find(input, |spare| match spare {
        SpareContent::Config(parts) => (&parts.sections & lost).len(),
        _ => 0,
    })?;
    // An empty config has a finding of its own, which leads.
    Ok(Finding::new(CONFIG, Severity::Error, "sections", message)
        .detail(series(lost))
        .members(lost)
        .advice(copy)
        .cause(Cause::Config))
}

fn servers(input: Input, known: &Inventory, losses: &Losses) -> Result<Finding> {
    let lost = &losses.servers;
    let message = t!(
        "lost-servers",
        count = lost.len(),
        had = known.config.servers.len()
    );
    let copy = where_to_find(input, |spare| match spare {
        SpareContent::Config(parts) => (&parts.servers & lost).len(),
        _ => 0,
    })?;
    Ok(
        Finding::new(CONFIG, Severity::Warning, "mcp_servers", message)
            .members(lost)
            .details(names_and_use(lost, losses))
            .advice(copy)
            .cause(Cause::Config),
    )
}

fn variables(input: Input, known: &Inventory, losses: &Losses) -> Result<Finding> {
    let lost = &losses.variables;
    let message = t!(
        "lost-variables",
        count = lost.len(),
        had = known.variables.len()
    );
    let copy = where_to_find(input, |spare| match spare {
        SpareContent::Variables(names) => (names & lost).len(),
        _ => 0,
    })?;
    Ok(Finding::new(CONFIG, Severity::Warning, ".env", message)
        .members(lost)
        .detail(list(lost))
        .advice(copy))
}

fn jobs(input: Input, known: &Inventory, losses: &Losses) -> Result<Finding> {
    let lost = &losses.jobs;
    let message = t!("lost-jobs", count = lost.len(), had = known.jobs.len());
    let copy = where_to_find(input, |spare| match spare {
        SpareContent::Jobs(ids) => lost.keys().filter(|id| ids.contains(*id)).count(),
        _ => 0,
    })?;
    Ok(Finding::new(JOBS, Severity::Warning, "jobs.json", message)
        .members(lost.keys())
        .detail(list(lost.values()))
        .advice(copy)
        .weight(lost.len() as u64))
}

fn skills(input: Input, known: &Inventory, losses: &Losses) -> Result<Finding> {
    let lost = &losses.skills;
    let message = t!("lost-skills", count = lost.len(), had = known.skills.len());
    let copy = archive(input, |spare| {
        matches!(
            spare,
            SpareContent::SkillsArchive | SpareContent::HomeArchive
        )
    })?;
    Ok(Finding::new(SKILLS, Severity::Warning, "skills", message)
        .members(lost)
        .details(names_and_use(lost, losses))
        .advice(copy)
        .weight(lost.len() as u64))
}

fn text(input: Input, known: &Inventory, name: &str) -> Result<Finding> {
    let today = &input.snapshot.belongings.get()?.inventory;
    let now = today.texts.get(name).copied().unwrap_or(0);
    let message = if name == Inventory::SOUL {
        t!("lost-soul")
    } else {
        t!(
            "lost-file",
            name,
            now = size(now),
            before = size(known.texts[name])
        )
    };
    let copy = where_to_find(input, |spare| match spare {
        SpareContent::Text { name: file, bytes } => {
            usize::from(name.ends_with(file) && *bytes > now)
        }
        _ => 0,
    })?;
    Ok(Finding::new(TEXT, Severity::Warning, name, message).advice(copy))
}

fn names_and_use(lost: &Names, losses: &Losses) -> Vec<String> {
    let mut lines = vec![list(lost)];
    let used = lost & &losses.in_use;
    if !used.is_empty() {
        lines.push(t!("lost-in-use", names = list(used)));
    }
    lines
}

/// The newest of the copies that have most of what was lost, by `count_in`.
fn where_to_find(input: Input, count_in: impl Fn(&SpareContent) -> usize) -> Result<String> {
    let mut advice = archive(input, |spare| matches!(spare, SpareContent::HomeArchive))?;
    let mut most = 0;
    for spare in input.snapshot.spares.get()? {
        let count = count_in(&spare.content);
        if count > most {
            most = count;
            advice = t!(
                "lost-copy",
                count,
                path = input.snapshot.home.relative(&spare.path)
            );
        }
    }
    Ok(advice)
}

fn archive(input: Input, may_have_it: impl Fn(&SpareContent) -> bool) -> Result<String> {
    let spares = input.snapshot.spares.get()?;
    Ok(
        match spares.iter().find(|spare| may_have_it(&spare.content)) {
            Some(spare) => t!(
                "lost-archive",
                path = input.snapshot.home.relative(&spare.path)
            ),
            None => t!("lost-no-copy"),
        },
    )
}
