//! `--diff`, `--apply` and `--rollback`: the one path by which a home is changed.

use crate::isolation::isolated;
use crate::session::Session;
use anyhow::{Result, anyhow, bail};
use lean_analysis::Tool;
use lean_analysis::prompt::Saving;
use lean_gather::{Agent, Measuring};
use lean_policy::PolicyEditor;
use lean_prompt::{Figures, Measurement};
use lean_repair::{Plan, Task};
use lean_report::{Report, unified_diff};
use lean_snapshot::Need;
use lean_store::{Change, Step};
use lean_text::{path as shown, t};
use lean_views::Sections;

/// A plan that the agent has been asked about.
struct Verified {
    plan: Plan,
    /// Of the config that the plan writes.
    measurement: Option<Measurement>,
}

pub(crate) fn rollback(session: &mut Session, id: Option<&str>, report: &mut Report) -> Result<()> {
    let _lock = session.store.lock()?;
    // The checkup undoes any tool's change, and each other tool its own.
    let tool = session.setup.tool;
    let only_of = if tool == Tool::WeeklyCheckup {
        None
    } else {
        Some(tool.name())
    };
    let undone = session
        .store
        .rollback(&session.snapshot().home, only_of, id)?;
    report
        .actions
        .push(t!("undone", id = undone.id, tool = undone.tool));
    for line in undone.lines {
        report.actions.push(format!("  {line}"));
    }
    session.reload();
    if session.snapshot().running_gateway().is_some() {
        report.actions.push(t!("undone-live"));
    }
    Ok(())
}

/// Gives whether every task could be planned.
pub(crate) fn preview(
    session: &mut Session,
    tasks: &[Task],
    may_grant: bool,
    report: &mut Report,
) -> bool {
    let mut whole = Plan::default();
    let mut has_failed = false;
    for task in tasks {
        has_failed |= !isolated("repair", report, |report| {
            whole.absorb(verified_plan(session, task, may_grant, report)?.plan);
            Ok(())
        });
    }
    for step in &whole.steps {
        // Our own JSON files are not for people to read.
        if let Step::Replace { path, old, new } = step
            && path.extension() != Some("json".as_ref())
        {
            let name = shown(path);
            // No context: an unchanged line could hold a secret that is not known as one.
            report.diff.extend(unified_diff(
                [&name, &name],
                old.as_deref().unwrap_or(""),
                new,
                0,
            ));
        }
    }
    let input = session.input(&[]);
    for line in &whole.conflicts {
        report.diff.push(input.mask_foreign(line));
    }
    tell(report, &whole, t!("would-change"), has_failed);
    !has_failed
}

pub(crate) fn apply(
    session: &mut Session,
    tasks: &[Task],
    may_grant: bool,
    report: &mut Report,
) -> Result<()> {
    let store = session.store.clone();
    let _lock = store.lock()?;
    // Another run may have held the lock, and changed what was read before.
    session.reload();
    let tool = session.setup.tool;
    let home = session.snapshot().home.clone();
    let mut change = store.begin(&home, tool.name(), session.snapshot().now);
    let mut done = Plan::default();
    let mut has_failed = false;
    for task in tasks {
        has_failed |= !isolated("repair", report, |report| {
            let verified = verified_plan(session, task, may_grant, report)?;
            carry_out(session, verified, &mut change, &mut done)
        });
    }
    let committed = change.finish();
    tell(report, &done, t!("changed"), has_failed);
    if let Some(committed) = committed {
        let input = session.input(&[]);
        if let Some(latest) = done.takes_effect.iter().max() {
            report.actions.push(latest.advice(input.snapshot));
        }
        report
            .actions
            .push(t!("backup-in", path = shown(&committed.backup)));
        report.actions.push(t!(
            "undo",
            command = input.command(tool, &["--rollback", &committed.id])
        ));
    }
    Ok(())
}

/// A failed task has its gap, and "nothing to change" would contradict that.
fn tell(report: &mut Report, plan: &Plan, headline: String, has_failed: bool) {
    if !plan.steps.is_empty() {
        report.actions.push(headline);
    } else if !has_failed {
        report.actions.push(t!("nothing-to-change"));
    }
    report.actions.extend_from_slice(&plan.summary);
    report.actions.extend_from_slice(&plan.left);
}

/// Adds the plan to those that are `done`. Afterwards the session shows the home as it now is.
fn carry_out(
    session: &mut Session,
    verified: Verified,
    change: &mut Change,
    done: &mut Plan,
) -> Result<()> {
    let Verified {
        mut plan,
        measurement,
    } = verified;
    if plan.steps.is_empty() {
        done.left.extend(plan.left);
        return Ok(());
    }
    let written_in_place = change.carry_out(&plan.steps);
    session.reload();
    for path in written_in_place? {
        plan.summary
            .push(t!("written-in-place", path = shown(path)));
    }
    let moves_skills = plan
        .steps
        .iter()
        .any(|step| matches!(step, Step::Retire { .. }));
    done.absorb(plan);

    if let Some(measurement) = measurement
        && !moves_skills
    {
        session.gatherer.remember(measurement)?;
    }
    Ok(())
}

fn verified_plan(
    session: &mut Session,
    task: &Task,
    may_grant: bool,
    report: &mut Report,
) -> Result<Verified> {
    session.require_sound_policy()?;
    let needs = task.needs(&session.snapshot().policy);
    let mut plan = task.plan(session.input(&needs), may_grant)?;
    let mut measurement = None;
    // A change that cannot be checked is not made, unless by choice.
    if let Some(config) = &plan.config
        && wants_verification(session)?
    {
        let before = figures_before(session)
            .map_err(|error| anyhow!(t!("unverified", cause = format!("{error:#}"))))?;
        let after = measurement.insert(session.gatherer.measure_with(&config.settings)?);
        let saving = Saving::new(&before, &after.figures);
        report.attach(Sections {
            saving: Some(saving.bytes()),
            ..Sections::default()
        });
        plan.add_saving(session.snapshot(), &saving)?;
    }
    if !may_grant {
        plan.refuse_gains()?;
    }
    plan.note_pending(session.snapshot())?;
    Ok(Verified { plan, measurement })
}

/// A tool that starts no agent for a check does so only if a baseline must come down with the
/// saving.
fn wants_verification(session: &Session) -> Result<bool> {
    if session.setup.agent() == Agent::None {
        return Ok(false);
    }
    Ok(session.gatherer.measurer.measuring != Measuring::CachedOnly
        || session.snapshot().baseline.get()?.prompt.is_some())
}

fn figures_before(session: &Session) -> Result<Figures> {
    let snapshot = session.snapshot();
    match snapshot.measurement.get()? {
        Some(Measurement {
            fallback_cause: Some(cause),
            ..
        }) => bail!("{cause}"),
        Some(measurement) => Ok(measurement.figures.clone()),
        None => Ok(session
            .gatherer
            .measure_with(snapshot.settings.get()?)?
            .figures),
    }
}

/// With a backup, as for any change.
pub fn edit_policy(
    session: &mut Session,
    edit: impl FnOnce(&mut PolicyEditor) -> Result<()>,
) -> Result<()> {
    let store = session.store.clone();
    let _lock = store.lock()?;
    session.reload();
    let snapshot = session.gather(&[Need::StoredFiles]);
    let mut plan = Plan::default();
    plan.edit_policy(snapshot, edit)?;
    if !plan.steps.is_empty() {
        store.commit(
            &snapshot.home,
            lean_store::POLICY_TOOL,
            snapshot.now,
            &plan.steps,
        )?;
        session.reload();
    }
    Ok(())
}
