//! The last seven days, far above the weeks before.

use super::{conversation_label, job};
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::spend::{self, Account, Amount, Entry, Payer, Period, Scale, Total, jobs};
use lean_analysis::toolsets::fit;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Job, Need, Snapshot, WEEKS_READ};
use lean_text::{exact, money, rounded, t};
use std::collections::BTreeSet;

const RULE: &str = "spend/growth";
pub const CHECK: Check = Check::new("spend", &[RULE], judge)
    .needs(spend::NEEDS)
    .more_needs(more_needs);

/// A home's first week says little about what is usual.
const LEAST_EARLIER_WEEKS: i32 = 2;
/// Jobs are regular, so one that has grown speaks when it adds this share to all else.
const NOTABLE_SHARE: f64 = 0.25;
const MOST: f64 = 0.5;

/// The last week beside a usual one.
#[derive(Clone, Copy)]
struct Comparison {
    week: Total,
    usual: Total,
}

impl Comparison {
    fn rise(&self) -> Amount {
        self.week.amount.beyond(self.usual.amount)
    }
}

struct Weeks<'a> {
    account: Account<'a>,
    /// The whole weeks of history before the last.
    earlier: i32,
    scale: Scale,
}

impl<'a> Weeks<'a> {
    /// `None` with too little history.
    fn of(snapshot: &'a Snapshot) -> Result<Option<Self>> {
        let account = Account::of(snapshot)?;
        let earlier = account.age().num_weeks().min(WEEKS_READ.into()) as i32 - 1;
        if earlier < LEAST_EARLIER_WEEKS {
            return Ok(None);
        }
        let mut amounts = Vec::new();
        for weeks in 0..=earlier {
            amounts.push(Total::of(account.during(Period::WeeksAgo(weeks))).amount);
        }
        let mut weeks = Self {
            scale: Scale::Money,
            account,
            earlier,
        };
        if !amounts.iter().all(Amount::is_priced) && !weeks.has_known_money_leapt() {
            weeks.scale = Scale::Tokens;
        }
        Ok(Some(weeks))
    }

    /// The highest earlier week is taken for the usual one, since any other may be a holiday.
    fn compare(&self, counts: impl Fn(&Entry<'a>) -> bool) -> Comparison {
        let total = |weeks| {
            let entries = self.account.during(Period::WeeksAgo(weeks));
            Total::of(entries.filter(|entry| counts(entry)))
        };
        let mut usual = total(1);
        for weeks in 2..=self.earlier {
            let week = total(weeks);
            if self.size(&week) > self.size(&usual) {
                usual = week;
            }
        }
        Comparison {
            week: total(0),
            usual,
        }
    }

    /// Where some tokens have no price, what is known in money may still have leapt. A price that
    /// has only become known is no such leap.
    fn has_known_money_leapt(&self) -> bool {
        let whole = self.compare(|_| true);
        let Some((model, _)) = self.steepest(|entry| Some(&*entry.charge.bill.model)) else {
            return false;
        };
        let mut earlier =
            (1..=self.earlier).flat_map(|weeks| self.account.during(Period::WeeksAgo(weeks)));
        let was_unpriced =
            earlier.any(|entry| &*entry.charge.bill.model == model && entry.price_source.is_none());
        !was_unpriced && whole.rise().money > 0.0 && self.is_far_above(&whole)
    }

    /// A job that runs once a month has no usual week.
    fn is_one_rare_run(&self, payer: Payer, own: &Comparison) -> bool {
        let entries = self
            .account
            .last_week()
            .filter(|entry| entry.payer == payer);
        let runs = BTreeSet::from_iter(entries.map(|entry| &entry.conversation.id));
        matches!(payer, Payer::Job(_)) && runs.len() == 1 && own.usual.amount.tokens == 0
    }

    fn size(&self, total: &Total) -> f64 {
        self.scale.of(&total.amount)
    }

    fn is_far_above(&self, comparison: &Comparison) -> bool {
        let snapshot = self.account.snapshot;
        let factor = 1.0 + snapshot.policy.spend.growth.0 / 100.0;
        self.size(&comparison.week) >= self.size(&comparison.usual) * factor
            && comparison.rise().is_above_floor(snapshot)
    }

    /// Of all keys that occur in the last week, the one that rose most.
    fn steepest<Key: Ord + Copy>(
        &self,
        key: impl Fn(&Entry<'a>) -> Option<Key>,
    ) -> Option<(Key, Comparison)> {
        let mut all = Vec::new();
        for found in BTreeSet::from_iter(self.account.last_week().filter_map(&key)) {
            all.push((found, self.compare(|entry| key(entry) == Some(found))));
        }
        let rise = |comparison: &Comparison| self.scale.of(&comparison.rise());
        all.into_iter()
            .max_by(|(_, one), (_, other)| rise(one).total_cmp(&rise(other)))
    }
}

/// The week has grown, and this payer did most for that.
struct Growth<'a> {
    whole: Comparison,
    payer: Payer<'a>,
    own: Comparison,
}

fn find<'a>(weeks: &Weeks<'a>) -> Option<Growth<'a>> {
    let whole = weeks.compare(|_| true);
    // Somebody who is back after a month, or whose history was pruned, has no usual week.
    if whole.usual.amount.tokens > 0 && weeks.is_far_above(&whole) {
        let (payer, own) = weeks.steepest(|entry| Some(entry.payer))?;
        if !weeks.is_one_rare_run(payer, &own) {
            return Some(Growth { whole, payer, own });
        }
    }
    let (payer, own) =
        weeks.steepest(|entry| matches!(entry.payer, Payer::Job(_)).then_some(entry.payer))?;
    let rise = weeks.scale.of(&own.rise());
    let all_else = weeks.size(&whole.usual).min(weeks.size(&whole.week) - rise);
    let adds_much = rise >= all_else * NOTABLE_SHARE;
    let has_grown = adds_much && weeks.is_far_above(&own) && !weeks.is_one_rare_run(payer, &own);
    has_grown.then_some(Growth { whole, payer, own })
}

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    match Weeks::of(input.snapshot)?.as_ref().and_then(find) {
        Some(growth) if growth.payer.job(input.snapshot).is_some() => {
            Ok([fit::NEEDS, &jobs::more_needs(input)?].concat())
        }
        _ => Ok(Vec::new()),
    }
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(weeks) = Weeks::of(snapshot)? else {
        return Ok(());
    };
    let Some(growth) = find(&weeks) else {
        return Ok(());
    };
    let Growth { whole, payer, own } = &growth;
    // A job can grow while the whole does not.
    let rise = match payer {
        Payer::Job(_) => own.rise(),
        Payer::Platform(_) | Payer::Task(_) => whole.rise(),
    };
    let message = t!(
        "spend-growth",
        week = whole.week.amount.spelled(snapshot),
        usual = whole.usual.amount.spelled(snapshot)
    );
    let mut finding = Finding::new(RULE, Severity::Warning, payer.name(snapshot), message)
        .weight(whole.week.amount.tokens)
        .monthly(rise.for_a_month().as_monthly_cost(snapshot))
        .detail(t!(
            "spend-growth-payer",
            payer = payer.label(snapshot),
            amount = own.week.amount.spelled(snapshot),
            requests = exact(own.week.counts.requests),
            usual = rounded(own.usual.amount.tokens),
            usual_requests = exact(own.usual.counts.requests)
        ));
    if weeks.scale == Scale::Money
        && !(whole.week.amount.is_priced() && whole.usual.amount.is_priced())
    {
        let known = |total: &Total| money(total.amount.money, spend::currency(snapshot));
        finding = finding.detail(t!(
            "spend-growth-known",
            week = known(&whole.week),
            usual = known(&whole.usual)
        ));
    }
    if let Some(line) = conversation_line(&weeks, &growth) {
        finding = finding.detail(line);
    }
    finding = with_model(&weeks, &growth, finding);
    if let Payer::Job(_) = payer {
        snapshot.jobs.get()?;
        finding = match payer.job(snapshot) {
            Some(job) if job.is_active => with_remedies(input, &weeks.account, job, finding)?,
            // The owner has dealt with it.
            _ => Finding {
                severity: Severity::Note,
                ..finding
            },
        };
    }
    verdict.add(finding);
    Ok(())
}

/// If one conversation makes most of a platform's rise.
fn conversation_line(weeks: &Weeks, growth: &Growth) -> Option<String> {
    let Payer::Platform(_) = growth.payer else {
        return None;
    };
    let own = weeks
        .account
        .last_week()
        .filter(|entry| entry.payer == growth.payer);
    let (id, total) = Total::by(own, |entry| &entry.conversation.id)
        .into_iter()
        .max_by(|(_, one), (_, other)| weeks.size(one).total_cmp(&weeks.size(other)))?;
    let rise = weeks.compare(|entry| entry.conversation.id == *id).rise();
    if weeks.scale.share(&rise, &growth.own.rise()) < MOST {
        return None;
    }
    let mut entries = weeks.account.last_week();
    let conversation = entries
        .find(|entry| entry.conversation.id == *id)?
        .conversation;
    Some(t!(
        "spend-growth-conversation",
        conversation = conversation_label(conversation),
        id,
        amount = total.amount.spelled(weeks.account.snapshot)
    ))
}

/// Names a model that had a small share before, and now makes most of the rise.
fn with_model(weeks: &Weeks, growth: &Growth, mut finding: Finding) -> Finding {
    let Some((model, own)) = weeks.steepest(|entry| Some(&*entry.charge.bill.model)) else {
        return finding;
    };
    let scale = weeks.scale;
    let was_minor = growth.whole.usual.amount.tokens > 0
        && scale.share(&own.usual.amount, &growth.whole.usual.amount) < MOST;
    if !was_minor || scale.share(&own.rise(), &growth.whole.rise()) < MOST {
        return finding;
    }
    let snapshot = weeks.account.snapshot;
    let amount = own.week.amount.spelled(snapshot);
    let usual = own.usual.amount.spelled(snapshot);
    finding = finding.detail(t!("spend-growth-model", model, amount, usual));
    // With about as many tokens as before, it is the model's price alone.
    if Scale::Tokens.share(&growth.whole.rise(), &growth.whole.usual.amount) < NOTABLE_SHARE {
        finding.subject = model.to_owned();
    }
    finding.symptom_of(Cause::Model(model.to_owned()))
}

fn with_remedies(input: Input, account: &Account, job: &Job, finding: Finding) -> Result<Finding> {
    let mut finding = finding;
    let wasteful = jobs::wasteful(input, account)?;
    // Otherwise its own finding has the fix.
    if wasteful.iter().all(|waste| waste.heavy.job.id != job.id)
        && let Some(fit) = fit::worthwhile(input, job)?
    {
        finding = job::with_fix(input, finding, job, &fit)?;
    }
    let command = input.hermes_command(&["cron", "pause", &job.id]);
    Ok(finding.advice(t!("spend-growth-job-advice", command)))
}
