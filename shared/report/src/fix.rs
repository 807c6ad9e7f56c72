//! A fix is data: the preview and the change come from one plan.

use std::path::PathBuf;

use similar::DiffOp;
use similar::algorithms::{Capture, Replace, myers};
use std::time::{Duration, Instant};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// What the steps do, for people.
    pub summary: Vec<String>,
    /// Differences that only a person can settle, for the preview.
    pub conflicts: Vec<String>,
    /// What was left undone, and why.
    pub left: Vec<String>,
    /// What a running agent needs before it has the change.
    pub needs: Vec<Need>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// `old` is `None` for a file that does not exist yet.
    Replace {
        path: PathBuf,
        old: Option<String>,
        new: String,
    },
    /// Moves a folder into the backup, provided that it and its twin still have this digest.
    Retire {
        path: PathBuf,
        twin: PathBuf,
        digest: String,
    },
    /// Empties a log that others hold open. With `keep_tail`, only that many bytes are backed up.
    Trim {
        path: PathBuf,
        keep_tail: Option<u64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    NextMessage,
    NewConversation,
    ReloadMcp,
    Restart,
}

/// With `context` unchanged lines around each change.
pub fn unified_diff(names: [&str; 2], old: &str, new: &str, context: usize) -> Vec<String> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    // The library's `TextDiff` would link every algorithm that it has, which is a tenth of a tool.
    let (mut capture, deadline) = (
        Replace::new(Capture::new()),
        Instant::now() + Duration::from_secs(1),
    );
    let Ok(()) = myers::diff_deadline(
        &mut capture,
        &old,
        0..old.len(),
        &new,
        0..new.len(),
        Some(deadline),
    );
    let mut lines = Vec::new();
    for hunk in similar::group_diff_ops(capture.into_inner().into_ops(), context) {
        let span = |range: fn(&DiffOp) -> std::ops::Range<usize>| {
            let length: usize = hunk.iter().map(|op| range(op).len()).sum();
            format!(
                "{},{length}",
                range(&hunk[0]).start + usize::from(length > 0)
            )
        };
        lines.push(format!(
            "@@ -{} +{} @@",
            span(DiffOp::old_range),
            span(DiffOp::new_range)
        ));
        let changes = hunk.iter().flat_map(|op| op.iter_changes(&old, &new));
        lines.extend(changes.map(|change| format!("{}{}", change.tag(), change.value())));
    }
    if lines.is_empty() {
        lines
    } else {
        [
            vec![format!("--- {}", names[0]), format!("+++ {}", names[1])],
            lines,
        ]
        .concat()
    }
}
