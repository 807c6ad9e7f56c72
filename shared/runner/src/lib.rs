//! What every tool shares: the flags, running checks in isolation, the write path, printing and the
//! exit status.

mod baseline;
mod command_line;
mod flags;
mod isolation;
mod journal;
mod listing;
pub mod numbered;
mod output;
mod profiles;
mod repair;
mod session;
mod setup;
mod verification;
mod work;

pub use baseline::{remember_launch, update_baseline};
pub use command_line::{has_piped_input, parse};
pub use flags::{Common, Format, Repairing};
pub use isolation::{guarded, isolated};
pub use listing::{Listing, remember as remember_numbers};
pub use numbered::{Order, Verb};
pub use output::{exit_code, finish, print, render};
pub use profiles::{PerHome, collect, require_own};
pub use repair::{edit_policy, edit_setup};
pub use session::Session;
pub use setup::Setup;
pub use work::{Mode, Work};

use std::process::ExitCode;

/// The whole life of a tool, after its command line is parsed.
pub fn run(mut setup: Setup, work: &Work) -> ExitCode {
    setup.is_side_by_side = !work.mode.changes_the_home();
    run_with(&setup, &|session, report| work.perform(session, report))
}

/// The same for a command that is none of the [`Mode`]s.
pub fn run_with(setup: &Setup, per_home: PerHome) -> ExitCode {
    guarded(&setup.flags, || {
        let report = collect(setup, per_home);
        // Where it cannot be saved, no repair could be made either.
        let _ = listing::remember(setup, &report);
        finish(&setup.flags, report)
    })
}
