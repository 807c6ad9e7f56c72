//! What the fixed cost comes to over the last month's conversations.

use crate::sections::Spending;
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_policy::Price;
use lean_report::Table;
use lean_snapshot::{Conversation, Need, Snapshot, Tokens};
use lean_text::{exact, percent, t};
use std::collections::BTreeMap;

pub const VIEW: View = View::new("prompt", draw)
    .needs(&[Need::Measurement])
    .more_needs(more_needs);

/// Only `prompt-size --show` counts them.
fn counted_tokens(snapshot: &Snapshot) -> Option<&BTreeMap<String, Tokens>> {
    let tokens = &snapshot.measured()?.tokens;
    if tokens.is_empty() {
        None
    } else {
        Some(tokens)
    }
}

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if counted_tokens(input.snapshot).is_some() {
        Ok(vec![Need::Conversations])
    } else {
        Ok(Vec::new())
    }
}

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(tokens) = counted_tokens(snapshot) else {
        return Ok(());
    };
    let price = snapshot.policy.prompt.price.as_ref();
    let mut by_platform = BTreeMap::new();
    for (platform, fixed) in tokens {
        let spending = spending(snapshot.conversations.get()?, platform, fixed.total, price);
        if spending.requests > 0 {
            by_platform.insert(platform.clone(), spending);
        }
    }
    if !by_platform.is_empty() {
        overview.tables.push(table(&by_platform, price));
        overview.sections.spending = Some(by_platform);
    }
    Ok(())
}

fn spending(
    conversations: &[Conversation],
    platform: &str,
    fixed_tokens: u64,
    price: Option<&Price>,
) -> Spending {
    let mut spending = Spending::default();
    for conversation in conversations {
        if conversation.platform == platform && conversation.requests > 0 {
            let tokens = conversation.requests * fixed_tokens;
            spending.conversations += 1;
            spending.requests += conversation.requests;
            spending.tokens += tokens;
            // The fixed part is the start of a request, so what is read from the cache is that
            // first.
            spending.cached_tokens += conversation.cached_tokens.min(tokens);
        }
    }
    if let Some(price) = price {
        let uncached = (spending.tokens - spending.cached_tokens) as f64 * price.input;
        let cached = spending.cached_tokens as f64 * price.cached.unwrap_or(price.input);
        let month = (uncached + cached) / 1e6;
        spending.per_month = Some(month);
        spending.per_conversation = Some(month / spending.conversations as f64);
    }
    spending
}

fn table(by_platform: &BTreeMap<String, Spending>, price: Option<&Price>) -> Table {
    let header = [
        String::new(),
        t!("column-requests"),
        t!("column-tokens"),
        t!("column-cached"),
    ];
    let mut table = Table::new(t!("money-title"), header);
    for (platform, spending) in by_platform {
        let cached_share = percent(spending.cached_tokens, spending.tokens);
        let mut cells = vec![
            platform.clone(),
            exact(spending.requests),
            exact(spending.tokens),
            cached_share,
        ];
        if let (Some(each), Some(month)) = (spending.per_conversation, spending.per_month) {
            cells.extend([format!("{each:.4}"), format!("{month:.2}")]);
        }
        table.row(cells, spending.tokens);
    }
    table.rank(usize::MAX);
    match price {
        Some(price) => {
            table.header.extend([t!("column-each"), t!("column-month")]);
            table
                .footer
                .push(t!("price-note", currency = &price.currency));
        }
        None => table.footer.push(t!("no-price")),
    }
    table
}
