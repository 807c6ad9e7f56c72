//! Gathering as the runner does it, but from a literal.

use lean_snapshot::{Need, Snapshot};

/// Copies the parts of these needs, and of those that they include.
pub fn gather(needs: &[Need], from: &Snapshot, to: &mut Snapshot) {
    for &need in needs {
        gather(need.includes(), from, to);
        copy_parts(need, from, to);
    }
}

fn copy_parts(need: Need, from: &Snapshot, to: &mut Snapshot) {
    match need {
        Need::Config => {
            to.settings = from.settings.clone();
            to.config_file = from.config_file.clone();
            to.variables = from.variables.clone();
            to.gateway = from.gateway.clone();
            to.platforms = from.platforms.clone();
            to.launcher = from.launcher.clone();
        }
        Need::Measurement => {
            to.measurement = from.measurement.clone();
            to.dialects = from.dialects.clone();
        }
        Need::OverlookedTools => to.overlooked_tools = from.overlooked_tools.clone(),
        Need::Candidate => to.candidate = from.candidate.clone(),
        Need::RequestPair => to.request_pair = from.request_pair.clone(),
        Need::Memory => to.memory = from.memory.clone(),
        Need::RefusedWrites => to.refused_writes = from.refused_writes.clone(),
        Need::Spend => to.spend = from.spend.clone(),
        Need::Integrity => to.database_damage = from.database_damage.clone(),
        Need::Access => to.locked_out = from.locked_out.clone(),
        Need::Habits => to.habits = from.habits.clone(),
        Need::Journal => to.journal = from.journal.clone(),
        Need::Backups => to.backups = from.backups.clone(),
        Need::Sightings => to.sightings = from.sightings.clone(),
        Need::Usage => to.usage = from.usage.clone(),
        Need::Reliance => to.reliance = from.reliance.clone(),
        Need::Jobs => {
            to.jobs = from.jobs.clone();
            to.scheduler = from.scheduler.clone();
        }
        Need::JobRecords => to.job_records = from.job_records.clone(),
        Need::GatewayState => {
            to.gateway_code_changed = from.gateway_code_changed.clone();
            to.pending = from.pending.clone();
            to.has_reloaded_mcp = from.has_reloaded_mcp.clone();
        }
        Need::SkillRecords => to.skill_records = from.skill_records.clone(),
        Need::Skills => {
            to.skills = from.skills.clone();
            to.skill_bundles = from.skill_bundles.clone();
        }
        Need::SkillCopies => to.skill_copies = from.skill_copies.clone(),
        Need::SkillDifferences => to.differing_texts = from.differing_texts.clone(),
        Need::BundledCopies => to.bundled_copies = from.bundled_copies.clone(),
        Need::EditsOf(place) => {
            to.edits_of.insert(place, from.edits_of[&place].clone());
        }
        Need::ProfileCopies => to.profile_copies = from.profile_copies.clone(),
        Need::ShippedSkills => to.shipped_skills = from.shipped_skills.clone(),
        Need::Logs => to.logs = from.logs.clone(),
        Need::AllLogs => to.all_logs = from.all_logs.clone(),
        Need::OversizedLogs => to.oversized_logs = from.oversized_logs.clone(),
        Need::McpEvents => to.mcp_events = from.mcp_events.clone(),
        Need::Disk => to.disk = from.disk.clone(),
        Need::Space => to.space = from.space.clone(),
        Need::Belongings => to.belongings = from.belongings.clone(),
        Need::Spares => to.spares = from.spares.clone(),
        Need::Baseline => to.baseline = from.baseline.clone(),
        Need::History => to.history = from.history.clone(),
        Need::Ledger => to.ledger = from.ledger.clone(),
        Need::StoredFiles => {
            to.history_file = from.history_file.clone();
            to.policy_file = from.policy_file.clone();
            to.baseline_file = from.baseline_file.clone();
            to.ledger_file = from.ledger_file.clone();
            to.pending_file = from.pending_file.clone();
        }
        Need::Timetable => to.timetable = from.timetable.clone(),
    }
}
