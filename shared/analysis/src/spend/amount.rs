//! Tokens, with the money of those whose price is known.

use super::account::{MONTH_DAYS, WEEK_DAYS};
use super::pricing::currency;
use lean_report::MonthlyCost;
use lean_snapshot::Snapshot;
use lean_text::t;
use std::ops::AddAssign;

/// A few unpriced tokens, such as those of titles, do not keep sums from being compared in money.
const NEGLIGIBLE_SHARE: f64 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Amount {
    pub tokens: u64,
    /// Of the tokens, those that are not in `money`.
    pub unpriced_tokens: u64,
    pub money: f64,
}

/// What amounts are compared in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Money,
    Tokens,
}

impl Amount {
    pub fn times(self, factor: f64) -> Self {
        let scaled = |tokens: u64| (tokens as f64 * factor).round() as u64;
        Self {
            tokens: scaled(self.tokens),
            unpriced_tokens: scaled(self.unpriced_tokens),
            money: self.money * factor,
        }
    }

    /// That many tokens at the same mean price.
    pub fn part(self, tokens: u64) -> Self {
        self.times(tokens as f64 / self.tokens.max(1) as f64)
    }

    /// How far it lies above another.
    pub fn beyond(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_sub(other.tokens),
            unpriced_tokens: self.unpriced_tokens.saturating_sub(other.unpriced_tokens),
            money: (self.money - other.money).max(0.0),
        }
    }

    /// A month of such weeks.
    pub fn for_a_month(self) -> Self {
        self.times(MONTH_DAYS as f64 / WEEK_DAYS as f64)
    }

    /// One such month's week.
    pub fn for_a_week(self) -> Self {
        self.times(WEEK_DAYS as f64 / MONTH_DAYS as f64)
    }

    pub fn is_priced(&self) -> bool {
        self.unpriced_tokens as f64 <= self.tokens as f64 * NEGLIGIBLE_SHARE
    }

    /// `None` if no token has a price.
    pub fn known_money(&self) -> Option<f64> {
        (self.unpriced_tokens < self.tokens || self.money > 0.0).then_some(self.money)
    }

    /// For a week's amount.
    pub fn is_above_floor(&self, snapshot: &Snapshot) -> bool {
        let floor = &snapshot.policy.spend.floor;
        self.money > 0.0 && self.money >= floor.money
            || self.unpriced_tokens > 0 && self.unpriced_tokens >= floor.tokens.0
    }

    pub fn spelled(&self, snapshot: &Snapshot) -> String {
        self.as_monthly_cost(snapshot).spelled()
    }

    /// For a month's amount.
    pub fn as_monthly_cost(&self, snapshot: &Snapshot) -> MonthlyCost {
        MonthlyCost {
            tokens: self.tokens,
            money: if self.is_priced() {
                self.known_money()
            } else {
                None
            },
            currency: currency(snapshot).to_owned(),
        }
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.tokens += other.tokens;
        self.unpriced_tokens += other.unpriced_tokens;
        self.money += other.money;
    }
}

impl Scale {
    /// Money, if it is known for all of them.
    pub fn for_all<'a>(amounts: impl IntoIterator<Item = &'a Amount>) -> Self {
        if amounts.into_iter().all(Amount::is_priced) {
            Self::Money
        } else {
            Self::Tokens
        }
    }

    pub fn of(self, amount: &Amount) -> f64 {
        match self {
            Self::Money => amount.money,
            Self::Tokens => amount.tokens as f64,
        }
    }

    /// 0 of nothing.
    pub fn share(self, part: &Amount, whole: &Amount) -> f64 {
        if self.of(whole) > 0.0 {
            self.of(part) / self.of(whole)
        } else {
            0.0
        }
    }

    /// `61% of your tokens`.
    pub fn spelled_share(self, part: &Amount, whole: &Amount) -> String {
        let share = format!("{:.0}%", 100.0 * self.share(part, whole));
        match self {
            Self::Money => t!("share-of-bill", share),
            Self::Tokens => t!("share-of-tokens", share),
        }
    }
}
