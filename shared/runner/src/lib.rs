//! What every tool shares: the flags, running checks in isolation, printing, and the exit status.

mod accept;
mod command_line;
mod flags;
mod history;
mod meter;
mod output;
mod repair;
mod session;

pub use command_line::parse;
pub use flags::{Common, Format, has_piped_input};
pub use meter::{Measuring, progress, spinner};
pub use output::{exit_code, finish, print, render};
pub use repair::{Planner, Repair, Repairing};
pub use session::Session;

use anyhow::Result;
use lean_home::{Home, owner};
use lean_report::{Report, Status};
use lean_text::{Language, t};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

/// What a tool does with one home.
pub type Work<'a> = &'a dyn Fn(&mut Session, &mut Report) -> Result<()>;

/// The whole life of a tool, after its command line is parsed.
pub fn run(common: &Common, work: Work) -> ExitCode {
    guarded(common, || finish(common, collect(common, work)))
}

/// Prints a panic that no check has caught, as one in a renderer. On stdout, since Hermes's cron discards stderr.
pub fn guarded(common: &Common, life: impl FnOnce() -> ExitCode) -> ExitCode {
    std::panic::set_hook(Box::new(|_| {}));
    catch_unwind(AssertUnwindSafe(life)).unwrap_or_else(|panic| {
        print(&format!("{}\n", panic_text(panic.as_ref())));
        exit_code(common, Status::Incomplete, true)
    })
}

/// Its message may quote any text, and the home's secrets may not be known yet.
fn panic_text(panic: &(dyn Any + Send)) -> String {
    let message = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    let unquoted = message.unwrap_or("").split(['`', '"']).next().unwrap_or("");
    t!("panic", message = unquoted.trim_end())
}

/// Does the work on each chosen home. Errors and panics become gaps; all text comes back safe to send.
pub fn collect(common: &Common, work: Work) -> Report {
    common.lang.unwrap_or_else(Language::of_locale).select();
    let mut merged = Report::default();
    isolated("home", &mut merged, |merged| {
        let home = common.enter_home()?;
        if !common.all_profiles {
            *merged = examine(common, home, work);
            return Ok(());
        }
        for home in home.all_profiles()? {
            if owner::is_root() && owner::of(&home.dir).is_some() {
                merged.gap("home", t!("other-owner", path = lean_text::path(&home.dir)));
                continue;
            }
            merged.absorb(&home.profile(), examine(common, home, work));
        }
        merged.consolidate();
        Ok(())
    });
    merged
}

fn examine(common: &Common, home: Home, work: Work) -> Report {
    let mut report = Report::default();
    let mut session = Session::open(common, home, &mut report);
    isolated("home", &mut report, |report| {
        if common.inputs.is_empty() {
            session.snapshot.home.require()?;
        }
        work(&mut session, report)
    });
    report.profile = Some(session.snapshot.home.profile());
    report.consolidate();
    if common.offers_accept {
        accept::offer(&session.snapshot, &mut report);
    }
    if !report.is_empty() {
        let commands = session.snapshot.shell.spelled.take();
        session
            .snapshot
            .sanitizer()
            .sparing(commands)
            .report(&mut report);
    }
    report
}

/// Whether the work ran to its end.
pub fn isolated(
    name: &str,
    report: &mut Report,
    work: impl FnOnce(&mut Report) -> Result<()>,
) -> bool {
    let cause = match catch_unwind(AssertUnwindSafe(|| work(report))) {
        Ok(Ok(())) => return true,
        Ok(Err(error)) => format!("{error:#}"),
        Err(panic) => panic_text(panic.as_ref()),
    };
    report.gap(name, cause);
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_outside_the_checks_fails_the_gate() {
        let common = super::Common {
            gate: true,
            ..Default::default()
        };
        assert_eq!(
            super::guarded(&common, || panic!("boom")),
            std::process::ExitCode::from(2)
        );
        let _ = std::panic::take_hook();
        assert!(super::panic_text(&"index 3 is inside `hunter2`").ends_with("index 3 is inside"));
    }

    #[test]
    fn a_panic_becomes_a_gap() {
        let mut report = lean_report::Report::default();
        assert!(!super::isolated("skills", &mut report, |_| panic!("boom")));
        assert!(report.gaps[0].check == "skills" && report.gaps[0].cause.contains("boom"));
    }
}
