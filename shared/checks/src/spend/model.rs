//! Side tasks that run on a model which the owner never chose.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::spend::{self, Account, Amount, Payer, Period, Total};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::Names;
use lean_text::{list, t};
use std::collections::BTreeMap;

const RULE: &str = "spend/model";
pub const CHECK: Check = Check::new("spend", &[RULE], judge).needs(spend::NEEDS);

/// What Hermes records when a provider does not tell.
const NAMELESS: [&str; 2] = ["", "unknown"];

#[derive(Default)]
struct Use<'a> {
    amount: Amount,
    tasks: Vec<&'a str>,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let account = Account::of(snapshot)?;
    let mut by_model = BTreeMap::<&str, Use>::new();
    let totals = Total::by(account.last_week(), |entry| {
        (entry.payer, &*entry.charge.bill.model)
    });
    for ((payer, model), total) in totals {
        if let Payer::Task(task) = payer {
            let used = by_model.entry(model).or_default();
            used.amount += total.amount;
            used.tasks.push(task);
        }
    }
    by_model
        .retain(|model, used| !NAMELESS.contains(model) && used.amount.is_above_floor(snapshot));
    if by_model.is_empty() {
        return Ok(());
    }

    let chosen = chosen_models(&account)?;
    for (model, Use { amount, tasks }) in by_model {
        if chosen.iter().any(|name| is_same_model(name, model)) {
            continue;
        }
        let keys = tasks.iter().map(|task| format!("auxiliary.{task}"));
        let message = t!("side-model", model, tasks = list(&tasks));
        verdict.add(
            Finding::new(RULE, Severity::Warning, model, message)
                .detail(t!("side-model-week", amount = amount.spelled(snapshot)))
                .monthly(amount.for_a_month().as_monthly_cost(snapshot))
                .weight(amount.tokens)
                .advice(t!("side-model-advice", keys = list(keys)))
                .cause(Cause::Model(model.to_owned())),
        );
    }
    Ok(())
}

/// Any value of the config may name one. Side tasks also follow the model that a chat or a job
/// was given.
fn chosen_models(account: &Account) -> Result<Names> {
    let snapshot = account.snapshot;
    let variables = snapshot.variables.get()?;
    let mut chosen = Names::new();
    for value in snapshot.settings.get()?.all_values() {
        let variable = value
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'));
        chosen.insert(
            variable
                .and_then(|name| variables.get(name))
                .unwrap_or(value),
        );
    }
    for entry in account.during(Period::All) {
        let model = &*entry.charge.bill.model;
        if !matches!(entry.payer, Payer::Task(_)) && !chosen.contains(model) {
            chosen.insert(model.to_owned());
        }
    }
    Ok(chosen)
}

/// A router puts the vendor before the model, and a provider may answer with a date after it.
fn is_same_model(chosen: &str, used: &str) -> bool {
    let bare = |name: &str| name.rsplit('/').next().unwrap_or(name).to_lowercase();
    const SHORTEST_DATE: usize = "-0528".len();
    let used = bare(used);
    match used.strip_prefix(&bare(chosen)) {
        Some("") => true,
        Some(rest) => {
            rest.len() >= SHORTEST_DATE
                && rest.starts_with('-')
                && rest.chars().all(|c| c == '-' || c.is_ascii_digit())
        }
        None => false,
    }
}
