//! What the text of a job's error means, and what cures it.

use lean_text::t;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    ModelChanged,
    ScriptMissing,
    ScriptTooSlow,
    PackageMissing,
    ScriptCrashes,
    /// The script ends with a status and a message, as a watchdog does on purpose.
    ScriptReports,
    Stalled,
    Blocked,
    LoginRefused,
    NoCredit,
    RateLimited,
    Unreachable,
    StaleWeixin,
    NoSuchChat,
    NoChannel,
}

/// In lower case, the first that fits. What a script printed may have any of the later words.
const OF_A_RUN: &[(Trouble, &[&str])] = &[
    (Trouble::ModelChanged, &["inference config drifted"]),
    (
        Trouble::ScriptMissing,
        &["script not found", "blocked: script path"],
    ),
    (Trouble::ScriptTooSlow, &["script timed out"]),
    (
        Trouble::PackageMissing,
        &["no module named", "command not found", "'croniter'"],
    ),
    (
        Trouble::ScriptCrashes,
        &["\nstderr:", "script execution failed"],
    ),
    (Trouble::ScriptReports, &["\nstdout:"]),
    (Trouble::ScriptCrashes, &["script exited with code"]),
    (Trouble::Stalled, &["idle for"]),
    (Trouble::Blocked, &["threat pattern", "invisible unicode"]),
    (
        Trouble::NoCredit,
        &["code: 402", "http 402", "insufficient", "credits", "quota"],
    ),
    (
        Trouble::LoginRefused,
        &[
            "code: 401",
            "http 401",
            "api key",
            "authenticat",
            "credential",
            "unauthorized",
        ],
    ),
    (
        Trouble::RateLimited,
        &["code: 429", "http 429", "rate limit", "overloaded"],
    ),
    (
        Trouble::Unreachable,
        &[
            "connection error",
            "connecterror",
            "timed out",
            "name resolution",
        ],
    ),
];

const OF_A_DELIVERY: &[(Trouble, &[&str])] = &[
    // Weixin's word for a chat in which the user has not written for a while.
    (
        Trouble::StaleWeixin,
        &[
            "ilink sendmessage rate limited",
            "ilink sendmessage error: ret=-2",
        ],
    ),
    (
        Trouble::NoSuchChat,
        &[
            "not found",
            "not_found",
            "forbidden",
            "unknown channel",
            "not_in_channel",
        ],
    ),
    (
        Trouble::NoChannel,
        &["not configured", "no delivery target", "unknown platform"],
    ),
];

impl Trouble {
    pub fn of_run(error: &str) -> Option<Self> {
        first_that_fits(OF_A_RUN, error)
    }

    pub fn of_delivery(error: &str) -> Option<Self> {
        first_that_fits(OF_A_DELIVERY, error)
    }

    /// The next run will meet it too.
    pub fn is_lasting(self) -> bool {
        matches!(
            self,
            Self::ModelChanged
                | Self::ScriptMissing
                | Self::PackageMissing
                | Self::ScriptReports
                | Self::Blocked
                | Self::LoginRefused
                | Self::NoCredit
        )
    }

    pub fn cure(self) -> String {
        match self {
            Self::ModelChanged => t!("cure-model-changed"),
            Self::ScriptMissing => t!("cure-script-missing"),
            Self::ScriptTooSlow => t!("cure-script-too-slow"),
            Self::PackageMissing => t!("cure-package-missing"),
            Self::ScriptCrashes => t!("cure-script-crashes"),
            Self::ScriptReports => t!("cure-script-reports"),
            Self::Stalled => t!("cure-stalled"),
            Self::Blocked => t!("cure-blocked"),
            Self::LoginRefused => t!("cure-login-refused"),
            Self::NoCredit => t!("cure-no-credit"),
            Self::RateLimited => t!("cure-rate-limited"),
            Self::Unreachable => t!("cure-unreachable"),
            Self::StaleWeixin => t!("cure-stale-weixin"),
            Self::NoSuchChat => t!("cure-no-such-chat"),
            Self::NoChannel => t!("cure-no-channel"),
        }
    }

    /// What all jobs with this trouble have in common. `None` where each has a cause of its own.
    pub fn shared_cause(self) -> Option<String> {
        match self {
            Self::ModelChanged => Some(t!("trouble-model-changed")),
            Self::ScriptMissing => Some(t!("trouble-script-missing")),
            Self::ScriptTooSlow => Some(t!("trouble-script-too-slow")),
            Self::Stalled => Some(t!("trouble-stalled")),
            Self::LoginRefused => Some(t!("trouble-login-refused")),
            Self::NoCredit => Some(t!("trouble-no-credit")),
            Self::RateLimited => Some(t!("trouble-rate-limited")),
            Self::Unreachable => Some(t!("trouble-unreachable")),
            Self::StaleWeixin => Some(t!("trouble-stale-weixin")),
            Self::PackageMissing
            | Self::ScriptCrashes
            | Self::ScriptReports
            | Self::Blocked
            | Self::NoSuchChat
            | Self::NoChannel => None,
        }
    }
}

fn first_that_fits(troubles: &[(Trouble, &[&str])], error: &str) -> Option<Trouble> {
    let error = error.to_lowercase();
    for (trouble, signs) in troubles {
        if signs.iter().any(|sign| error.contains(sign)) {
            return Some(*trouble);
        }
    }
    None
}
