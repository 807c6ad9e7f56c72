//! The calendar month's pace, against the policy's budget.

use crate::check::{Check, Verdict};
use anyhow::Result;
use chrono::Datelike;
use lean_analysis::Input;
use lean_analysis::spend::{
    self, Account, Amount, Pace, Period, Scale, Total, WEEK_DAYS, currency,
};
use lean_report::{Finding, Severity};
use lean_snapshot::{Need, local_day};
use lean_text::{money, rounded, t};

const RULE: &str = "spend/budget";
pub const CHECK: Check = Check::new("spend", &[RULE], judge).more_needs(more_needs);

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    Ok(if has_budget(*input) {
        spend::NEEDS.to_vec()
    } else {
        Vec::new()
    })
}

fn has_budget(input: Input) -> bool {
    let budget = &input.snapshot.policy.spend.budget;
    budget.tokens.is_some() || budget.money.is_some()
}

/// What has been spent in this month, and what it comes to if the last week's pace holds.
struct Forecast {
    so_far: Amount,
    month: Amount,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    if !has_budget(input) {
        return Ok(());
    }
    let snapshot = input.snapshot;
    let budget = &snapshot.policy.spend.budget;
    let account = Account::of(snapshot)?;
    let pace = Pace::of(&account)?;
    let forecast = forecast(&account, &pace);
    let month = forecast.month;
    if let Some(most) = budget.tokens
        && month.tokens > most.0
    {
        let most = t!("tokens-alone", tokens = rounded(most.0));
        verdict.add(finding(input, &pace, &forecast, Scale::Tokens, most));
    }
    if let Some(most) = budget.money {
        if month.money > most {
            let most = money(most, currency(snapshot));
            verdict.add(finding(input, &pace, &forecast, Scale::Money, most));
        } else if !month.is_priced() {
            let tokens = rounded(month.unpriced_tokens);
            verdict.gap("spend", t!("budget-unpriced", tokens));
        }
    }
    Ok(())
}

fn forecast(account: &Account, pace: &Pace) -> Forecast {
    let today = local_day(account.snapshot.now);
    let all = account.during(Period::All);
    let this_month =
        all.filter(|entry| local_day(entry.charge.time).with_day(1) == today.with_day(1));
    let so_far = Total::of(this_month).amount;
    // Half of today is taken to be still ahead.
    let days_left = f64::from(u32::from(today.num_days_in_month()) - today.day()) + 0.5;
    let mut month = so_far;
    month += pace.whole.times(days_left / WEEK_DAYS as f64);
    Forecast { so_far, month }
}

fn finding(
    input: Input,
    pace: &Pace,
    forecast: &Forecast,
    scale: Scale,
    budget: String,
) -> Finding {
    let snapshot = input.snapshot;
    let spelled = |amount: &Amount| match scale {
        Scale::Tokens => amount.spelled(snapshot),
        Scale::Money => money(amount.money, currency(snapshot)),
    };
    let subject = match scale {
        Scale::Tokens => "tokens",
        Scale::Money => "money",
    };
    let message = t!("over-budget", month = spelled(&forecast.month), budget);
    let mut finding = Finding::new(RULE, Severity::Warning, subject, message)
        .detail(t!("budget-so-far", amount = spelled(&forecast.so_far)))
        .weight(forecast.month.tokens);
    let payers = pace.by_payer.iter();
    if let Some((payer, amount)) =
        payers.max_by(|(_, one), (_, other)| scale.of(one).total_cmp(&scale.of(other)))
    {
        let share = scale.spelled_share(amount, &pace.whole);
        finding = finding.detail(t!("budget-largest", payer = payer.label(snapshot), share));
    }
    finding
}
