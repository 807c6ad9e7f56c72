//! What a finding costs in a month.

use lean_text::{money, rounded, t};
use schemars::JsonSchema;
use serde::Serialize;

/// An estimate, at the present use.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MonthlyCost {
    pub tokens: u64,
    /// Null where the price is not known.
    pub money: Option<f64>,
    pub currency: String,
}

impl MonthlyCost {
    /// `None` if there are none.
    pub(crate) fn sum<'a>(mut costs: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut sum = costs.next()?.clone();
        for cost in costs {
            sum.add(cost);
        }
        Some(sum)
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.tokens += other.tokens;
        self.money = match (self.money, other.money) {
            (Some(one), Some(another)) if self.currency == other.currency => Some(one + another),
            _ => None,
        };
    }

    pub(crate) fn line(&self) -> String {
        t!("monthly-cost", amount = self.spelled())
    }

    /// `37M tokens`, or `37M tokens (4.10 USD)`.
    pub fn spelled(&self) -> String {
        let tokens = rounded(self.tokens);
        match self.money {
            // Only the price has risen.
            Some(sum) if self.tokens == 0 => money(sum, &self.currency),
            Some(sum) => t!(
                "tokens-and-money",
                tokens,
                money = money(sum, &self.currency)
            ),
            None => t!("tokens-alone", tokens),
        }
    }
}
