//! `--diff`, `--apply` and `--rollback`: the one path by which a home is changed.

use crate::isolation::isolated;
use crate::journal;
use crate::session::Session;
use crate::verification::{Verified, verified_plan};
use anyhow::{Context, Result};
use lean_analysis::{Input, Tool};
use lean_gather::change_of;
use lean_home::cron::LIST_KEY;
use lean_policy::PolicyEditor;
use lean_repair::Plan;
use lean_report::{Report, unified_diff};
use lean_snapshot::Need;
use lean_store::{Change, Step};
use lean_task::Task;
use lean_text::{path as shown, t};

/// The maker of the changes that `/lean` asks for.
pub(crate) const CHAT_TOOL: &str = "/lean";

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
    let mut has_changed_hermes = true;
    isolated("repair", report, |report| {
        if let Some(change) = journal::mark_undone(&session.store, &undone.id)? {
            for headline in &change.items {
                report.actions.push(t!("open-again", headline));
            }
            let own_dir = session.snapshot().home.relative(&session.store.dir);
            has_changed_hermes = change.paths.iter().any(|path| !path.starts_with(&own_dir));
        }
        Ok(())
    });
    session.reload();
    if has_changed_hermes
        && session
            .gather(&[Need::GatewayState])
            .running_gateway()
            .is_some()
    {
        report.actions.push(t!("undone-live"));
    }
    Ok(())
}

/// Gives whether every task could be planned.
pub(crate) fn preview(
    session: &mut Session,
    tasks: &[Task],
    may_grant: bool,
    headline: String,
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
    tell(report, &whole, headline, has_failed);
    !has_failed
}

/// `items` are the headlines of those that the tasks are for, if a report has numbered them.
pub(crate) fn apply(
    session: &mut Session,
    tasks: &[Task],
    items: Vec<String>,
    may_grant: bool,
    report: &mut Report,
) -> Result<()> {
    let store = session.store.clone();
    let _lock = store.lock()?;
    // Another run may have held the lock, and changed what was read before.
    session.reload();
    let tool = session.setup.tool;
    let home = session.snapshot().home.clone();
    let maker = if session.setup.is_in_chat {
        CHAT_TOOL
    } else {
        tool.name()
    };
    let mut change = store.begin(&home, maker, session.snapshot().now);
    let mut done = Plan::default();
    let mut has_failed = false;
    for task in tasks {
        has_failed |= !isolated("repair", report, |report| {
            let verified = verified_plan(session, task, may_grant, report)?;
            carry_out(session, verified, &mut change, &mut done)
        });
    }
    let committed = change.finish();
    if session.setup.is_in_chat {
        done.summary.retain(|line| !done.particulars.contains(line));
    }
    tell(report, &done, t!("changed"), has_failed);
    if committed.is_some() || !done.effects.restored.is_empty() {
        let mut record = match &committed {
            Some(committed) => change_of(committed.summary.clone()),
            None => lean_snapshot::Change {
                time: session.snapshot().now,
                tool: maker.to_owned(),
                ..Default::default()
            },
        };
        record.effects = done.effects;
        record.items = items;
        isolated("repair", report, |_| {
            journal::add(&store, record).with_context(|| t!("not-recorded"))
        });
        session.reload();
    }
    if let Some(committed) = committed {
        if let Some(latest) = done.takes_effect.iter().max() {
            report.actions.push(latest.advice(session.snapshot()));
        }
        if session.setup.is_in_chat {
            report.actions.push(t!("undo-in-chat"));
            return Ok(());
        }
        let input = session.input(&[]);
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

pub fn edit_policy(
    session: &mut Session,
    edit: impl FnOnce(&mut PolicyEditor) -> Result<()>,
) -> Result<()> {
    commit_choice(session, &[Need::StoredFiles], |input| {
        let mut plan = Plan::default();
        plan.edit_policy(input.snapshot, edit)?;
        Ok(plan)
    })
}

/// For an edit of the config that sets the checkup up, and changes no request.
pub fn edit_setup(session: &mut Session, plan: fn(Input) -> Result<Plan>) -> Result<()> {
    commit_choice(
        session,
        &[Need::Measurement, Need::Jobs, Need::Journal],
        plan,
    )
}

/// With a backup, as for any change. It is no repair, so only its id undoes it.
fn commit_choice(
    session: &mut Session,
    needs: &[Need],
    plan: impl FnOnce(Input) -> Result<Plan>,
) -> Result<()> {
    let store = session.store.clone();
    let _lock = store.lock()?;
    session.reload();
    let steps = plan(session.input(needs))?.steps;
    if !steps.is_empty() {
        let snapshot = session.snapshot();
        store.commit(
            &snapshot.home,
            lean_store::POLICY_TOOL,
            snapshot.now,
            &steps,
        )?;
        session.reload();
    }
    Ok(())
}
