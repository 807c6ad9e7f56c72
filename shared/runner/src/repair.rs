//! `--diff`, `--apply` and `--rollback`: the one path by which a home is changed.

use crate::isolation::isolated;
use crate::journal;
use crate::session::Session;
use crate::verification::{Verified, verified_plan};
use anyhow::{Context, Result};
use lean_analysis::Tool;
use lean_gather::change_of;
use lean_home::cron::LIST_KEY;
use lean_policy::PolicyEditor;
use lean_repair::{Plan, Task};
use lean_report::{Report, unified_diff};
use lean_snapshot::Need;
use lean_store::{Change, Step};
use lean_text::{path as shown, t};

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
        .push(t!("undone", id = &undone.id, tool = undone.tool));
    for line in undone.lines {
        report.actions.push(format!("  {line}"));
    }
    isolated("repair", report, |_| {
        journal::mark_undone(&session.store, &undone.id)
    });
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
        if let Step::SetJobList {
            path,
            job,
            old,
            new,
        } = step
        {
            let name = format!("{} ({job})", shown(path));
            let line = |list| format!("{LIST_KEY}: {list}\n");
            report
                .diff
                .extend(unified_diff([&name, &name], &line(old), &line(new), 0));
        }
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
    if committed.is_some() || !done.effects.restored.is_empty() {
        let mut record = match &committed {
            Some(committed) => change_of(committed.summary.clone()),
            None => lean_snapshot::Change {
                time: session.snapshot().now,
                tool: tool.name().to_owned(),
                ..Default::default()
            },
        };
        record.effects = done.effects;
        isolated("repair", report, |_| {
            journal::add(&store, record).with_context(|| t!("not-recorded"))
        });
        session.reload();
    }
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
            command = input.command(tool, &["--rollback", &committed.summary.id])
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
        // What is back already must still not be asked for again.
        done.effects.restored.extend(plan.effects.restored);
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
