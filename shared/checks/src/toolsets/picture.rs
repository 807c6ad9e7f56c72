//! Each toolset's cost beside its use, for `--show` and JSON. Raises no finding.

use super::rule::Lists;
use super::uses::Uses;
use super::{bytes_on, idle};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::Names;
use lean_home::dialect::Origin;
use lean_report::{Report, Table};
use lean_text::{exact, t};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const CHECK: Check = Check {
    family: "toolsets",
    rules: &[],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if !snapshot.thorough {
        return Ok(());
    }
    let lists = Lists::on_disk(snapshot)?;
    let platforms = snapshot.platforms()?;
    let mut effective: BTreeMap<&String, Names> = platforms
        .iter()
        .map(|platform| (platform, lists.effective(platform)))
        .collect();
    for (platform, names) in &mut effective {
        if lists.resolver.tools(platform).contains("kanban_show") {
            names.insert("kanban".to_owned());
        }
    }
    let resolved: Value = platforms
        .iter()
        .map(|platform| (platform.clone(), json!(lists.resolver.toolsets(platform))))
        .collect();
    let origin = snapshot.dialect().origin;
    let dialect = json!({"origin": origin.name(), "release": origin.release()});
    report.attach(
        "toolsets",
        json!({"resolved": resolved, "effective": effective, "dialect": dialect}),
    );

    let mut by_platform = Table::new(t!("lists-title"), []);
    let row = |(platform, names): (&&String, &Names)| {
        format!(
            "{platform}: {}",
            names.iter().cloned().collect::<Vec<_>>().join(" ")
        )
    };
    by_platform.footer.extend(effective.iter().map(row));
    match origin {
        Origin::Asked => {}
        Origin::Inferred { release } => by_platform.footer.push(t!("release-inferred", release)),
        Origin::Unknown { release } => by_platform.footer.push(t!("release-unknown", release)),
    }
    report.tables.push(by_platform);
    if snapshot.measured().is_none() {
        return Ok(());
    }
    let (uses, idle) = (Uses::calls(snapshot)?, idle::find(snapshot)?);
    let mut table = Table::new(
        t!("idle-title"),
        [
            String::new(),
            t!("column-bytes"),
            t!("column-calls"),
            t!("column-idle"),
        ],
    );
    let mut rows = serde_json::Map::new();
    for name in effective
        .values()
        .flatten()
        .collect::<std::collections::BTreeSet<_>>()
    {
        let bytes = platforms
            .iter()
            .filter_map(|platform| bytes_on(snapshot, platform, name))
            .max()
            .unwrap_or(0);
        let wasted = idle
            .iter()
            .find(|idle| crate::prompt::plain_name(&idle.group) == name)
            .map_or(0, |idle| idle.bytes);
        rows.insert(
            name.clone(),
            json!({"bytes": bytes, "calls": uses.count(name), "idle_bytes": wasted}),
        );
        if bytes > 0 {
            table.row(
                [
                    name.clone(),
                    exact(bytes),
                    exact(uses.count(name)),
                    exact(wasted),
                ],
                wasted,
            );
        }
    }
    table.rank(40);
    report.tables.push(table);
    report.data["toolsets"]["use"] = rows.into();
    Ok(())
}
