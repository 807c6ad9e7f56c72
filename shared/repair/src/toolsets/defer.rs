//! `--defer-idle`.

use crate::builder::PlanBuilder;
use crate::plan::TakesEffect::NewConversation;
use anyhow::{Context, Result, ensure};
use lean_analysis::toolsets::deferral::{self, DEFER, ENABLED, Way};
use lean_analysis::toolsets::idle::figures_of_a_home;
use lean_snapshot::Cut;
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
    let tools = deferral::candidates(input, figures, way)?;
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
