//! What was spent, at a glance: this week, the month by cause, and each day.

use crate::spending::more_needs;
use crate::view::{Overview, View};
use anyhow::Result;
use chrono::TimeDelta;
use lean_analysis::Input;
use lean_analysis::spend::{Account, Amount, MONTH_DAYS, Period, Scale, Total};
use lean_report::{Breakdown, Portion, Trend, Week};
use lean_text::{rounded, t};

pub const VIEW: View = View::new("spend", draw).more_needs(more_needs);

/// With more, the problems would leave a phone's first screen.
const MOST_CAUSES: usize = 5;

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let snapshot = input.snapshot;
    if !snapshot.is_of_a_home() {
        return Ok(());
    }
    let account = Account::of(snapshot)?;
    let month = Total::of(account.last_month()).amount;
    if month.tokens == 0 {
        return Ok(());
    }
    let cost_of_week = |weeks_ago| {
        let total = Total::of(account.during(Period::WeeksAgo(weeks_ago)));
        total.amount.as_monthly_cost(snapshot)
    };
    overview.week = Some(Week {
        last_seven_days: cost_of_week(0),
        week_before: cost_of_week(1),
    });
    overview.breakdown = Some(by_cause(&account, &month));
    let days = by_day(&account);
    if days.points.len() > 1 {
        overview.trends.push(days);
    }
    Ok(())
}

fn by_cause(account: &Account, month: &Amount) -> Breakdown {
    let snapshot = account.snapshot;
    let scale = Scale::for_all([month]);
    let mut causes = Vec::new();
    for (payer, total) in Total::by(account.last_month(), |entry| entry.payer) {
        causes.push((payer.label(snapshot), total.amount));
    }
    causes.sort_by(|(_, one), (_, other)| scale.of(other).total_cmp(&scale.of(one)));
    if causes.len() > MOST_CAUSES + 1 {
        let mut rest = Amount::default();
        for (_, amount) in causes.drain(MOST_CAUSES..) {
            rest += amount;
        }
        causes.push((t!("portion-rest"), rest));
    }
    let mut parts = Vec::new();
    for (label, amount) in causes {
        parts.push(Portion {
            label,
            amount: amount.spelled(snapshot),
            share: scale.share(&amount, month),
        });
    }
    let mut notes = Vec::new();
    if !month.is_priced() {
        notes.push(t!("no-price", tokens = rounded(month.unpriced_tokens)));
    }
    Breakdown {
        title: t!("month-by-cause", amount = month.spelled(snapshot)),
        parts,
        notes,
    }
}

/// Days are counted back from now, so that the last is a whole one too.
fn by_day(account: &Account) -> Trend {
    let now = account.snapshot.now;
    let totals = Total::by(account.last_month(), |entry| {
        (now - entry.charge.time).num_days()
    });
    let mut points = Vec::new();
    for days_ago in (0..account.age().num_days().min(MONTH_DAYS)).rev() {
        let tokens = totals.get(&days_ago).map_or(0, |day| day.amount.tokens);
        points.push((now - TimeDelta::days(days_ago), tokens));
    }
    Trend {
        title: t!("trend-daily"),
        points,
        spell: rounded,
    }
}
