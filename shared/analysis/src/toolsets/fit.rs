//! The list that a job needs, by its own history.

use super::sync::plain_names;
use crate::Input;
use anyhow::{Result, ensure};
use lean_snapshot::toolsets::{NO_MCP, current_name, plain_name};
use lean_snapshot::{
    CRON, Cost, Cut, Job, JobUse, Names, Need, Resolver, Source, TOOL_SEARCH_TOOLS,
};
use lean_text::t;

pub const NEEDS: &[Need] = &[Need::Measurement, Need::Reliance, Need::Journal];

/// Less than this is not worth an edit.
const LEAST_BYTES: u64 = 1000;

#[derive(Clone, Debug)]
pub struct Fit {
    /// The toolsets and servers that it keeps.
    pub kept: Names,
    /// Those that it loses.
    pub lost: Names,
    /// As jobs.json has to spell it.
    pub list: Vec<String>,
    /// Its fixed part today.
    pub bytes: u64,
    /// What the lost tools weigh. Hermes also leaves out its guidance for them, so more is saved.
    pub unused_bytes: u64,
}

/// `None` where there is too little history, no measurement or next to nothing to save.
pub fn worthwhile(input: Input, job: &Job) -> Result<Option<Fit>> {
    if runs_of(input, job)? < JobUse::ENOUGH_RUNS || measured_cost(input, job).is_none() {
        return Ok(None);
    }
    let fit = of(input, job)?;
    Ok((fit.unused_bytes >= LEAST_BYTES).then_some(fit))
}

pub fn of(input: Input, job: &Job) -> Result<Fit> {
    let name = &job.name;
    let runs = runs_of(input, job)?;
    ensure!(
        runs >= JobUse::ENOUGH_RUNS,
        t!("job-too-new", name, runs, least = JobUse::ENOUGH_RUNS)
    );
    let Some(cost) = measured_cost(input, job) else {
        anyhow::bail!(t!("job-unmeasured", name));
    };
    let resolver = input.resolver()?;
    let kept = needed_groups(input, job)?;
    let kept_tools = tools_of_all(resolver, &kept);

    let mut lost = Names::new();
    let mut unused_bytes = 0;
    let weights = cost.tool_weights();
    for tool in cost.offered() {
        if let Some(group) = group_of(input, tool)?
            && !kept.contains(&group)
            && !kept_tools.contains(current_name(tool))
        {
            unused_bytes += weights.get(tool).copied().unwrap_or(0);
            lost.insert(group);
        }
    }
    if lost.contains("skills") {
        unused_bytes += cost.skills_index;
    }
    // Also what is not offered today, such as a server that is down.
    for group in &groups_today(resolver, job) - &kept {
        let is_withheld = resolver
            .tools_of(&group)
            .is_subset(&resolver.withheld(CRON));
        if !resolver.is_bundle(&group) && !is_withheld {
            lost.insert(group);
        }
    }
    Ok(Fit {
        list: spelled(resolver, &kept),
        kept,
        lost,
        bytes: cost.total,
        unused_bytes,
    })
}

/// A list that names no server brings them all, and an empty one may mean the platform's.
pub fn spelled(resolver: Resolver, groups: &Names) -> Vec<String> {
    let mut list = Vec::from_iter(groups.clone());
    let names_no_server = groups.is_disjoint(&resolver.settings.enabled_servers());
    if list.is_empty() || names_no_server && resolver.rules.jobs_get_servers {
        list.push(NO_MCP.to_owned());
    }
    list
}

/// The toolsets and servers that it has today.
pub fn groups_today(resolver: Resolver, job: &Job) -> Names {
    if job.toolsets.is_empty() {
        return plain_names(&resolver.toolsets(CRON));
    }
    let mut groups = plain_names(&job.toolsets);
    if resolver.rules.jobs_get_servers {
        groups.extend(resolver.servers_of_job(&job.toolsets));
    }
    groups.remove(NO_MCP);
    groups
}

fn runs_of(input: Input, job: &Job) -> Result<u64> {
    let history = input.snapshot.usage.get()?.jobs.get(&job.id);
    Ok(history.map_or(0, |history| history.runs))
}

fn measured_cost<'a>(input: Input<'a>, job: &Job) -> Option<&'a Cost> {
    let measured = input.snapshot.measured()?;
    if measured.figures.source != Source::Hermes {
        return None;
    }
    measured.cost_of_job(job)
}

fn tools_of_all(resolver: Resolver, groups: &Names) -> Names {
    let mut tools = Names::new();
    for group in groups {
        for tool in resolver.tools_of(group) {
            tools.insert(current_name(&tool).to_owned());
        }
    }
    tools
}

/// The toolset or server by which a list reaches the tool, also while that server is down.
fn group_of(input: Input, tool: &str) -> Result<Option<String>> {
    if TOOL_SEARCH_TOOLS.contains(&tool) {
        return Ok(None);
    }
    let snapshot = input.snapshot;
    if let Some(measured) = snapshot.measured()
        && let Some(group) = measured.facts.toolset_of(tool)
    {
        return Ok(Some(group.name().to_owned()));
    }
    let servers = snapshot.settings.get()?.servers();
    let owners = servers.filter(|server| server.own_name(tool).is_some());
    // In the older spelling, the prefix of `notes` also fits the tools of `notes_sync`.
    if let Some(server) = owners.max_by_key(|server| server.name.len()) {
        return Ok(Some(server.name));
    }
    Ok(input.dialect().catalog.owner(tool).map(str::to_owned))
}

/// Never more than it has today.
fn needed_groups(input: Input, job: &Job) -> Result<Names> {
    let snapshot = input.snapshot;
    let mut groups = Names::new();
    let mut tools = Names::new();
    if let Some(history) = snapshot.usage.get()?.jobs.get(&job.id) {
        tools.extend(history.tools.clone());
    }
    for skill in &snapshot.reliance.get()?.used_skills {
        if job.skill_names().any(|name| skill.answers_to(name)) {
            tools.extend(skill.conditions.requires_tools.clone());
            groups.extend(plain_names(&skill.conditions.requires_toolsets));
        }
    }
    for cut in snapshot.journal.get()?.restored() {
        if let Cut::FromJob { group, job: id } = cut
            && *id == job.id
        {
            groups.insert(group.clone());
        }
    }

    let resolver = input.resolver()?;
    let today = groups_today(resolver, job);
    let tools_today = tools_of_all(resolver, &today);
    let has_today = |group: &str| {
        let own = tools_of_all(resolver, &Names::from([group.to_owned()]));
        today.contains(group) || !own.is_empty() && own.is_subset(&tools_today)
    };
    groups.retain(|group| has_today(group));
    for tool in &tools {
        match group_of(input, tool)? {
            Some(group) if has_today(&group) => {
                groups.insert(group);
            }
            // It has the tool through another toolset, as `web_search` through `browser`.
            _ => groups.extend(holder_of(resolver, &today, tool)),
        }
    }
    Ok(groups)
}

fn holder_of(resolver: Resolver, groups: &Names, tool: &str) -> Option<String> {
    let holder = groups.iter().find(|group| {
        let own = resolver.tools_of(group);
        own.iter()
            .any(|own| current_name(own) == current_name(tool))
    })?;
    Some(plain_name(holder).to_owned())
}
