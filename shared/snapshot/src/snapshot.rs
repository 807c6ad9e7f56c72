//! All that can be seen of one home.

use crate::config::{ConfigFile, LockedOut, Scheduler};
use crate::logs::{Logs, McpEvent, OversizedLog};
use crate::part::Part;
use crate::runs::{RequestPair, Timetable};
use crate::skills::{BundledCopy, Edits, ProfileCopy, Reliance, ShippedSkill, SkillCopy};
use crate::stored::{Baseline, DiskUse, FileText, History, Ledger, Pending};
use crate::{
    Belongings, Change, Gateway, Habits, Home, Host, Job, JobRecord, Journal, Library, Measurement,
    MemoryFile, Names, Records, Running, Settings, Sightings, Space, Spare, Spend, Time, Usage,
    Variables,
};
use lean_home::dialect::Dialect;
use lean_policy::Policy;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct StatePaths {
    pub dir: PathBuf,
    pub policy: PathBuf,
    pub baseline: PathBuf,
}

/// The comment above each group of parts is the [`Need`](crate::Need) that fills it.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub home: Home,
    /// Files or folders that are examined instead of a home.
    pub inputs: Vec<PathBuf>,
    pub paths: StatePaths,
    pub now: Time,
    pub host: Host,
    pub policy: Policy,

    // Config
    pub settings: Part<Settings>,
    pub config_file: Part<ConfigFile>,
    pub variables: Part<Variables>,
    pub gateway: Part<Gateway>,
    /// Those in use.
    pub platforms: Part<Names>,
    /// The words that start Hermes on this home.
    pub launcher: Part<Vec<String>>,

    // Measurement
    /// `None` when there is, by choice, nothing to measure.
    pub measurement: Part<Option<Measurement>>,
    /// The installed Hermes's own if it could be asked, and else each that it may have, the
    /// likeliest first.
    pub dialects: Part<Vec<Dialect>>,

    // OverlookedTools
    /// By platform, the tools that a real conversation had and the measurement lacks.
    pub overlooked_tools: Part<BTreeMap<String, Names>>,

    // Candidate
    /// What the install that `--against` names would send.
    pub candidate: Part<Measurement>,

    // RequestPair
    pub request_pair: Part<RequestPair>,

    // Memory
    pub memory: Part<Vec<MemoryFile>>,

    // RefusedWrites
    /// The writes to memory that failed lately.
    pub refused_writes: Part<u64>,

    // Spend
    pub spend: Part<Spend>,

    // Habits
    /// By id, those of each job that has run in the last week.
    pub habits: Part<BTreeMap<String, Habits>>,

    // Usage
    pub usage: Part<Usage>,

    // Reliance
    pub reliance: Part<Reliance>,

    // Jobs
    pub jobs: Part<Vec<Job>>,
    pub scheduler: Part<Scheduler>,

    // JobRecords
    /// By id.
    pub job_records: Part<BTreeMap<String, JobRecord>>,

    // GatewayState
    /// When the code of the running gateway's install last changed.
    pub gateway_code_changed: Part<Option<Time>>,
    pub pending: Part<Pending>,
    /// Someone has sent `/reload-mcp` since the pending change.
    pub has_reloaded_mcp: Part<bool>,

    // Integrity
    /// SQLite's words for what is wrong with state.db.
    pub database_damage: Part<Option<String>>,

    // Access
    pub locked_out: Part<Option<LockedOut>>,

    // SkillRecords
    pub skill_records: Part<Records>,

    // Skills
    pub skills: Part<Library>,
    /// Names that a job may give in place of a skill's.
    pub skill_bundles: Part<Names>,

    // SkillCopies
    /// By its folder, each skill that shares a name with another.
    pub skill_copies: Part<BTreeMap<PathBuf, Part<SkillCopy>>>,

    // SkillDifferences
    /// Each file in which those differ and that may be shown. One that a copy lacks is empty.
    pub differing_texts: Part<BTreeMap<PathBuf, String>>,

    // BundledCopies
    /// By its folder, each skill that Hermes has copied into the home.
    pub bundled_copies: Part<BTreeMap<PathBuf, Part<BundledCopy>>>,

    // EditsOf
    /// By a bundled skill's place in the library.
    pub edits_of: BTreeMap<usize, Part<Edits>>,

    // ProfileCopies
    /// By name, the skills that several profiles have. Empty for all but the default profile, which
    /// speaks for all.
    pub profile_copies: Part<BTreeMap<String, Vec<ProfileCopy>>>,

    // ShippedSkills
    /// The skills that the candidate would offer this home.
    pub shipped_skills: Part<Vec<ShippedSkill>>,

    // Logs
    /// Within the window.
    pub logs: Part<Logs>,

    // AllLogs
    pub all_logs: Part<Logs>,

    // OversizedLogs
    pub oversized_logs: Part<Vec<OversizedLog>>,

    // McpEvents
    pub mcp_events: Part<Vec<McpEvent>>,

    // Disk
    pub disk: Part<DiskUse>,

    // Space
    /// `None` where named files are examined.
    pub space: Part<Option<Space>>,

    // Belongings
    pub belongings: Part<Belongings>,

    // Spares
    /// The newest first.
    pub spares: Part<Vec<Spare>>,

    // Baseline
    pub baseline: Part<Baseline>,

    // History
    pub history: Part<History>,

    // Ledger
    pub ledger: Part<Ledger>,

    // Journal
    pub journal: Part<Journal>,

    // Backups
    /// The changes that still have one, without their effects.
    pub backups: Part<Vec<Change>>,

    // Sightings
    /// With today's tools in it.
    pub sightings: Part<Sightings>,

    // StoredFiles
    pub history_file: Part<FileText>,
    pub policy_file: Part<FileText>,
    pub baseline_file: Part<FileText>,
    pub ledger_file: Part<FileText>,
    pub pending_file: Part<FileText>,

    // Timetable
    /// `None` if the checkup is not scheduled.
    pub timetable: Part<Option<Timetable>>,
}

impl Snapshot {
    /// Whether a home is examined, and not some named files.
    pub fn is_of_a_home(&self) -> bool {
        self.inputs.is_empty()
    }

    /// For readers that only gain from a measurement. The check that needs one reports its failure.
    #[track_caller]
    pub fn measured(&self) -> Option<&Measurement> {
        self.measurement.if_readable()?.as_ref()
    }

    /// The check of the gateway reports one whose state cannot be read.
    #[track_caller]
    pub fn running_gateway(&self) -> Option<&Running> {
        self.gateway.if_readable()?.running()
    }

    /// The same home with no part gathered, as after a change.
    pub fn without_parts(&self) -> Self {
        Self {
            home: self.home.clone(),
            inputs: self.inputs.clone(),
            paths: self.paths.clone(),
            now: self.now,
            host: self.host,
            policy: self.policy.clone(),
            ..Self::default()
        }
    }
}
