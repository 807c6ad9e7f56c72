//! Records a scheduled run.

use crate::Session;
use anyhow::Result;
use lean_checks::history::{self, History, Run};
use lean_home::files;
use lean_report::Report;

impl Session {
    pub fn record(&self, report: &Report) -> Result<()> {
        let _lock = self.store.lock()?;
        let mut history = History::read(&self.snapshot.state_dir)?;
        history.add(&self.snapshot, Run::of(&self.snapshot, report));
        self.store
            .save(history::FILE, files::pretty_json(&history)?.as_bytes())
    }
}
