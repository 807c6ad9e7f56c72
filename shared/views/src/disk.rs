//! The heavy parts of the home.

use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Metric, Table};
use lean_snapshot::{HeavyPart, Need};
use lean_text::{disk_size, exact, t};

pub const VIEW: View = View::new("disk", draw).needs(&[Need::Disk]);

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let parts = input.snapshot.disk.get()?;
    if parts.is_empty() {
        return Ok(());
    }
    let mut table = Table::new(
        t!("disk-title"),
        [String::new(), t!("column-bytes"), t!("column-files")],
    );
    for name in HeavyPart::ALL.map(HeavyPart::name) {
        let Some(weight) = parts.get(name) else {
            continue;
        };
        table.row(
            [
                name.to_owned(),
                disk_size(weight.bytes),
                exact(weight.files),
            ],
            weight.bytes,
        );
        overview.metrics.push(
            Metric::new("disk_bytes", "The heavy parts of the home.", weight.bytes)
                .with("part", name),
        );
    }
    table.rank(usize::MAX);
    overview.tables.push(table);
    overview.sections.disk = Some(parts.clone());
    Ok(())
}
