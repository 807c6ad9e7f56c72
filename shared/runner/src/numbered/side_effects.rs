//! A new baseline ends every finding that was held against the old one. So `keep` is tried in
//! memory first, and all that it would end must have been named.

use super::choice::{self, Chosen};
use super::{Verb, profile_key};
use crate::isolation::isolated;
use crate::profiles::collect;
use crate::session::Session;
use crate::setup::Setup;
use anyhow::{Result, anyhow};
use lean_policy::Policy;
use lean_report::{Finding, Item, Report};
use lean_snapshot::Part;
use lean_task::Task;
use lean_text::{list, t};
use std::collections::HashSet;

pub(super) fn refuse_those_that_hide_others(setup: &Setup, chosen: &mut [Chosen], today: &Report) {
    let mut named = HashSet::new();
    for item in chosen.iter().flat_map(|one| &one.item) {
        named.extend(item.findings.iter().map(|finding| finding.identity()));
    }
    for one in chosen {
        if one.item.is_err() {
            continue;
        }
        let after = check_as_if_kept(setup, one);
        let mut hidden = today.items();
        hidden.retain(|item| is_hidden(item, &after, &named));
        if !hidden.is_empty() {
            let others = list(hidden.iter().map(|item| &item.headline));
            one.item = Err(anyhow!(t!("keep-ends-others", others)));
        }
    }
}

fn is_hidden(item: &Item, after: &Report, named: &HashSet<String>) -> bool {
    if item.findings.is_empty() {
        return !after
            .items()
            .iter()
            .any(|left| left.details == item.details);
    }
    let left: HashSet<_> = after.problems().map(Finding::identity).collect();
    item.findings.iter().any(|finding| {
        let identity = finding.identity();
        !named.contains(&identity) && !left.contains(&identity)
    })
}

fn check_as_if_kept(setup: &Setup, chosen: &Chosen) -> Report {
    collect(setup, &|session, report| {
        let profile = profile_key(session);
        for task in choice::tasks(Verb::Keep, std::slice::from_ref(chosen), profile.as_deref()) {
            // A task that cannot be planned fails again, and is told, when it is carried out.
            isolated("repair", &mut Report::default(), |_| assume(session, &task));
        }
        session.check(&lean_checks::weekly(), report);
    })
}

/// Puts the policy or baseline that the task would write into the snapshot.
fn assume(session: &mut Session, task: &Task) -> Result<()> {
    let needs = lean_repair::needs(task, &session.snapshot().policy);
    let plan = lean_repair::plan(task, session.input(&needs), false)?;
    let snapshot = &mut session.gatherer.snapshot;
    for step in &plan.steps {
        let lean_store::Step::Replace { path, new, .. } = step else {
            continue;
        };
        if *path == snapshot.paths.policy {
            snapshot.policy = Policy::parse(new, path)?;
        } else if *path == snapshot.paths.baseline {
            snapshot.baseline = Part::Present(serde_json::from_str(new)?);
        }
    }
    Ok(())
}
