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

const MOST_TOOLSETS: usize = 40;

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
    overview.tables.push(lists_table(&effective, origin));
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
    if input.snapshot.measured().is_some() {
        let usage = usage(input, &section.effective)?;
        overview.tables.push(usage_table(&usage));
        section.usage = Some(usage);
    }
    Ok(())
}

fn lists_table(effective: &BTreeMap<String, Names>, origin: Origin) -> Table {
    let mut table = Table::new(t!("lists-title"), []);
    for (platform, names) in effective {
        table.footer.push(format!(
            "{platform}: {}",
            Vec::from_iter(names.clone()).join(" ")
        ));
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

fn usage_table(usage: &BTreeMap<String, ToolsetUse>) -> Table {
    let mut table = Table::new(
        t!("idle-title"),
        [
            String::new(),
            t!("column-bytes"),
            t!("column-calls"),
            t!("column-idle"),
        ],
    );
    for (name, row) in usage {
        if row.bytes > 0 {
            table.row(
                [
                    name.clone(),
                    exact(row.bytes),
                    exact(row.calls),
                    exact(row.idle_bytes),
                ],
                row.idle_bytes,
            );
        }
    }
    table.rank(MOST_TOOLSETS);
    table
}
