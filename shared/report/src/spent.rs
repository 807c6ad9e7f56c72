//! What was spent, as the head of a message and of the page tells it.

use crate::cost::MonthlyCost;
use lean_text::t;

#[derive(Clone, Debug)]
pub struct Week {
    pub last_seven_days: MonthlyCost,
    pub week_before: MonthlyCost,
}

/// A sum by its causes.
#[derive(Clone, Debug)]
pub struct Breakdown {
    /// It names the sum.
    pub title: String,
    /// The costliest first.
    pub parts: Vec<Portion>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Portion {
    pub label: String,
    pub amount: String,
    /// From 0 to 1.
    pub share: f64,
}

impl Week {
    pub(crate) fn add(&mut self, other: &Self) {
        self.last_seven_days.add(&other.last_seven_days);
        self.week_before.add(&other.week_before);
    }

    pub fn line(&self) -> String {
        let amount = self.last_seven_days.spelled();
        if self.week_before.tokens == 0 {
            t!("this-week", amount)
        } else {
            t!(
                "this-week-and-last",
                amount,
                before = self.week_before.spelled()
            )
        }
    }
}

impl Portion {
    pub(crate) fn percent(&self) -> String {
        format!("{:.0}%", 100.0 * self.share)
    }
}

impl Breakdown {
    /// With no columns, since a chat's letters differ in width.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.title.clone()];
        for part in &self.parts {
            lines.push(t!(
                "portion",
                share = part.percent(),
                label = &part.label,
                amount = &part.amount
            ));
        }
        lines.extend_from_slice(&self.notes);
        lines
    }
}
