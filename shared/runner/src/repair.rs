//! `--diff`, `--apply` and `--rollback`: the one path by which a home is changed.

use crate::{Measuring, Session, isolated};
use anyhow::{Result, ensure};
use lean_checks::prompt::Saving;
use lean_checks::toolsets::not_live::{self, PENDING, Pending};
use lean_checks::{Agent, Draft, json_step};
use lean_home::files;
use lean_prompt::Measurement;
use lean_report::{Need, Plan, Report, Step, unified_diff};
use lean_store::Change;
use lean_text::{list, path as shown, t};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Repairing {
    /// Show what --apply would change
    #[arg(long, conflicts_with = "apply")]
    pub diff: bool,
    /// Make the change, after a backup
    #[arg(long)]
    pub apply: bool,
    /// Undo the last change, or the one with this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["diff", "apply"])]
    pub rollback: Option<Option<String>>,
}

impl Repairing {
    pub fn is_wanted(&self) -> bool {
        self.diff || self.apply || self.rollback.is_some()
    }
}

/// How one tool plans its repair.
pub struct Repair<'a> {
    pub tool: &'a str,
    /// Platforms may gain tools.
    pub grant: bool,
    /// One for each family of checks. Each is made and carried out whether or not the others fail.
    pub plans: &'a [Planner<'a>],
}

pub type Planner<'a> = &'a dyn Fn(&mut Draft) -> Result<()>;

/// What the plans that were carried out have to say.
#[derive(Default)]
struct Outcome {
    has_changed: bool,
    summary: Vec<String>,
    left: Vec<String>,
    needs: Vec<Need>,
}

impl Session {
    /// Does what the flags ask, if anything. Afterwards the snapshot shows the home as it now is.
    pub fn repair(&mut self, flags: &Repairing, repair: &Repair, report: &mut Report) {
        if flags.is_wanted() {
            isolated("repair", report, |report| match &flags.rollback {
                Some(id) => self.rollback(repair.tool, id.as_deref(), report),
                None if flags.apply => self.apply(repair, report),
                None => self.preview(repair, report),
            });
        }
    }

    fn rollback(&mut self, tool: &str, id: Option<&str>, report: &mut Report) -> Result<()> {
        let _lock = self.store.lock()?;
        let undone = self.store.rollback(
            &self.snapshot.home,
            Some(tool).filter(|tool| *tool != "weekly-checkup"),
            id,
        )?;
        report
            .actions
            .push(t!("undone", id = undone.id, tool = undone.tool));
        report
            .actions
            .extend(undone.lines.iter().map(|line| format!("  {line}")));
        report.actions.extend(
            self.snapshot
                .gateway()
                .ok()
                .and_then(|gateway| gateway.running())
                .map(|_| t!("undone-live")),
        );
        self.reload();
        Ok(())
    }

    fn preview(&self, repair: &Repair, report: &mut Report) -> Result<()> {
        let mut whole = Plan::default();
        let mut has_failed = false;
        for planner in repair.plans {
            has_failed |= !isolated("repair", report, |report| {
                let (plan, _) = self.plan(*planner, repair.grant, report)?;
                whole.steps.extend(plan.steps);
                whole.conflicts.extend(plan.conflicts);
                whole.summary.extend(plan.summary);
                whole.left.extend(plan.left);
                Ok(())
            });
        }
        for step in &whole.steps {
            if let Step::Replace { path, old, new } = step
                && path.extension().is_none_or(|extension| extension != "json")
            {
                // No context: an unchanged line could hold a secret that is not known as one.
                report.diff.extend(unified_diff(
                    [&shown(path); 2],
                    old.as_deref().unwrap_or(""),
                    new,
                    0,
                ));
            }
        }
        report.diff.extend(
            whole
                .conflicts
                .iter()
                .map(|line| self.snapshot.sanitizer().mask_foreign(line)),
        );
        if !whole.steps.is_empty() {
            report.actions.push(t!("would-change"));
        } else if !has_failed {
            report.actions.push(t!("nothing-to-change"));
        }
        report
            .actions
            .extend(whole.summary.into_iter().chain(whole.left));
        Ok(())
    }

    fn apply(&mut self, repair: &Repair, report: &mut Report) -> Result<()> {
        let _lock = self.store.lock()?;
        // Another run may have held the lock, and changed what was read before.
        self.snapshot.forget();
        let store = self.store.clone();
        let home = self.snapshot.home.clone();
        let mut change = store.begin(&home, repair.tool, self.snapshot.now);
        let mut outcome = Outcome::default();
        let mut has_failed = false;
        for planner in repair.plans {
            has_failed |= !isolated("repair", report, |report| {
                let (plan, after) = self.plan(*planner, repair.grant, report)?;
                self.carry_out(plan, after, &mut change, &mut outcome)
            });
        }
        let committed = change.finish();
        if outcome.has_changed {
            report.actions.push(t!("changed"));
        } else if !has_failed {
            report.actions.push(t!("nothing-to-change"));
        }
        report
            .actions
            .extend(outcome.summary.into_iter().chain(outcome.left));
        if let Some(committed) = committed {
            report
                .actions
                .extend(not_live::advice(&self.snapshot, &outcome.needs));
            report
                .actions
                .push(t!("backup-in", path = shown(&committed.backup)));
            let command = self
                .snapshot
                .command(repair.tool, &["--rollback", &committed.id]);
            report.actions.push(t!("undo", command));
        }
        Ok(())
    }

    /// `after` is the measurement of the config that the plan writes.
    fn carry_out(
        &mut self,
        plan: Plan,
        after: Option<Measurement>,
        change: &mut Change,
        outcome: &mut Outcome,
    ) -> Result<()> {
        if plan.steps.is_empty() {
            outcome.left.extend(plan.left);
            return Ok(());
        }
        let in_place = change.carry_out(&plan.steps);
        self.reload();
        let in_place = in_place?;
        outcome.has_changed = true;
        outcome.summary.extend(plan.summary);
        outcome.summary.extend(
            in_place
                .iter()
                .map(|path| t!("written-in-place", path = shown(path))),
        );
        outcome.left.extend(plan.left);
        outcome.needs.extend(plan.needs);
        let moves_skills = plan
            .steps
            .iter()
            .any(|step| matches!(step, Step::Retire { .. }));
        if let Some(after) = after
            && !moves_skills
        {
            self.meter.remember(&self.snapshot, after)?;
            self.set_measuring(self.meter.measuring.allowing_cache());
        }
        Ok(())
    }

    /// The whole plan, and the measurement of the config that it would write.
    fn plan(
        &self,
        planner: Planner,
        grant: bool,
        report: &mut Report,
    ) -> Result<(Plan, Option<Measurement>)> {
        ensure!(self.meter.policy_is_sound, t!("needs-policy"));
        let snapshot = &self.snapshot;
        let mut draft = Draft::new(snapshot, grant);
        planner(&mut draft)?;
        let (mut plan, mut after) = (draft.plan.clone(), None);
        if !draft.edits.is_empty() && draft.settings.text != snapshot.settings()?.text {
            let path = snapshot.home.config_path();
            let old = &snapshot.settings()?.text;
            let lines: Vec<_> = draft.edits.iter().map(lean_config::Edit::to_type).collect();
            ensure!(
                !snapshot.home.is_managed(),
                t!("managed", lines = lines.join("  |  "))
            );
            let step = Step::Replace {
                old: path.exists().then(|| old.clone()),
                new: draft.settings.text.clone(),
                path: path.clone(),
            };
            plan.steps.insert(0, step);
            plan.summary.splice(
                0..0,
                draft
                    .emptied_platforms()?
                    .iter()
                    .map(|platform| t!("leaves-no-tool", platform)),
            );
            plan.summary.push(t!("in-file", path = shown(path)));
            plan.summary.extend(
                draft
                    .edits
                    .iter()
                    .map(|edit| format!("  {}", edit.summary())),
            );
            let mut gains = draft.gains()?;
            if let Some((saving, measurement)) = self.what_if(&draft)? {
                gains.extend(saving.gains());
                plan.summary.extend(saving.lines());
                report.attach("saving", saving.bytes());
                self.lower_baseline(&saving, &draft, &mut plan)?;
                after = Some(measurement);
            }
            let gains: Vec<_> = gains
                .iter()
                .map(|(platform, tools)| t!("gains", platform, tools = list(tools)))
                .collect();
            ensure!(
                grant || gains.is_empty(),
                t!("would-widen", gains = gains.join("; "))
            );
        }
        self.note_pending(&mut plan)?;
        Ok((plan, after))
    }

    /// Asks the agent about the edited config. A change that cannot be checked is not made, unless by choice.
    fn what_if(&self, draft: &Draft) -> Result<Option<(Saving, Measurement)>> {
        let snapshot = &self.snapshot;
        if snapshot.agent == Agent::None
            || self.meter.measuring == Measuring::CachedOnly
                && snapshot.baseline()?.prompt.is_none()
        {
            return Ok(None);
        }
        let unverified = |cause: String| anyhow::anyhow!(t!("unverified", cause));
        // A tool that starts no agent for a check does so here, since the baseline must come down with the saving.
        let asked;
        let before = match snapshot
            .measurement()
            .map_err(|error| unverified(format!("{error:#}")))?
        {
            Some(before) => before,
            None => {
                let ask = || self.meter.ask(snapshot, &self.meter.probe_as_is(snapshot)?);
                asked = ask().map_err(|error| unverified(format!("{error:#}")))?;
                &asked
            }
        };
        if let Some(cause) = &before.fallback_cause {
            return Err(unverified(cause.clone()));
        }
        let after = self.meter.ask(
            snapshot,
            &self
                .meter
                .probe(snapshot, snapshot.install()?, &draft.settings)?,
        )?;
        Ok(Some((Saving::new(&before.figures, &after.figures), after)))
    }

    /// Without this the weight could grow all the way back unseen.
    fn lower_baseline(&self, saving: &Saving, draft: &Draft, plan: &mut Plan) -> Result<()> {
        let snapshot = &self.snapshot;
        let mut baseline = snapshot.baseline()?.clone();

        if let Some(prompt) = baseline
            .prompt
            .as_mut()
            .filter(|prompt| prompt.figures.source == saving.source())
        {
            saving.lower(&mut prompt.figures, &draft.settings.enabled_servers());
        }
        if baseline != *snapshot.baseline()? {
            plan.steps
                .extend(json_step(&snapshot.baseline_path, &baseline)?);
            plan.summary.push(t!("baseline-lowered"));
        }
        Ok(())
    }

    fn note_pending(&self, plan: &mut Plan) -> Result<()> {
        let is_running = self
            .snapshot
            .gateway()
            .is_ok_and(|gateway| gateway.running().is_some());
        if !is_running || plan.needs.iter().all(|need| *need < Need::ReloadMcp) {
            return Ok(());
        }
        let path = self.store.dir.join(PENDING);
        let mut pending: Pending = files::json(&path)?.unwrap_or_default();
        for (need, since) in [
            (Need::ReloadMcp, &mut pending.reload_mcp),
            (Need::Restart, &mut pending.restart),
        ] {
            *since = plan
                .needs
                .contains(&need)
                .then_some(self.snapshot.now)
                .or(*since);
        }
        plan.steps.extend(json_step(&path, &pending)?);
        Ok(())
    }
}
