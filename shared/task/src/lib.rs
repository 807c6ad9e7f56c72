//! What a repair can be asked to do. Flags ask for a task, and so does a finding's remedy, so the
//! printed command and `fix N` lead to the same plan.

/// Each does what it names, and no more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// Mends the lists, brings each platform to the rule, and shields the webhook.
    SyncAll,
    /// The same for the whole checkup, which without a policy leaves a list that the user wrote as
    /// it is.
    SyncUnasked,
    SyncPlatforms(Vec<String>),
    MendLists,
    /// The one at this key of the config.
    MendList(String),
    Drop(Removals),
    DeferIdle,
    Restore(Restoring),
    /// Gives each of these jobs the toolsets that it needs, and no others.
    FitJobs(Vec<String>),
    /// Writes the policy's `toolsets` section from the lists as they stand.
    InitPolicy,
    /// Moves redundant copies to the backup, and applies the tiers.
    TidySkills,
    /// Moves the redundant copies of these skills to the backup.
    RetireCopies(Vec<String>),
    WakeSkills(Vec<String>),
    TrimLogs {
        /// With none, all that are too large.
        only: Option<String>,
        /// Only so many bytes of each are backed up.
        keep_tail: Option<u64>,
    },
    /// Dead features or MCP servers that the logs name.
    SwitchOff(Vec<String>),
    /// Records in the policy that these findings of a rule are as the user wants them.
    Accept(Exceptions),
    RemoveExceptions(Exceptions),
    /// Takes today's figures for this part of the baseline.
    UpdateBaseline(BaselinePart),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Removals {
    /// Toolsets and MCP servers, as the flags gave them.
    pub names: Vec<String>,
    /// Where those go from. With none, from all.
    pub platforms: Vec<String>,
    /// Also what is reported as idle.
    pub idle: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Restoring {
    /// Toolsets, MCP servers and tools, as the flags gave them.
    pub names: Vec<String>,
    /// With any, only to these.
    pub platforms: Vec<String>,
    pub jobs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exceptions {
    pub rule: String,
    pub subjects: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaselinePart {
    Prompt,
    Logs,
    Disk,
    Inventory,
}

impl BaselinePart {
    pub const ALL: [Self; 4] = [Self::Prompt, Self::Logs, Self::Disk, Self::Inventory];
}

impl Task {
    /// With no platforms, from all.
    pub fn drop(names: impl IntoIterator<Item = impl ToString>, platforms: &[String]) -> Self {
        Self::Drop(Removals {
            names: names.into_iter().map(|name| name.to_string()).collect(),
            platforms: platforms.to_vec(),
            idle: false,
        })
    }

    pub fn drop_idle() -> Self {
        Self::Drop(Removals {
            idle: true,
            ..Removals::default()
        })
    }

    /// What it does, whatever it does that to. Stored with a report's numbers.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::SyncAll | Self::SyncUnasked | Self::SyncPlatforms(_) | Self::Drop(_) => "remove",
            Self::MendLists | Self::MendList(_) => "mend",
            Self::DeferIdle => "defer",
            Self::Restore(_) | Self::WakeSkills(_) => "restore",
            Self::FitJobs(_) => "fit",
            Self::TidySkills | Self::RetireCopies(_) => "retire",
            Self::TrimLogs { .. } => "trim",
            Self::SwitchOff(_) => "switch-off",
            Self::InitPolicy | Self::Accept(_) | Self::UpdateBaseline(_) => "accept",
            Self::RemoveExceptions(_) => "remove-exception",
        }
    }
}
