//! `weekly-checkup changes`: what was changed, when, and what it saved.

use crate::sections::{ChangeRecord, RecordedSaving};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::spend::predictions::{outcome, saved_a_month};
use lean_analysis::spend::{self, Account, Payer};
use lean_snapshot::{Change, Cut, Names, Need, Snapshot, WEEKS_READ, local_time};
use lean_text::{exact, list, path as shown, rounded, t};
use std::collections::{BTreeMap, BTreeSet};

pub fn needs() -> Vec<Need> {
    [spend::NEEDS, &[Need::Backups]].concat()
}

/// The oldest first. What an earlier release changed is known only by its backup.
pub fn records(input: Input) -> Result<Vec<ChangeRecord>> {
    let snapshot = input.snapshot;
    let journal = &snapshot.journal.get()?.changes;
    let mut changes = snapshot.backups.get()?.clone();
    changes.retain(|backup| journal.iter().all(|change| change.id != backup.id));
    changes.extend_from_slice(journal);
    changes.sort_by_key(|change| change.time);

    let account = Account::of(snapshot)?;
    let mut records = Vec::new();
    for (place, change) in changes.iter().enumerate() {
        records.push(record(&account, change, &changes[place + 1..]));
    }
    Ok(records)
}

fn record(account: &Account, change: &Change, later: &[Change]) -> ChangeRecord {
    let predictions = &change.effects.predictions;
    let mut record = ChangeRecord {
        id: change.id.clone(),
        time: change.time,
        tool: change.tool.clone(),
        undone: change.undone,
        files: change.paths.iter().map(shown).collect(),
        cuts: change.effects.cuts.clone(),
        restored: change.effects.restored.clone(),
        predicted_tokens_a_month: None,
        recorded: None,
    };
    if !predictions.is_empty() && !change.undone {
        let outcome = outcome(account, change, later);
        record.predicted_tokens_a_month = Some(saved_a_month(predictions));
        record.recorded = Some(RecordedSaving {
            requests: outcome.requests,
            tokens: outcome.tokens,
            tokens_as_before: outcome.tokens_as_before,
            is_partial: outcome.is_partial,
        });
    }
    record
}

pub fn lines(snapshot: &Snapshot, records: &[ChangeRecord]) -> Vec<String> {
    if records.is_empty() {
        return vec![t!("changes-none")];
    }
    let mut lines = Vec::new();
    for record in records {
        let time = local_time(record.time);
        lines.push(
            format!("{time}  {}  {}", record.tool, record.id)
                .trim_end()
                .to_owned(),
        );
        for line in details(snapshot, record) {
            lines.push(format!("  {line}"));
        }
    }
    lines
}

fn details(snapshot: &Snapshot, record: &ChangeRecord) -> Vec<String> {
    let mut lines = cut_lines(snapshot, &record.cuts);
    if !record.restored.is_empty() {
        let names: Names = record.restored.iter().map(name_of).collect();
        lines.push(t!("change-restored", names = list(names)));
    }
    if lines.is_empty() {
        lines.push(t!("change-files", files = list(&record.files)));
    }
    if record.undone {
        lines.push(t!("change-undone"));
    }
    if let Some(saved) = record.predicted_tokens_a_month {
        let tokens = rounded(saved.unsigned_abs());
        lines.push(if saved >= 0 {
            t!("change-predicted", tokens)
        } else {
            t!("change-predicted-more", tokens)
        });
    }
    lines.extend(record.recorded.as_ref().map(recorded_line));
    lines
}

fn name_of(cut: &Cut) -> String {
    cut.tool().unwrap_or(cut.group()).to_owned()
}

fn cut_lines(snapshot: &Snapshot, cuts: &BTreeSet<Cut>) -> Vec<String> {
    let mut places_by_name = BTreeMap::<String, Names>::new();
    let mut deferred = Names::new();
    for cut in cuts {
        let place = match cut {
            Cut::SwitchedOff { .. } => continue,
            Cut::FromPlatform { platform, .. } => platform.clone(),
            Cut::FromJob { job, .. } => Payer::Job(job).label(snapshot),
            Cut::FromServer { group, .. } => group.clone(),
            Cut::Deferral { tool, .. } => {
                deferred.insert(tool.clone());
                continue;
            }
        };
        places_by_name
            .entry(name_of(cut))
            .or_default()
            .insert(place);
    }
    // What went from the same places shares a line.
    let mut names_by_places = BTreeMap::<Names, Vec<String>>::new();
    for (name, places) in places_by_name {
        names_by_places.entry(places).or_default().push(name);
    }
    let mut lines = Vec::new();
    for (places, names) in names_by_places {
        lines.push(t!(
            "change-removed",
            names = list(names),
            places = list(places)
        ));
    }
    if !deferred.is_empty() {
        lines.push(t!("change-deferred", names = list(deferred)));
    }
    lines
}

fn recorded_line(recorded: &RecordedSaving) -> String {
    if recorded.requests == 0 {
        return t!("change-no-requests");
    }
    let requests = exact(recorded.requests);
    let now = rounded(recorded.tokens / recorded.requests);
    let before = rounded(recorded.tokens_as_before / recorded.requests);
    let tokens = rounded(recorded.tokens.abs_diff(recorded.tokens_as_before));
    let period = if recorded.is_partial {
        t!("change-last-weeks", weeks = WEEKS_READ)
    } else {
        t!("change-since")
    };
    if recorded.tokens <= recorded.tokens_as_before {
        t!("change-recorded", period, requests, now, before, tokens)
    } else {
        t!(
            "change-recorded-more",
            period,
            requests,
            now,
            before,
            tokens
        )
    }
}
