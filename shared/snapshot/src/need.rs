//! What a check, a view or a repair asks to have gathered.

/// Each fills the fields of the snapshot that name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Starts the agent only to have its own loader try a config that ours refuses.
    Config,
    /// May start the agent.
    Measurement,
    OverlookedTools,
    Candidate,
    RequestPair,
    Memory,
    RefusedWrites,
    /// Reads the counts of tokens in state.db.
    Spend,
    Habits,
    /// Reads every tool call in state.db.
    Usage,
    Reliance,
    Jobs,
    JobRecords,
    GatewayState,
    Integrity,
    Access,
    SkillRecords,
    /// Reads every SKILL.md.
    Skills,
    SkillCopies,
    SkillDifferences,
    /// Hashes every bundled skill.
    BundledCopies,
    /// Hashes the one at this place in the library.
    EditsOf(usize),
    ProfileCopies,
    ShippedSkills,
    Logs,
    AllLogs,
    OversizedLogs,
    McpEvents,
    Disk,
    /// Visits every file of the home.
    Space,
    Belongings,
    Spares,
    Baseline,
    History,
    Ledger,
    Journal,
    Backups,
    Sightings,
    StoredFiles,
    Timetable,
}

impl Need {
    /// What is gathered first, and may be read as well.
    pub fn includes(self) -> &'static [Self] {
        match self {
            Self::Measurement | Self::Belongings => &[Self::Config, Self::Jobs],
            Self::Memory
            | Self::GatewayState
            | Self::Skills
            | Self::Logs
            | Self::AllLogs
            | Self::OversizedLogs
            | Self::McpEvents => &[Self::Config],
            Self::OverlookedTools | Self::Candidate | Self::Sightings => &[Self::Measurement],
            Self::Reliance => &[Self::Config, Self::Usage, Self::Jobs, Self::SkillRecords],
            Self::SkillCopies => &[
                Self::Skills,
                Self::SkillRecords,
                Self::Jobs,
                Self::Measurement,
            ],
            Self::JobRecords => &[Self::Jobs],
            Self::SkillDifferences => &[Self::SkillCopies],
            Self::BundledCopies | Self::EditsOf(_) => {
                &[Self::Skills, Self::SkillRecords, Self::Measurement]
            }
            Self::ShippedSkills => &[Self::Candidate, Self::BundledCopies],
            Self::Config
            | Self::RequestPair
            | Self::RefusedWrites
            | Self::Spend
            | Self::Integrity
            | Self::Access
            | Self::Habits
            | Self::Journal
            | Self::Backups
            | Self::Usage
            | Self::Jobs
            | Self::SkillRecords
            | Self::ProfileCopies
            | Self::Disk
            | Self::Space
            | Self::Spares
            | Self::Baseline
            | Self::History
            | Self::Ledger
            | Self::StoredFiles
            | Self::Timetable => &[],
        }
    }
}
