//! What a check can say.

use crate::cost::MonthlyCost;
use crate::remedy::{Action, Offer, Remedy};
use lean_text::t;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Ordered from worst to mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    /// What is uncertain, or not the user's to fix, drops to a note.
    pub fn warning_if(certain: bool) -> Self {
        if certain { Self::Warning } else { Self::Note }
    }
}

/// Its identity is its rule and subject.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub subject: String,
    pub message: String,
    pub details: Vec<String>,
    /// Further details, which a message has no room for.
    pub background: Vec<String>,
    /// What it is about within its subject, such as the jobs that were lost. With others among them
    /// it is another finding.
    pub members: BTreeSet<String>,
    pub remedies: Vec<Remedy>,
    pub location: Option<Location>,
    /// How bad it is, in the rule's own unit, so that a later run can tell "clearly worse".
    pub weight: Option<u64>,
    /// What it adds to each request, from which its monthly cost is worked out.
    pub bytes_by_platform: BTreeMap<String, u64>,
    pub monthly: Option<MonthlyCost>,
    pub profile: Option<String>,
    /// Findings that share a cause are reported as one.
    pub cause: Option<Cause>,
    /// Leaves the lead to a finding that names the cause itself.
    pub is_symptom: bool,
    pub related: Vec<Finding>,
    pub batch: Option<Batch>,
    /// An earlier message has told of it, so a scheduled one only recalls it.
    pub is_told: bool,
    /// It is about the checkup's own set-up, so it closes a report and has no number.
    pub is_hint: bool,
}

/// What several findings can come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// config.yaml as a whole.
    Config,
    /// A key of the config, by its path.
    Key(String),
    /// A platform's list of toolsets.
    List(String),
    /// A name in those lists that means nothing.
    UnknownName(String),
    /// What a toolset or an MCP server adds to each request.
    Weight(String),
    /// An MCP server that fails.
    Server(String),
    Skill(String),
    /// A model that costs more than it should.
    Model(String),
    Gateway,
    /// A chat platform that does not work.
    Platform(String),
    /// A damaged state.db.
    Database,
    /// A volume with no room.
    Disk,
}

/// Findings of one rule that a message shows as one item, when there are several.
#[derive(Clone, Debug)]
pub struct Batch {
    pub headline: String,
    /// What they have in common. Findings in which it differs are items of their own.
    pub cause: Option<String>,
    /// This finding in a few words.
    pub entry: String,
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

/// Something that could not be examined. It is printed like a finding, and never counts as clean.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Gap {
    pub check: String,
    pub cause: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// Further checks that the same cause stopped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
}

impl Finding {
    pub fn new(
        rule: &'static str,
        severity: Severity,
        subject: impl Into<String>,
        message: String,
    ) -> Self {
        Self {
            rule,
            severity,
            subject: subject.into(),
            message,
            details: Vec::new(),
            background: Vec::new(),
            members: BTreeSet::new(),
            remedies: Vec::new(),
            location: None,
            weight: None,
            bytes_by_platform: BTreeMap::new(),
            monthly: None,
            profile: None,
            cause: None,
            is_symptom: false,
            related: Vec::new(),
            batch: None,
            is_told: false,
            is_hint: false,
        }
    }

    pub fn detail(self, line: String) -> Self {
        self.details([line])
    }

    pub fn details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(lines);
        self
    }

    pub fn background(mut self, line: String) -> Self {
        self.background.push(line);
        self
    }

    pub fn members<'a>(mut self, names: impl IntoIterator<Item = &'a String>) -> Self {
        self.members.extend(names.into_iter().cloned());
        self
    }

    pub fn hint(self) -> Self {
        Self {
            is_hint: true,
            ..self
        }
    }

    pub fn remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }

    pub fn fix(self, offer: Offer) -> Self {
        self.remedies([Remedy::Fix(offer)])
    }

    pub fn keep(self, offer: Offer) -> Self {
        self.remedies([Remedy::Keep(offer)])
    }

    pub fn advice(self, text: String) -> Self {
        self.remedies([Remedy::Advice(text)])
    }

    pub fn at(self, file: &std::path::Path, line: usize) -> Self {
        Self {
            location: Some(Location {
                file: lean_text::path(file),
                line: line.max(1),
            }),
            ..self
        }
    }

    pub fn weight(self, weight: u64) -> Self {
        Self {
            weight: Some(weight),
            ..self
        }
    }

    pub fn bytes_by_platform(self, bytes_by_platform: BTreeMap<String, u64>) -> Self {
        Self {
            bytes_by_platform,
            ..self
        }
    }

    pub fn monthly(self, cost: MonthlyCost) -> Self {
        Self {
            monthly: Some(cost),
            ..self
        }
    }

    pub fn cause(self, cause: Cause) -> Self {
        Self {
            cause: Some(cause),
            ..self
        }
    }

    pub fn symptom_of(self, cause: Cause) -> Self {
        Self {
            is_symptom: true,
            ..self.cause(cause)
        }
    }

    pub fn batch(self, batch: Batch) -> Self {
        Self {
            batch: Some(batch),
            ..self
        }
    }

    /// A batch whose remedies are this finding's so far.
    pub fn batched(self, headline: String, entry: String) -> Self {
        let remedies = self.remedies.clone();
        self.batch(Batch {
            headline,
            cause: None,
            entry,
            remedies,
        })
    }

    /// Stored in told.json.
    pub fn identity(&self) -> String {
        let profile = self.profile.as_deref().unwrap_or("-");
        format!("{profile} {} {}", self.rule, self.subject)
    }

    pub fn keep_action(&self) -> Option<&Action> {
        self.remedies
            .iter()
            .find_map(Remedy::as_keep)?
            .action
            .as_ref()
    }

    /// The message, behind the profile's name where a report covers several.
    pub fn headline(&self) -> String {
        in_profile(&self.profile, &self.message)
    }

    pub(crate) fn details_and_cost(&self) -> Vec<String> {
        all_details(&self.details, &self.background, self.monthly.as_ref())
    }

    /// The lines below the headline.
    pub fn body(&self) -> impl Iterator<Item = String> {
        self.details_and_cost()
            .into_iter()
            .chain(self.remedies.iter().map(Remedy::line))
    }
}

impl Gap {
    pub fn new(check: &str, cause: impl Into<String>) -> Self {
        Self {
            check: check.to_owned(),
            cause: cause.into(),
            profile: None,
            also: Vec::new(),
        }
    }

    /// Something that the user asked for, rather than a check.
    pub(crate) fn is_of_an_action(&self) -> bool {
        [
            "repair",
            "baseline",
            "install",
            "uninstall",
            "accept",
            "delivery",
        ]
        .contains(&self.check.as_str())
    }

    pub fn headline(&self) -> String {
        let check = lean_text::list([&self.check].into_iter().chain(&self.also));
        let message = if self.is_of_an_action() {
            t!("could-not-finish", check)
        } else {
            t!("could-not-check", check)
        };
        in_profile(&self.profile, &message)
    }
}

/// Of two weights of one finding: half as bad again.
pub fn is_clearly_worse(then: Option<u64>, now: Option<u64>) -> bool {
    then.zip(now)
        .is_some_and(|(then, now)| now > then && now * 2 >= then * 3)
}

pub(crate) fn all_details(
    details: &[String],
    background: &[String],
    cost: Option<&MonthlyCost>,
) -> Vec<String> {
    let mut lines = [details, background].concat();
    lines.extend(cost.map(MonthlyCost::line));
    lines
}

pub(crate) fn in_profile(profile: &Option<String>, message: &str) -> String {
    match profile {
        Some(profile) => format!("[{profile}] {message}"),
        None => message.to_owned(),
    }
}
