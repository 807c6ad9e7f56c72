//! What a bill comes to, and who says so.

use lean_snapshot::{Bill, Rates, Snapshot};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PriceSource {
    Policy,
    /// What Hermes wrote down with the request.
    Recorded,
    /// The prices that the installed Hermes ships.
    HermesTable,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    pub money: f64,
    pub source: PriceSource,
}

/// The policy's price holds for all models or for none, so there is one currency.
pub fn currency(snapshot: &Snapshot) -> &str {
    match &snapshot.policy.prompt.price {
        Some(price) => &price.currency,
        None => "USD",
    }
}

pub(super) fn price_of(snapshot: &Snapshot, bill: &Bill) -> Option<Price> {
    if let Some(price) = &snapshot.policy.prompt.price {
        return Some(Price {
            money: price.rates_of(&bill.model).price_of(&bill.counts),
            source: PriceSource::Policy,
        });
    }
    if let Some(money) = bill.usd {
        return Some(Price {
            money,
            source: PriceSource::Recorded,
        });
    }
    Some(Price {
        money: shipped_rates(snapshot, bill)?.price_of(&bill.counts),
        source: PriceSource::HermesTable,
    })
}

/// The same model at another provider, such as a custom endpoint, may have any price.
fn shipped_rates<'a>(snapshot: &'a Snapshot, bill: &Bill) -> Option<&'a Rates> {
    let models = snapshot.measured()?.facts.prices.get(&*bill.provider)?;
    let without_vendor = bill.model.rsplit('/').next()?;
    models.get(&without_vendor.to_lowercase())
}
