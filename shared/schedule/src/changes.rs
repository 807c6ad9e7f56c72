//! `weekly-checkup changes`.

use anyhow::Result;
use lean_report::Report;
use lean_runner::Session;
use lean_views::{Sections, journal};

pub(crate) fn report(session: &mut Session, report: &mut Report) -> Result<()> {
    let input = session.input(&journal::needs());
    let records = journal::records(input)?;
    report.actions = journal::lines(input.snapshot, &records);
    report.attach(Sections {
        changes: Some(records),
        ..Sections::default()
    });
    Ok(())
}
