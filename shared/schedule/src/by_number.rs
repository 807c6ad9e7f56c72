//! `weekly-checkup fix` and `keep`.

use anyhow::Context;
use lean_runner::{Listing, Order, Session, Setup, Verb, finish, guarded, numbered};
use lean_text::t;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Numbers {
    /// As the last report numbered them
    #[arg(value_name = "N", required = true, value_delimiter = ',')]
    numbers: Vec<usize>,
    /// Take the numbers that this channel was told, such as mail [default: those of the last report anywhere]
    #[arg(long, value_name = "CHANNEL")]
    told: Option<String>,
    /// Show what would change
    #[arg(long)]
    diff: bool,
}

impl Numbers {
    pub(crate) fn run(&self, verb: Verb, setup: &Setup) -> ExitCode {
        let order = Order {
            verb,
            numbers: self.numbers.clone(),
            is_preview: self.diff,
        };
        guarded(&setup.flags, || {
            let report = numbered::attempt(|| {
                let store = Session::of_the_report(setup)?.store;
                let listing = match &self.told {
                    Some(channel) => Listing::of_channel(&store, channel)?,
                    None => Listing::latest(&store)?,
                };
                numbered::act(setup, &order, &listing.with_context(|| t!("no-listing"))?)
            });
            finish(&setup.flags, report)
        })
    }
}
