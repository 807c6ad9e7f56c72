//! Each platform's toolsets, and each toolset's cost beside its use.

use crate::sections::{DialectOrigin, ToolsetUse, Toolsets};
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::toolsets::sync::Lists;
use lean_analysis::toolsets::{Uses, bytes_on, idle};
use lean_report::Table;
use lean_snapshot::dialect::Origin;
use lean_snapshot::toolsets::KANBAN;
use lean_snapshot::{Names, Need};
use lean_text::{exact, t};
use std::collections::BTreeMap;

pub const VIEW: View = View::new("toolsets", draw)
    .needs(&[Need::Measurement])
    .more_needs(more_needs);

const MOST_TOOLSETS: usize = 60;
const HAS_IT: &str = "●";
const LACKS_IT: &str = "·";

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let mut needs = idle::needs(input)?;
    if input.snapshot.measured().is_some() {
        needs.push(Need::Usage);
    }
    Ok(needs)
}

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let lists = Lists::on_disk(input)?;
    let mut resolved = BTreeMap::new();
    let mut effective = BTreeMap::new();
    for platform in input.snapshot.platforms.get()? {
        let mut names = lists.effective(platform);
        // Where one key opens it for all platforms, it is no list's choice, but it costs all the
        // same.
        if lists.resolver.tools(platform).contains("kanban_show") {
            names.insert(KANBAN.to_owned());
        }
        effective.insert(platform.clone(), names);
        resolved.insert(platform.clone(), lists.resolver.toolsets(platform));
    }
    let origin = input.dialect().origin;

    let dialect = DialectOrigin {
        origin: origin.name(),
        release: origin.release(),
    };
    let section = overview.sections.toolsets.insert(Toolsets {
        resolved,
        effective,
        dialect,
        usage: None,
    });
    // The lists are shown also where the history cannot be read.
    let mut outcome = Ok(());
    if input.snapshot.measured().is_some() {
        match usage(input, &section.effective) {
            Ok(usage) => section.usage = Some(usage),
            Err(error) => outcome = Err(error),
        }
    }
    overview.tables.push(matrix(section, origin));
    outcome
}

/// A row for each toolset, the heaviest first, and a column for each platform.
fn matrix(toolsets: &Toolsets, origin: Origin) -> Table {
    let Toolsets {
        effective, usage, ..
    } = toolsets;
    let mut header = vec![String::new()];
    if usage.is_some() {
        header.extend([t!("column-bytes"), t!("column-calls")]);
    }
    header.extend(effective.keys().cloned());
    let mut table = Table::new(t!("lists-title"), header);
    for name in Names::from_iter(effective.values().flatten().cloned()) {
        let mut cells = vec![name.clone()];
        let mut bytes = 0;
        if let Some(usage) = usage {
            bytes = usage[&name].bytes;
            cells.extend([exact(bytes), exact(usage[&name].calls)]);
        }
        for names in effective.values() {
            let mark = if names.contains(&name) {
                HAS_IT
            } else {
                LACKS_IT
            };
            cells.push(mark.to_owned());
        }
        table.row(cells, bytes);
    }
    table.rank(MOST_TOOLSETS);
    // They have given the order. Bars would take the room of the platforms.
    for row in &mut table.rows {
        row.weight = 0;
    }
    match origin {
        Origin::Asked => {}
        Origin::Inferred { release } => table.footer.push(t!("release-inferred", release)),
        Origin::Unknown { release } => table.footer.push(t!("release-unknown", release)),
    }
    table
}

fn usage(
    input: Input,
    effective: &BTreeMap<String, Names>,
) -> Result<BTreeMap<String, ToolsetUse>> {
    let uses = Uses::new(input)?;
    let idle = idle::find(input)?;
    let mut usage = BTreeMap::new();
    for name in Names::from_iter(effective.values().flatten().cloned()) {
        let bytes = effective
            .keys()
            .map(|platform| bytes_on(input.snapshot, platform, &name))
            .max();
        let idle = idle.iter().find(|idle| idle.group.name() == name);
        let row = ToolsetUse {
            bytes: bytes.unwrap_or(0),
            calls: uses.count(&name),
            idle_bytes: idle.map_or(0, |idle| idle.bytes),
        };
        usage.insert(name, row);
    }
    Ok(usage)
}
