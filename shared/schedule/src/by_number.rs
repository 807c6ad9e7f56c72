//! `weekly-checkup fix` and `keep`.

use anyhow::Context;
use lean_report::{Report, Tells};
use lean_runner::{Listing, Order, Session, Setup, Verb, finish, guarded, isolated, numbered};
use lean_text::t;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Numbers {
    /// As the last report numbered them
    #[arg(value_name = "N", required = true, value_delimiter = ',')]
    numbers: Vec<usize>,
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
            let mut report = Report {
                tells: Tells::OnlyActions,
                ..Report::default()
            };
            isolated("repair", &mut report, |report| {
                let session = Session::of_the_report(setup)?;
                let listing = Listing::latest(&session.store)?.with_context(|| t!("no-listing"))?;
                *report = numbered::act(setup, &order, &listing);
                Ok(())
            });
            finish(&setup.flags, report)
        })
    }
}
