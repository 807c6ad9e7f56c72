//! Takes into a plan what the agent has said of its edits.

use crate::plan::Plan;
use anyhow::Result;
use lean_analysis::prompt::{JobSaving, Saving};
use lean_analysis::spend::Account;
use lean_analysis::spend::predictions::{predict, saved_a_month};
use lean_snapshot::{Figures, Names, Snapshot};
use lean_text::{rounded, t};

/// The requests before and after a plan.
pub struct Verification<'a> {
    pub saving: &'a Saving,
    pub jobs: &'a [JobSaving],
    /// What was measured with the plan's edits.
    pub after: &'a Figures,
}

impl Plan {
    pub fn add_verification(&mut self, snapshot: &Snapshot, found: &Verification) -> Result<()> {
        let job_gains = found
            .jobs
            .iter()
            .map(|job| (job.label(), job.gains.clone()));
        for (receiver, mut tools) in found.saving.gains().into_iter().chain(job_gains) {
            if let Some(asked) = self.may_gain.get(&receiver) {
                tools.retain(|tool| !asked.contains(found.after.group(tool).name()));
            }
            self.gains.entry(receiver).or_default().extend(tools);
        }
        self.summary.extend(found.saving.lines(found.jobs));
        self.add_predictions(snapshot, found);
        self.move_baseline(snapshot, found.saving)
    }

    /// The edit stands without them, and a check reports a state.db that cannot be read.
    fn add_predictions(&mut self, snapshot: &Snapshot, found: &Verification) {
        let Ok(account) = Account::of(snapshot) else {
            return;
        };
        if let Ok(predictions) = predict(&account, &found.saving.bytes(), found.jobs) {
            let tokens = saved_a_month(&predictions);
            if tokens > 0 {
                let tokens = rounded(tokens.unsigned_abs());
                self.summary.push(t!("saves-a-month", tokens));
            }
            self.effects.predictions = predictions;
        }
    }

    /// It comes down with a saving, or else the weight could grow all the way back unseen. It goes
    /// up only by what was restored, which would otherwise be reported as growth.
    fn move_baseline(&mut self, snapshot: &Snapshot, saving: &Saving) -> Result<()> {
        let Some(settings) = &self.settings else {
            return Ok(());
        };
        let servers: Names = settings.enabled_servers();
        let restores = !self.effects.restored.is_empty();
        let mut baseline = snapshot.baseline.get()?.clone();
        if let Some(prompt) = &mut baseline.prompt
            && prompt.figures.source == saving.source()
        {
            saving.lower(&mut prompt.figures, &servers);
            if restores {
                saving.raise(&mut prompt.figures);
            }
        }
        if baseline != *snapshot.baseline.get()? {
            self.write_json(snapshot.baseline_file.get()?, &baseline)?;
            self.tell_particular(if restores {
                t!("baseline-raised")
            } else {
                t!("baseline-lowered")
            });
        }
        // A history that cannot be read is not compared with either.
        if restores
            && let Some(mut history) = snapshot.history.if_readable().cloned()
            && let Some(lowest) = &mut history.lowest
        {
            saving.lower(&mut lowest.figures, &servers);
            saving.raise(&mut lowest.figures);
            self.write_json(snapshot.history_file.get()?, &history)?;
        }
        Ok(())
    }
}
