//! What a view is, and what it gives.

use anyhow::Result;
use lean_analysis::{Input, MoreNeeds, no_more_needs};
use lean_report::{Breakdown, Metric, Table, Treemap, Trend, Week};
use lean_snapshot::Need;

use crate::sections::Sections;

#[derive(Clone, Copy)]
pub struct View {
    /// Names the view in a gap.
    pub family: &'static str,
    /// The parts of the snapshot that it reads.
    pub needs: &'static [Need],
    pub more_needs: MoreNeeds,
    /// It draws nothing else, so it can be skipped for a format that has neither.
    pub is_for_treemaps_and_metrics: bool,
    pub draw: Draw,
}

/// An error becomes a gap, and what was drawn before it stands.
type Draw = fn(Input, &mut Overview) -> Result<()>;

impl View {
    pub(crate) const fn new(family: &'static str, draw: Draw) -> Self {
        Self {
            family,
            needs: &[],
            more_needs: no_more_needs,
            is_for_treemaps_and_metrics: false,
            draw,
        }
    }

    pub(crate) const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub(crate) const fn for_treemaps_and_metrics(self) -> Self {
        Self {
            is_for_treemaps_and_metrics: true,
            ..self
        }
    }

    pub(crate) const fn more_needs(self, more_needs: MoreNeeds) -> Self {
        Self { more_needs, ..self }
    }
}

/// What all views have drawn.
#[derive(Default)]
pub struct Overview {
    pub tables: Vec<Table>,
    pub trends: Vec<Trend>,
    pub treemaps: Vec<Treemap>,
    pub metrics: Vec<Metric>,
    pub week: Option<Week>,
    pub breakdown: Option<Breakdown>,
    pub sections: Sections,
}
