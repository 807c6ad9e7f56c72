//! A fix is data: the preview and the change come from one plan.

use std::path::PathBuf;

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
    Replace { path: PathBuf, old: Option<String>, new: String },
    /// Moves a folder into the backup, provided that it and its twin still have this digest.
    Retire { path: PathBuf, twin: PathBuf, digest: String },
    /// Empties a log that others hold open. With `keep_tail`, only that many bytes are backed up.
    Trim { path: PathBuf, keep_tail: Option<u64> },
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
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
    let text =
        diff.unified_diff().context_radius(context).header(names[0], names[1]).missing_newline_hint(false).to_string();
    text.lines().map(str::to_owned).collect()
}
