//! What a view is, and what it gives.

use anyhow::Result;
use lean_analysis::{Input, MoreNeeds};
use lean_report::{Metric, Table, Treemap, Trend};
use lean_snapshot::Need;

use crate::sections::Sections;

#[derive(Clone, Copy)]
pub struct View {
    /// Names the view in a gap.
    pub family: &'static str,
    /// The parts of the snapshot that it reads.
    pub needs: &'static [Need],
    pub more_needs: MoreNeeds,
    /// An error becomes a gap, and what was drawn before it stands.
    pub draw: fn(Input, &mut Picture) -> Result<()>,
}

#[derive(Default)]
pub struct Picture {
    pub tables: Vec<Table>,
    pub trends: Vec<Trend>,
    pub treemaps: Vec<Treemap>,
    pub metrics: Vec<Metric>,
    pub sections: Sections,
}
