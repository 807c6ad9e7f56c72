//! The fixed cost of each request, compared from one set of figures to another.

mod difference;
mod following;
mod job_saving;
mod labels;
mod saving;

pub use difference::{Increase, Pair, comparable, largest_gains, settled_prompt, version_change};
pub use job_saving::{JobSaving, MeasuredJobs};
pub use labels::{group_label, section_label};
pub use saving::Saving;

use lean_snapshot::{Figures, PromptBaseline, Snapshot};

/// The baseline, if it comes from the same source as today's figures. The check of growth reports
/// any other.
pub fn baseline_for<'a>(snapshot: &'a Snapshot, today: &Figures) -> Option<&'a PromptBaseline> {
    let baseline = snapshot.baseline.if_readable()?.prompt.as_ref()?;
    (baseline.figures.source == today.source).then_some(baseline)
}
