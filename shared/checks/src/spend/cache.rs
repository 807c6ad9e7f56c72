//! Cache reads that fell sharply, so that the same work costs more.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::Tool;
use lean_analysis::spend::{self, Account, Amount, Period, Total};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::WEEKS_READ;
use lean_text::{percent, t};
use std::collections::BTreeMap;

const RULE: &str = "spend/cache";
pub const CHECK: Check = Check::new("spend", &[RULE], judge).needs(spend::NEEDS);

/// Fewer earlier requests of a payer tell nothing of its usual share.
const LEAST_REQUESTS: u64 = 20;
/// What is lost must be this share of all that the model was sent.
const LARGE_SHARE: f64 = 0.2;

/// One model's last week. Each payer is held to its own earlier share, since a new job that never
/// hits the cache is no fall.
#[derive(Default)]
struct Week {
    sent: u64,
    cached: u64,
    expected_cached: u64,
    amount: Amount,
    /// At the earlier mean price of a token.
    expected_amount: Amount,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let account = Account::of(snapshot)?;
    for (model, week) in weeks_by_model(&account) {
        let lost = week.expected_cached.saturating_sub(week.cached);
        if lost * 2 < week.expected_cached || (lost as f64) < week.sent as f64 * LARGE_SHARE {
            continue;
        }
        let mut extra = week.amount.part(lost);
        if week.amount.is_priced() && week.expected_amount.is_priced() {
            extra.money = week.amount.beyond(week.expected_amount).money;
        }
        if !extra.is_above_floor(snapshot) {
            continue;
        }
        let message = t!(
            "cache-fell",
            model,
            before = percent(week.expected_cached, week.sent),
            now = percent(week.cached, week.sent)
        );
        let command = input.command(Tool::PromptSize, &["--cache-check"]);
        verdict.add(
            Finding::new(RULE, Severity::Warning, model, message)
                .detail(t!(
                    "cache-fell-week",
                    amount = week.amount.spelled(snapshot)
                ))
                .monthly(extra.for_a_month().as_monthly_cost(snapshot))
                .advice(t!("cache-fell-advice", command))
                .cause(Cause::Model(model.to_owned())),
        );
    }
    Ok(())
}

fn weeks_by_model<'a>(account: &Account<'a>) -> BTreeMap<&'a str, Week> {
    let earlier = (1..WEEKS_READ).flat_map(|weeks| account.during(Period::WeeksAgo(weeks)));
    let earlier = Total::by(earlier, |entry| entry.payer);
    let last = Total::by(account.last_week(), |entry| {
        (entry.payer, &*entry.charge.bill.model)
    });
    let mut weeks = BTreeMap::<&str, Week>::new();
    for ((payer, model), now) in last {
        let Some(before) = earlier.get(&payer) else {
            continue;
        };
        if before.counts.requests < LEAST_REQUESTS {
            continue;
        }
        let usual_share = before.counts.cache_read as f64 / before.counts.sent().max(1) as f64;
        let week = weeks.entry(model).or_default();
        week.sent += now.counts.sent();
        week.cached += now.counts.cache_read;
        week.expected_cached += (now.counts.sent() as f64 * usual_share).round() as u64;
        week.amount += now.amount;
        week.expected_amount += before.amount.part(now.amount.tokens);
    }
    weeks
}
