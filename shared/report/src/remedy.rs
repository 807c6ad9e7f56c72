//! What can be done about a finding.

use lean_task::Task;
use lean_text::t;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// It mends the problem.
    Fix(Offer),
    /// It accepts things as they are.
    Keep(Offer),
    /// What to do by hand.
    Advice(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub command: String,
    /// `None` if it cannot be had by a number, as where it needs root or grants a tool.
    pub action: Option<Action>,
}

/// What `fix N` or `keep N` does in place of the command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub task: Task,
    pub words: String,
}

impl Action {
    /// In one sentence, since all are done, and none in place of another.
    pub fn all_words(actions: &[&Self]) -> String {
        let mut each = Vec::from_iter(actions.iter().map(|action| action.words.clone()));
        each.dedup();
        each.into_iter()
            .reduce(|first, second| t!("and-also", first, second))
            .unwrap_or_default()
    }
}

impl Offer {
    pub fn to_type(command: String) -> Self {
        Self {
            command,
            action: None,
        }
    }
}

impl Remedy {
    pub fn line(&self) -> String {
        match self {
            Self::Fix(offer) => t!("remedy-fix", command = &offer.command),
            Self::Keep(offer) => t!("remedy-keep", command = &offer.command),
            Self::Advice(text) => text.clone(),
        }
    }

    pub fn as_fix(&self) -> Option<&Offer> {
        match self {
            Self::Fix(offer) => Some(offer),
            Self::Keep(_) | Self::Advice(_) => None,
        }
    }

    pub fn as_keep(&self) -> Option<&Offer> {
        match self {
            Self::Keep(offer) => Some(offer),
            Self::Fix(_) | Self::Advice(_) => None,
        }
    }
}
