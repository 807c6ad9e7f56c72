//! A log past the size limit: what fills it, and whether anything rotates it.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::logs::{Keeper, SIZE_RULE as RULE, keeper};
use lean_report::{Finding, Severity};
use lean_snapshot::{MOST_READ, Need};
use lean_task::Task;
use lean_text::{disk_size, percent, t};

pub const CHECK: Check =
    Check::new("logs", &[RULE], judge).needs(&[Need::OversizedLogs, Need::Logs]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    for log in snapshot.oversized_logs.get()? {
        let file = &log.name;
        let message = t!("log-size", file, bytes = disk_size(log.bytes));
        let mut finding = Finding::new(RULE, Severity::Warning, file, message).weight(log.bytes);
        if let Some(filler) = &log.filler {
            let share = percent(filler.bytes, filler.sample_bytes);
            finding = finding.detail(t!("log-filler", share, template = &filler.template));
        }
        if let Some(server) = &log.most_started {
            finding = finding.detail(t!(
                "log-most-started",
                name = &server.name,
                count = server.count
            ));
        }
        if snapshot.logs.get()?.digest.partial.contains(&log.path) {
            finding = finding.detail(t!("log-partial", file, bytes = disk_size(MOST_READ)));
        }
        let trim = Task::TrimLogs {
            only: Some(file.clone()),
            keep_tail: None,
        };
        verdict.add(match keeper(snapshot, log) {
            Keeper::Nobody => finding
                .background(t!("log-not-rotated"))
                .fix(input.offer(trim, t!("fix-trim"))),
            Keeper::Hermes => finding.advice(t!("log-rotated-by-hermes")),
            Keeper::Unknown => finding.advice(t!("log-not-text")),
            Keeper::Rotated => finding.advice(t!("log-rotated-part")),
        });
    }
    Ok(())
}
