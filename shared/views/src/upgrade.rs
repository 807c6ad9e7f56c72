//! What another install would send.

use crate::prompt::{add_tiles, draw_measurement};
use crate::sections::Upgrade;
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::idle;
use lean_analysis::upgrade::{installs, predicted};
use lean_snapshot::Need;

pub const VIEW: View = View::new("upgrade", draw)
    .needs(&[Need::ShippedSkills])
    .more_needs(idle::needs);

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let live = &installs(input.snapshot)?.live.figures;
    let predicted = predicted(input)?;
    draw_measurement(&predicted, overview);
    add_tiles(input, &predicted.figures, overview);
    overview.sections.upgrade = Some(Upgrade {
        from: live.version.clone(),
        to: predicted.figures.version,
        live: live.platforms.clone(),
    });
    Ok(())
}
