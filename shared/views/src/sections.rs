//! The figures of the JSON format. docs/report.schema.json is generated from these types.

use chrono::NaiveDate;
use lean_analysis::spend::PriceSource;
use lean_snapshot::tiers::Tier;
use lean_snapshot::{
    Class, Cost, Cut, DiskUse, Level, MemoryFile, Names, Run, Source, SpendingFigures, SpentMonth,
    Time, Tokens, ToolGroup, Trend, Unmeasured,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet};

/// What the document holds besides findings and gaps.
#[derive(JsonSchema)]
pub struct AllSections {
    #[serde(flatten)]
    pub sections: Sections,
    /// With `--all-profiles`, the figures of each profile.
    pub profiles: Option<BTreeMap<String, Sections>>,
}

/// Each tool gives those of its own field.
#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct Sections {
    /// By platform, the bytes per request that a repair saves. Negative where it grows.
    pub saving: Option<BTreeMap<String, i64>>,
    /// The same for each job with a list of its own.
    pub saving_by_job: Option<BTreeMap<String, i64>>,
    /// By platform. With `--against`, the prediction.
    pub prompt: Option<BTreeMap<String, PlatformPrompt>>,
    pub measurement: Option<MeasurementFacts>,
    pub upgrade: Option<Upgrade>,
    pub spending: Option<Spending>,
    /// With `weekly-checkup changes`.
    pub changes: Option<Vec<ChangeRecord>>,
    pub memory: Option<Vec<MemoryFile>>,
    pub toolsets: Option<Toolsets>,
    /// By skill.
    pub tiers: Option<BTreeMap<String, Tier>>,
    pub skills: Option<Skills>,
    pub logs: Option<Logs>,
    pub disk: Option<DiskUse>,
    pub history: Option<Vec<Run>>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct PlatformPrompt {
    #[serde(flatten)]
    pub cost: Cost,
    /// Bytes by toolset, and by MCP server as `mcp-NAME`.
    pub toolsets: BTreeMap<ToolGroup, u64>,
    pub source: Source,
    pub tokens: Option<Tokens>,
}

#[derive(Serialize, JsonSchema)]
pub struct MeasurementFacts {
    pub source: Source,
    pub version: Option<String>,
    /// In tokens.
    pub context_length: Option<u64>,
    /// By MCP server, why its tools are missing.
    pub unmeasured: BTreeMap<String, Unmeasured>,
}

#[derive(Serialize, JsonSchema)]
pub struct Upgrade {
    pub from: Option<String>,
    pub to: Option<String>,
    /// By platform, what the present install sends.
    pub live: BTreeMap<String, Cost>,
}

#[derive(Serialize, JsonSchema)]
pub struct Spending {
    #[serde(flatten)]
    pub month: SpentMonth,
    /// Where the money comes from.
    pub price_sources: BTreeSet<PriceSource>,
    /// Those for which Hermes has no count of tokens. They are in no figure.
    pub uncounted_sessions: usize,
    pub models: Vec<ModelSpending>,
    /// By the local calendar, so the first and the last are partial.
    pub days: Vec<DaySpending>,
    /// The costliest five, with their side tasks.
    pub conversations: Vec<ConversationSpending>,
}

#[derive(Serialize, JsonSchema)]
pub struct ModelSpending {
    pub name: String,
    #[serde(flatten)]
    pub figures: SpendingFigures,
}

#[derive(Serialize, JsonSchema)]
pub struct DaySpending {
    pub day: NaiveDate,
    #[serde(flatten)]
    pub figures: SpendingFigures,
}

#[derive(Serialize, JsonSchema)]
pub struct ConversationSpending {
    pub id: String,
    /// Of its job or platform.
    pub name: String,
    pub started: Time,
    #[serde(flatten)]
    pub figures: SpendingFigures,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangeRecord {
    /// For `--rollback`, while its backup is kept.
    pub id: String,
    pub time: Time,
    pub tool: String,
    pub undone: bool,
    pub files: Vec<String>,
    pub cuts: BTreeSet<Cut>,
    pub restored: BTreeSet<Cut>,
    /// Saved, at the use of the 30 days before. Negative where the requests grew.
    pub predicted_tokens_a_month: Option<i64>,
    pub recorded: Option<RecordedSaving>,
}

/// The requests since a change, of the jobs and platforms that it touched.
#[derive(Serialize, JsonSchema)]
pub struct RecordedSaving {
    pub requests: u64,
    pub tokens: u64,
    /// What they would have taken at the mean of the 30 days before.
    pub tokens_as_before: u64,
    /// The change is older than the five weeks that are read.
    pub is_partial: bool,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Toolsets {
    /// By platform, the names as Hermes resolves them.
    pub resolved: BTreeMap<String, Names>,
    /// By platform, the toolsets and servers that a list can add or remove.
    pub effective: BTreeMap<String, Names>,
    pub dialect: DialectOrigin,
    /// By toolset or server, where the agent was measured.
    #[serde(rename = "use")]
    pub usage: Option<BTreeMap<String, ToolsetUse>>,
}

#[derive(Serialize, JsonSchema)]
pub struct DialectOrigin {
    /// `asked`, `inferred` or `unknown`.
    pub origin: &'static str,
    /// The release whose stored tables stand in for the installed one's.
    pub release: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
pub struct ToolsetUse {
    pub bytes: u64,
    pub calls: u64,
    pub idle_bytes: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Skills {
    /// By platform.
    pub index: BTreeMap<String, SkillsIndex>,
    pub installed: Vec<InstalledSkill>,
    pub archived: Names,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillsIndex {
    pub bytes: usize,
    pub sha256: String,
}

#[derive(Serialize, JsonSchema)]
pub struct InstalledSkill {
    pub name: String,
    pub path: String,
    pub category: String,
    /// 0 if it is not listed.
    pub index_bytes: u64,
    pub body_bytes: usize,
    pub uses: Option<u64>,
    pub last_used: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct Logs {
    pub records: u64,
    pub bytes: u64,
    pub files: Vec<String>,
    /// Their counts add up to `records`.
    pub groups: Vec<LogGroup>,
}

#[derive(Serialize, JsonSchema)]
pub struct LogGroup {
    pub template: String,
    pub count: u64,
    pub bytes: u64,
    pub class: Class,
    pub level: Level,
    pub first: Option<Time>,
    pub last: Option<Time>,
    pub trend: Option<Trend>,
    /// What the catalogue says of it.
    pub reason: Option<String>,
    /// It counts all that found no room for a template of its own.
    pub overflow: bool,
    /// With `--lines`, the line of each record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u64>,
    /// For several files, the index into `files` of each of those lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_files: Vec<usize>,
}
