//! Plans a task.

use crate::builder::PlanBuilder;
use crate::plan::Plan;
use crate::{baseline, duplicates, jobs, logs, tiers, toolsets};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::{deferral, fit, idle};
use lean_policy::Policy;
use lean_snapshot::Need;
use lean_task::{Exceptions, Removals, Task};
use lean_text::t;

/// To edit the config, and to follow the edit up in the baseline and with the gateway.
const FOR_EDITS: [Need; 6] = [
    Need::Journal,
    Need::Measurement,
    Need::Jobs,
    Need::Baseline,
    Need::StoredFiles,
    Need::GatewayState,
];

/// The parts of the snapshot that planning reads.
pub fn needs(task: &Task, policy: &Policy) -> Vec<Need> {
    let mut needs = FOR_EDITS.to_vec();
    match task {
        Task::SyncAll | Task::SyncUnasked | Task::SyncPlatforms(_) => needs.push(Need::Usage),
        Task::Drop(Removals { idle: true, .. }) => needs.extend(idle::NEEDS),
        Task::DeferIdle => needs.extend([idle::NEEDS, deferral::NEEDS].concat()),
        Task::FitJobs(_) => needs.extend(fit::NEEDS),
        Task::MendLists
        | Task::MendList(_)
        | Task::Drop(_)
        | Task::Restore(_)
        | Task::InitPolicy => {}
        Task::TidySkills => {
            needs.push(Need::SkillDifferences);
            if policy.skills.tiers.is_some() {
                needs.extend(lean_analysis::skills::tiers::NEEDS);
            }
        }
        Task::RetireCopies(_) => needs.push(Need::SkillDifferences),
        Task::WakeSkills(_) => needs.push(Need::Ledger),
        Task::SwitchOff(_) => needs.push(Need::Logs),
        Task::UpdateBaseline(part) => needs.extend(baseline::needs(*part)),
        Task::TrimLogs { .. } => return vec![Need::OversizedLogs],
        Task::Accept(_) | Task::RemoveExceptions(_) => return vec![Need::StoredFiles],
    }
    needs
}

/// With `may_grant`, platforms may gain tools.
pub fn plan(task: &Task, input: Input, may_grant: bool) -> Result<Plan> {
    let mut builder = PlanBuilder::new(input, may_grant);
    match task {
        Task::SyncAll => toolsets::sync_all(&mut builder)?,
        Task::SyncUnasked => toolsets::sync_unasked(&mut builder)?,
        Task::SyncPlatforms(platforms) => toolsets::sync_named(&mut builder, platforms)?,
        Task::MendLists => toolsets::mend(&mut builder, None)?,
        Task::MendList(key) => toolsets::mend(&mut builder, Some(key))?,
        Task::Drop(removals) => toolsets::remove(&mut builder, removals)?,
        Task::DeferIdle => toolsets::defer_idle(&mut builder)?,
        Task::Restore(restoring) => toolsets::restore(&mut builder, restoring)?,
        Task::FitJobs(names) => jobs::fit_lists(input, &mut builder.plan, names)?,
        Task::InitPolicy => toolsets::init_policy(input, &mut builder.plan)?,
        Task::TidySkills => {
            duplicates::plan(input, &mut builder.plan, None)?;
            tiers::apply(&mut builder)?;
        }
        Task::RetireCopies(names) => duplicates::plan(input, &mut builder.plan, Some(names))?,
        Task::WakeSkills(names) => tiers::wake(&mut builder, names)?,
        Task::TrimLogs { only, keep_tail } => {
            logs::trim(input, &mut builder.plan, only.as_deref(), *keep_tail)?
        }
        Task::SwitchOff(names) => logs::switch_off(&mut builder, names)?,
        Task::Accept(Exceptions { rule, subjects }) => {
            builder.plan.edit_policy(input.snapshot, |policy| {
                policy.accept(rule, subjects, &t!("accept-reason"), None)
            })?
        }
        Task::RemoveExceptions(Exceptions { rule, subjects }) => {
            builder.plan.edit_policy(input.snapshot, |policy| {
                policy.remove_exceptions(rule, subjects)
            })?
        }
        Task::UpdateBaseline(part) => baseline::plan(*part, input.snapshot, &mut builder.plan)?,
    }
    builder.finish()
}
