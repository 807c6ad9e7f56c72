//! Keeps one failure from stopping the rest, and from passing in silence.

use crate::flags::Common;
use crate::output::{exit_code, print};
use anyhow::Result;
use lean_report::{Report, Status};
use lean_text::t;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

/// An error or a panic becomes a gap under this name. Gives whether the work ran to its end.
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

/// Prints a panic that nothing has caught, as one in a renderer. On stdout, since Hermes's cron
/// discards stderr.
pub fn guarded(flags: &Common, life: impl FnOnce() -> ExitCode) -> ExitCode {
    std::panic::set_hook(Box::new(|_| {}));
    match catch_unwind(AssertUnwindSafe(life)) {
        Ok(code) => code,
        Err(panic) => {
            print(&format!("{}\n", panic_text(panic.as_ref())));
            exit_code(flags, Status::Incomplete, true)
        }
    }
}

/// Its message may quote any text, and the home's secrets may not be known yet.
fn panic_text(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("");
    let unquoted = message.split(['`', '"']).next().unwrap_or("");
    t!("panic", message = unquoted.trim_end())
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
