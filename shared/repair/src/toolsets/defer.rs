//! `--defer-idle`.

use crate::builder::PlanBuilder;
use crate::plan::TakesEffect::NewConversation;
use anyhow::{Context, Result, ensure};
use lean_analysis::toolsets::deferral::{self, DEFER, ENABLED, Way};
use lean_analysis::toolsets::idle::figures_of_a_home;
use lean_snapshot::toolsets::current_name;
use lean_snapshot::{Cut, Figures, Names, Snapshot};
use lean_text::t;

pub(crate) fn defer_idle(builder: &mut PlanBuilder) -> Result<()> {
    let input = builder.input;
    let snapshot = input.snapshot;
    let figures = figures_of_a_home(snapshot)?.with_context(|| t!("agent-none"))?;
    let way = deferral::way(input)?;
    ensure!(
        !snapshot.usage.get()?.tools.is_empty(),
        t!("deferral-no-history")
    );
    let mut tools = deferral::candidates(input, figures, way)?;
    spare_what_skills_require(snapshot, figures, &mut tools)?;
    if tools.is_empty() {
        return Ok(());
    }
    match way {
        Way::List { defaults } => {
            // The list takes the place of Hermes's own.
            if builder.settings.at(&DEFER).list().is_none() {
                builder.set(&DEFER, Vec::from_iter(defaults.clone()), NewConversation)?;
            }
            builder.add_to_list(&DEFER, &Vec::from_iter(tools.clone()), NewConversation)?;
        }
        Way::Switch => {
            builder.set(&ENABLED, "on", NewConversation)?;
            builder.plan.summary.push(t!("defer-explained-mcp"));
        }
    }
    if !input.has_long_history()? {
        let days = input.days_of_history()?;
        builder.plan.summary.push(t!("deferral-early", days));
    }
    for tool in tools {
        let group = figures.group(&tool).name().to_owned();
        builder
            .plan
            .effects
            .cuts
            .insert(Cut::Deferral { group, tool });
    }
    Ok(())
}

/// Hermes lists a skill only while the tools that it requires are in sight.
fn spare_what_skills_require(
    snapshot: &Snapshot,
    figures: &Figures,
    tools: &mut Names,
) -> Result<()> {
    for skill in &snapshot.skills.get()?.skills {
        if !figures.skills.contains_key(&skill.name) {
            continue;
        }
        for required in &skill.conditions.requires_tools {
            tools.retain(|tool| current_name(tool) != current_name(required));
        }
        for toolset in &skill.conditions.requires_toolsets {
            let in_sight =
                deferral::described(figures).filter(|tool| figures.group(tool).name() == toolset);
            let in_sight: Vec<&String> = in_sight.collect();
            if let Some(first) = in_sight.first()
                && in_sight.iter().all(|tool| tools.contains(*tool))
            {
                tools.remove(*first);
            }
        }
    }
    Ok(())
}
