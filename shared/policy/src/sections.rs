//! The sections of the policy, their keys and their defaults.

use crate::notify::Notify;
use crate::units::{self, Count, Days, Percent, Size};
use chrono::NaiveDate;
use lean_home::spend::Rates;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A section of the policy: its keys, their defaults, and no others.
macro_rules! section {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $key:ident: $kind:ty $(= $default:expr)?,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name { $($(#[$doc])* pub $key: $kind,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: section!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $value:expr) => { $value };
}

section! {
    /// The policy of hermes-lean.
    Policy {
        /// The language of reports. Default: the locale's.
        #[schemars(with = "Option<String>", regex(pattern = "^(en|zh)$"))]
        lang: Option<lean_text::Language>,
        prompt: Prompt,
        toolsets: Option<Toolsets>,
        idle: Idle,
        spend: Spend,
        skills: Skills,
        logs: Logs,
        disk: Disk,
        notify: Notify,
        accept: Vec<Accept>,
    }
}

section! {
    Prompt {
        tolerance: Tolerance,
        /// The most that any platform may send. Stops creep across baseline refreshes.
        ceiling: Option<Size>,
        /// The same in tokens.
        token_ceiling: Option<Count>,
        /// The most that one tool may take.
        tool_ceiling: Option<Size>,
        /// Hosts that a captured command may reach. `*` leaves its proxy variables as they are.
        may_contact: Vec<String>,
        /// MCP servers that measuring must neither start nor contact.
        do_not_contact: Vec<String>,
        /// Seconds that the agent has to answer. Its MCP servers get a quarter of that.
        time_limit: u16 = 100,
        /// What tokens cost. Without it, what Hermes has recorded.
        price: Option<Price>,
    }
}

section! {
    /// How far each part may grow over the baseline.
    Tolerance {
        system_prompt: Percent = Percent(15.0),
        skills_index: Percent = Percent(20.0),
        tools: Percent = Percent(15.0),
    }
}

section! {
    /// A chat platform's list = the source's list - exclusions + that platform's extras.
    Toolsets {
        /// The platform whose list the others follow.
        source: String = "cli".to_owned(),
        /// Kept from every platform that follows the rule.
        exclude: Vec<String>,
        /// cron, api_server and webhook follow the rule only when named here.
        platforms: BTreeMap<String, PlatformRule>,
    }
}

section! {
    PlatformRule {
        extra: Vec<String>,
        exclude: Vec<String>,
    }
}

section! {
    /// The history needed before "idle" is more than a note.
    Idle {
        min_days: u16 = 35,
        /// Only a person's conversations count.
        min_sessions: u64 = 20,
    }
}

section! {
    Spend {
        /// How far a week may lie above a usual one.
        growth: Percent = Percent(100.0),
        floor: Floor,
        budget: Budget,
    }
}

section! {
    /// Less than this in a week is no news.
    Floor {
        /// Counts where there is no price.
        tokens: Count = Count(2_000_000),
        money: f64 = 1.0,
    }
}

section! {
    /// For a calendar month.
    Budget {
        tokens: Option<Count>,
        /// In the currency of `prompt.price`, or else in USD.
        money: Option<f64>,
    }
}

section! {
    Skills {
        /// Archives the skills that are not in use. `tiers: {}` takes the defaults.
        tiers: Option<Tiers>,
    }
}

section! {
    Tiers {
        /// Always listed.
        builtin: Vec<String>,
        max_builtin: usize = 8,
        max_frequent: usize = 10,
        /// This long without a use demotes a skill.
        idle: Days = Days(7.0),
        /// This many uses within `window` promote one.
        promote_uses: usize = 3,
        window: Days = Days(7.0),
    }
}

impl Tiers {
    pub fn rule(&self) -> lean_home::skills::tiers::Rule {
        lean_home::skills::tiers::Rule {
            builtin: self.builtin.iter().cloned().collect(),
            max_frequent: self.max_frequent,
            idle: self.idle.span(),
            promote_uses: self.promote_uses,
            window: self.window.span(),
        }
    }
}

section! {
    Logs {
        max_size: Size = Size(20 << 20),
        /// How far back the logs are read.
        window: Days = Days(7.0),
        /// An unknown warning or error speaks from this many records in the window.
        frequent: u64 = 20,
        /// Known messages, which come before the built-in ones.
        catalogue: Vec<lean_logs::Entry>,
    }
}

section! {
    /// A heavy part of the home speaks when it is past both limits.
    Disk {
        tolerance: Percent = Percent(100.0),
        min_growth: Size = Size(256 << 20),
    }
}

/// For a million tokens.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    /// For what the provider reads from its cache. Default: as `input`.
    pub cached: Option<f64>,
    /// For what it writes there. Default: as `input`.
    pub cache_write: Option<f64>,
    /// Default: as `input`.
    pub output: Option<f64>,
    /// The models that cost otherwise.
    #[serde(default)]
    pub models: BTreeMap<String, Rates>,
    /// Shown beside the sums, such as USD.
    #[serde(default)]
    pub currency: String,
}

impl Price {
    pub fn rates_of(&self, model: &str) -> Rates {
        let usual = Rates {
            input: self.input,
            cached: self.cached,
            cache_write: self.cache_write,
            output: self.output,
        };
        self.models.get(model).copied().unwrap_or(usual)
    }
}

/// A finding that the user lives with. It becomes a note.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accept {
    pub rule: String,
    pub subject: String,
    pub reason: String,
    /// The last day on which it holds.
    #[schemars(with = "Option<String>")]
    #[serde(default, deserialize_with = "units::day")]
    pub until: Option<NaiveDate>,
    #[serde(skip)]
    pub line: usize,
}

impl Accept {
    pub fn holds_at(&self, now: lean_home::Time) -> bool {
        self.until
            .is_none_or(|until| now.with_timezone(&chrono::Local).date_naive() <= until)
    }
}
