//! What a repair is asked to do.

use crate::builder::PlanBuilder;
use crate::plan::Plan;
use crate::toolsets::{self, Removals, Restoring};
use crate::{duplicates, jobs, logs, tiers};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::{deferral, fit, idle};
use lean_policy::Policy;
use lean_snapshot::Need;

/// To edit the config, and to follow the edit up in the baseline and with the gateway.
const FOR_EDITS: [Need; 6] = [
    Need::Journal,
    Need::Measurement,
    Need::Jobs,
    Need::Baseline,
    Need::StoredFiles,
    Need::GatewayState,
];

/// Each does what it names, and no more.
#[derive(Clone, Debug)]
pub enum Task {
    /// Mends the lists, brings each platform to the rule, and shields the webhook.
    SyncAll,
    /// The same for the whole checkup, which without a policy leaves a list that the user wrote as
    /// it is.
    SyncUnasked,
    SyncPlatforms(Vec<String>),
    MendLists,
    Drop(Removals),
    DeferIdle,
    Restore(Restoring),
    /// Gives each of these jobs the toolsets that it needs, and no others.
    FitJobs(Vec<String>),
    /// Writes the policy's `toolsets` section from the lists as they stand.
    InitPolicy,
    /// Moves redundant copies to the backup, and applies the tiers.
    TidySkills,
    WakeSkills(Vec<String>),
    /// With `keep_tail`, only that many bytes of each are backed up.
    TrimLogs {
        keep_tail: Option<u64>,
    },
    /// Dead features or MCP servers that the logs name.
    SwitchOff(Vec<String>),
}

impl Task {
    /// The parts of the snapshot that planning reads.
    pub fn needs(&self, policy: &Policy) -> Vec<Need> {
        let mut needs = FOR_EDITS.to_vec();
        match self {
            Self::SyncAll | Self::SyncUnasked | Self::SyncPlatforms(_) => needs.push(Need::Usage),
            Self::Drop(Removals { idle: true, .. }) => needs.extend(idle::NEEDS),
            Self::DeferIdle => needs.extend([idle::NEEDS, deferral::NEEDS].concat()),
            Self::FitJobs(_) => needs.extend(fit::NEEDS),
            Self::MendLists | Self::Drop(_) | Self::Restore(_) | Self::InitPolicy => {}
            Self::TidySkills => {
                needs.push(Need::SkillDifferences);
                if policy.skills.tiers.is_some() {
                    needs.extend(lean_analysis::skills::tiers::NEEDS);
                }
            }
            Self::WakeSkills(_) => needs.push(Need::Ledger),
            Self::TrimLogs { .. } => return vec![Need::OversizedLogs],
            Self::SwitchOff(_) => needs.push(Need::Logs),
        }
        needs
    }

    /// With `may_grant`, platforms may gain tools.
    pub fn plan(&self, input: Input, may_grant: bool) -> Result<Plan> {
        let mut builder = PlanBuilder::new(input, may_grant);
        match self {
            Self::SyncAll => toolsets::sync_all(&mut builder)?,
            Self::SyncUnasked => toolsets::sync_unasked(&mut builder)?,
            Self::SyncPlatforms(platforms) => toolsets::sync_named(&mut builder, platforms)?,
            Self::MendLists => toolsets::mend(&mut builder)?,
            Self::Drop(removals) => toolsets::remove(&mut builder, removals)?,
            Self::DeferIdle => toolsets::defer_idle(&mut builder)?,
            Self::Restore(restoring) => toolsets::restore(&mut builder, restoring)?,
            Self::FitJobs(names) => jobs::fit_lists(input, &mut builder.plan, names)?,
            Self::InitPolicy => toolsets::init_policy(input, &mut builder.plan)?,
            Self::TidySkills => {
                duplicates::plan(input, &mut builder.plan)?;
                tiers::apply(&mut builder)?;
            }
            Self::WakeSkills(names) => tiers::wake(&mut builder, names)?,
            Self::TrimLogs { keep_tail } => logs::trim(input, &mut builder.plan, *keep_tail)?,
            Self::SwitchOff(names) => logs::switch_off(&mut builder, names)?,
        }
        builder.finish()
    }
}
