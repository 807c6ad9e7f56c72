//! Archives idle skills through `skills.disabled`, and lists them again.

use crate::builder::PlanBuilder;
use crate::plan::TakesEffect;
use anyhow::{Result, ensure};
use lean_analysis::skills::tiers::{DISABLED, Moves, assign, current_ledger, moves};
use lean_snapshot::Ledger;
use lean_text::t;

pub(crate) fn apply(builder: &mut PlanBuilder) -> Result<()> {
    let input = builder.input;
    if input.snapshot.policy.skills.tiers.is_none() {
        return Ok(());
    }
    let ledger = current_ledger(input.snapshot)?;
    let moves = moves(&assign(input, &ledger)?, &ledger);
    if moves.to_archive.is_empty() && moves.to_wake.is_empty() && ledger.woken.is_empty() {
        return Ok(());
    }
    carry_out(builder, ledger, moves)
}

/// Nothing else moves.
pub(crate) fn wake(builder: &mut PlanBuilder, names: &[String]) -> Result<()> {
    let ledger = current_ledger(builder.input.snapshot)?;
    let mut moves = Moves::default();
    for name in names {
        ensure!(ledger.archived.contains(name), t!("not-archived", name));
        moves.to_wake.insert(name.clone());
    }
    carry_out(builder, ledger, moves)
}

fn carry_out(builder: &mut PlanBuilder, mut ledger: Ledger, moves: Moves) -> Result<()> {
    let snapshot = builder.input.snapshot;
    let Moves {
        to_archive,
        to_wake,
    } = moves;
    let added = Vec::from_iter(to_archive.clone());
    builder.change_list(
        &DISABLED,
        |name| !to_wake.contains(name),
        &added,
        TakesEffect::NewConversation,
    )?;
    for name in &to_wake {
        ledger.wake(name, snapshot.now);
    }
    for name in to_archive {
        ledger.woken.remove(&name);
        ledger.archived.insert(name);
    }
    builder
        .plan
        .write_json(snapshot.ledger_file.get()?, &ledger)
}
