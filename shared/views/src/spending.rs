//! The account: where the tokens of the last 30 days went.

use crate::sections::{ConversationSpending, DaySpending, ModelSpending, Spending};
use crate::view::{Overview, View};
use anyhow::Result;
use chrono::TimeDelta;
use lean_analysis::Input;
use lean_analysis::spend::{self, Account, MONTH_DAYS, Payer, PriceSource, Total};
use lean_report::{Metric, Table};
use lean_snapshot::{Need, Snapshot, SpendingFigures, SpentMonth, local_day};
use lean_text::{exact, list, money, percent, rounded, t};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub const VIEW: View = View::new("spend", draw).more_needs(more_needs);

/// It follows [`VIEW`], and adds the table that `weekly-checkup` has only as a trend.
pub const DAYS: View = View::new("spend", draw_days);

const MOST_ROWS: usize = 20;
const MOST_CONVERSATIONS: usize = 5;

/// A saved request has no history to go with it.
pub(crate) fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if input.snapshot.is_of_a_home() {
        Ok(spend::NEEDS.to_vec())
    } else {
        Ok(Vec::new())
    }
}

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let snapshot = input.snapshot;
    if !snapshot.is_of_a_home() {
        return Ok(());
    }
    let spending = spending(&Account::of(snapshot)?)?;
    if !spending.month.rows.is_empty() {
        overview.tables.push(payers_table(snapshot, &spending));
        if spending.models.len() > 1 {
            overview.tables.push(models_table(&spending));
        }
        overview.tables.push(conversations_table(&spending));
    } else if spending.uncounted_sessions > 0 {
        overview.tables.push(payers_table(snapshot, &spending));
    }
    overview.metrics.extend(metrics(&spending.month));
    overview.sections.spending = Some(spending);
    Ok(())
}

fn draw_days(_: Input, overview: &mut Overview) -> Result<()> {
    if let Some(spending) = &overview.sections.spending
        && !spending.days.is_empty()
    {
        overview.tables.push(days_table(spending));
    }
    Ok(())
}

fn spending(account: &Account) -> Result<Spending> {
    let snapshot = account.snapshot;
    let mut models = Vec::new();
    for (name, total) in Total::by(account.last_month(), |entry| &*entry.charge.bill.model) {
        models.push(ModelSpending {
            name: name.to_owned(),
            figures: total.figures(),
        });
    }
    models.sort_by_key(|model| Reverse(model.figures.tokens));
    let mut days = Vec::new();
    for (day, total) in Total::by(account.last_month(), |entry| local_day(entry.charge.time)) {
        let figures = total.figures();
        days.push(DaySpending { day, figures });
    }
    let start = snapshot.now - TimeDelta::days(MONTH_DAYS);
    let uncounted = snapshot.spend.get()?.uncounted.iter();
    Ok(Spending {
        month: account.month(),
        price_sources: account
            .last_month()
            .filter_map(|entry| entry.price_source)
            .collect(),
        uncounted_sessions: uncounted.filter(|time| **time >= start).count(),
        models,
        days,
        conversations: costliest_conversations(account),
    })
}

/// With the side tasks that they called for.
fn costliest_conversations(account: &Account) -> Vec<ConversationSpending> {
    let mut totals = BTreeMap::new();
    for entry in account.last_month() {
        let conversation = entry.conversation;
        let (_, total) = totals
            .entry(&conversation.id)
            .or_insert((conversation, Total::default()));
        total.add(entry);
    }
    let whole = Total::of(account.last_month()).amount;
    let scale = spend::Scale::for_all([&whole]);
    let mut ranked = Vec::from_iter(totals.into_values());
    ranked
        .sort_by(|(_, one), (_, other)| scale.of(&other.amount).total_cmp(&scale.of(&one.amount)));
    let mut costliest = Vec::new();
    for (conversation, total) in ranked.into_iter().take(MOST_CONVERSATIONS) {
        costliest.push(ConversationSpending {
            id: conversation.id.clone(),
            name: Payer::of(&conversation.starter).name(account.snapshot),
            started: conversation.started,
            figures: total.figures(),
        });
    }
    costliest
}

fn table(title: String, month: &SpentMonth) -> Table {
    let mut header = vec![
        String::new(),
        t!("column-requests"),
        t!("column-tokens"),
        t!("column-cached"),
        t!("column-fixed"),
    ];
    if month.whole.money.is_some() {
        header.push(t!("column-money"));
    }
    Table::new(title, header)
}

fn add_row(table: &mut Table, month: &SpentMonth, name: String, figures: &SpendingFigures) {
    let mut cells = vec![
        name,
        exact(figures.requests),
        rounded(figures.tokens),
        percent(figures.cached_tokens, figures.tokens),
    ];
    // None of it was measured, as for a side task.
    cells.push(if figures.fixed_tokens == 0 {
        "-".to_owned()
    } else {
        percent(figures.fixed_tokens, figures.tokens)
    });
    if month.whole.money.is_some() {
        cells.push(match figures.money {
            None => "?".to_owned(),
            Some(sum) if figures.unpriced_tokens > 0 => format!("{}+?", money(sum, "")),
            Some(sum) => money(sum, ""),
        });
    }
    table.row(cells, figures.tokens);
}

fn payers_table(snapshot: &Snapshot, spending: &Spending) -> Table {
    let month = &spending.month;
    let mut table = table(t!("spending-title"), month);
    for row in &month.rows {
        add_row(&mut table, month, row.kind.label(&row.name), &row.figures);
    }
    table.rank(MOST_ROWS);
    add_row(&mut table, month, t!("spending-total"), &month.whole);
    // Its bar would dwarf the others.
    if let Some(total) = table.rows.last_mut() {
        total.weight = 0;
    }
    table.footer.push(t!("spending-fixed"));
    table.footer.extend(price_notes(snapshot, spending));
    if spending.uncounted_sessions > 0 {
        let count = spending.uncounted_sessions;
        table.footer.push(t!("spending-uncounted", count));
    }
    table
}

fn price_notes(snapshot: &Snapshot, spending: &Spending) -> Vec<String> {
    let mut sources = Vec::new();
    for source in &spending.price_sources {
        sources.push(match source {
            PriceSource::Policy => t!("price-policy"),
            PriceSource::Recorded => t!("price-recorded"),
            PriceSource::HermesTable => t!("price-table"),
        });
    }
    let mut notes = Vec::new();
    if !sources.is_empty() {
        let currency = &spending.month.currency;
        let note = t!("price-note", sources = list(sources));
        notes.push(format!("{note} {currency}").trim_end().to_owned());
    }
    if let Some(price) = &snapshot.policy.prompt.price
        && price.output.is_none()
    {
        notes.push(t!("price-no-output"));
    }
    let unpriced = spending.month.whole.unpriced_tokens;
    if unpriced > 0 {
        notes.push(t!("no-price", tokens = rounded(unpriced)));
    }
    notes
}

fn models_table(spending: &Spending) -> Table {
    let mut table = table(t!("spending-by-model"), &spending.month);
    for model in &spending.models {
        add_row(
            &mut table,
            &spending.month,
            model.name.clone(),
            &model.figures,
        );
    }
    table.rank(MOST_ROWS);
    table
}

fn days_table(spending: &Spending) -> Table {
    let mut table = table(t!("spending-by-day"), &spending.month);
    for DaySpending { day, figures } in &spending.days {
        add_row(
            &mut table,
            &spending.month,
            day.format("%m-%d").to_string(),
            figures,
        );
    }
    table
}

fn conversations_table(spending: &Spending) -> Table {
    let mut table = table(t!("spending-conversations"), &spending.month);
    for conversation in &spending.conversations {
        let day = local_day(conversation.started).format("%m-%d");
        let name = format!("{day} {}", conversation.name);
        add_row(&mut table, &spending.month, name, &conversation.figures);
    }
    table
}

fn metrics(month: &SpentMonth) -> Vec<Metric> {
    let mut all = Vec::new();
    for row in &month.rows {
        let figures = &row.figures;
        let mut metrics = vec![
            Metric::new(
                "month_requests",
                "Requests in the last 30 days.",
                figures.requests,
            ),
            Metric::new(
                "month_tokens",
                "Tokens in the last 30 days.",
                figures.tokens,
            ),
            Metric::new(
                "month_cached_tokens",
                "Of those, read from the cache.",
                figures.cached_tokens,
            ),
            Metric::new(
                "month_fixed_tokens",
                "Of those, prompt and tools.",
                figures.fixed_tokens,
            ),
            Metric::new(
                "month_unpriced_tokens",
                "Of those, with no price.",
                figures.unpriced_tokens,
            ),
        ];
        if let Some(sum) = figures.money {
            let metric = Metric::fractional("month_money", "What the priced tokens cost.", sum);
            metrics.push(metric.with("currency", &month.currency));
        }
        for metric in metrics {
            all.push(metric.with("kind", row.kind.name()).with("name", &row.name));
        }
    }
    all
}
