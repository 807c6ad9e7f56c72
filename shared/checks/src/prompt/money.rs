//! What the fixed cost comes to over the last month's conversations. Raises no finding.

use crate::{Check, Snapshot};
use anyhow::Result;
use chrono::TimeDelta;
use lean_home::database;
use lean_report::{Report, Table};
use lean_text::{exact, percent, t};
use serde_json::{Map, json};

pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[],
    run,
};

const MONTH: TimeDelta = TimeDelta::days(30);

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measured().filter(|found| !found.tokens.is_empty()) else {
        return Ok(());
    };
    let (all, price) = (
        database::conversations_since(&snapshot.home, snapshot.now - MONTH)?,
        snapshot.policy.prompt.price.as_ref(),
    );
    let money = price
        .map(|_| [t!("column-each"), t!("column-month")])
        .into_iter()
        .flatten();
    let header = [
        String::new(),
        t!("column-requests"),
        t!("column-tokens"),
        t!("column-cached"),
    ]
    .into_iter()
    .chain(money);
    let (mut table, mut rows) = (Table::new(t!("money-title"), header), Map::new());
    for (platform, fixed) in &measurement.tokens {
        let own: Vec<_> = all
            .iter()
            .filter(|conversation| conversation.platform == *platform && conversation.requests > 0)
            .collect();
        let requests: u64 = own.iter().map(|conversation| conversation.requests).sum();
        // The fixed part is the start of a request, so what is read from the cache is that first.
        let cached: u64 = own
            .iter()
            .map(|conversation| {
                conversation
                    .cached_tokens
                    .min(conversation.requests * fixed.total)
            })
            .sum();
        let tokens = requests * fixed.total;
        let month = price.map(|price| {
            ((tokens - cached) as f64 * price.input
                + cached as f64 * price.cached.unwrap_or(price.input))
                / 1e6
        });
        let each = month.map(|month| month / own.len() as f64);
        if requests > 0 {
            let sums = [
                each.map(|each| format!("{each:.4}")),
                month.map(|month| format!("{month:.2}")),
            ]
            .into_iter()
            .flatten();
            table.row(
                [
                    platform.clone(),
                    exact(requests),
                    exact(tokens),
                    percent(cached, tokens),
                ]
                .into_iter()
                .chain(sums),
                tokens,
            );
            let row = json!({
                "conversations": own.len(), "requests": requests, "tokens": tokens, "cached_tokens": cached,
                "per_conversation": each, "per_month": month,
            });
            rows.insert(platform.clone(), row);
        }
    }
    if !rows.is_empty() {
        table.rank(usize::MAX);
        table.footer.push(price.map_or_else(
            || t!("no-price"),
            |price| t!("price-note", currency = &price.currency),
        ));
        report.tables.push(table);
        report.attach("spending", rows);
    }
    Ok(())
}
