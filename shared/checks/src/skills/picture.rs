//! What each skill costs in the index, beside its use. For `--show` and JSON; raises no finding.

use super::{place, viewer};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::files;
use lean_home::skills::{Index, Records, Skill};
use lean_report::{Report, Table};
use lean_text::{exact, percent, size, t};
use serde_json::{Value, json};
use std::collections::HashSet;

pub const CHECK: Check = Check {
    family: "skills",
    rules: &[],
    run,
};

/// The growth of this many days is projected over a year.
const LATELY: i64 = 90;

fn line_bytes<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> u64 {
    skills
        .into_iter()
        .map(|skill| skill.index_line().len() as u64)
        .sum()
}

/// Body size, uses and last use of some skills.
fn use_cells(records: &Records, skills: &[&Skill]) -> [String; 3] {
    let used = || skills.iter().filter_map(|skill| records.of(skill));
    let last = used()
        .filter_map(|record| record.last_used)
        .max()
        .map_or("-".to_owned(), |time| time.date_naive().to_string());
    [
        size(skills.iter().map(|skill| skill.body.len() as u64).sum()),
        exact(used().map(|record| record.uses).sum()),
        last,
    ]
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let (library, records) = (snapshot.skills()?, snapshot.skill_records()?);
    if !snapshot.thorough || library.skills.is_empty() {
        return Ok(());
    }
    let mut indexes = Vec::new();
    for platform in snapshot.platforms()? {
        let index = Index::new(
            library,
            &viewer(snapshot, platform)?,
            snapshot.dialect().skills,
        );
        indexes.push((platform, index.text(), index));
    }
    let Some((platform, text, index)) = indexes.iter().max_by_key(|(_, text, _)| text.len()) else {
        return Ok(());
    };

    let header = || {
        [
            String::new(),
            t!("column-index"),
            t!("column-body"),
            t!("column-uses"),
            t!("column-last-use"),
        ]
    };
    let (mut categories, mut skills) = (
        Table::new(t!("categories-title"), header()),
        Table::new(t!("skills-title"), header()),
    );
    for (category, members) in &index.categories {
        let (bytes, members) = (
            index.category_text(category).len() as u64,
            Vec::from_iter(members.values().copied()),
        );
        categories.row(
            [(*category).to_owned(), exact(bytes)]
                .into_iter()
                .chain(use_cells(records, &members)),
            bytes,
        );
        for skill in members {
            let bytes = line_bytes([skill]);
            skills.row(
                [skill.name.clone(), exact(bytes)]
                    .into_iter()
                    .chain(use_cells(records, &[skill])),
                bytes,
            );
        }
    }
    categories.rank(12);
    skills.rank(15);
    skills
        .footer
        .extend(outlook(snapshot, platform, index, text.len() as u64)?);
    report.tables.extend([categories, skills]);

    let listed: HashSet<_> = index.skills().map(|skill| &skill.dir).collect();
    let describe = |skill: &Skill| {
        let record = records.of(skill);
        json!({
            "name": skill.name, "path": place(snapshot, skill), "category": skill.category,
            "index_bytes": if listed.contains(&skill.dir) { line_bytes([skill]) } else { 0 }, "body_bytes": skill.body.len(),
            "uses": record.map(|record| record.uses), "last_used": record.and_then(|record| record.last_used),
        })
    };
    let digest = |(platform, text, _): &(&String, String, _)| {
        (
            (*platform).clone(),
            json!({"bytes": text.len(), "sha256": files::digest(text.as_bytes())}),
        )
    };
    let installed: Value = library.skills.iter().map(describe).collect();
    let index: Value = indexes.iter().map(digest).collect();
    report.attach(
        "skills",
        json!({"index": index, "installed": installed, "archived": records.archived}),
    );
    Ok(())
}

/// What there is to gain, beside the whole request, and where the index is heading.
fn outlook(snapshot: &Snapshot, platform: &str, index: &Index, bytes: u64) -> Result<Vec<String>> {
    let (records, count) = (snapshot.skill_records()?, index.skills().count() as u64);
    let unused = line_bytes(
        index
            .skills()
            .filter(|skill| records.of(skill).is_none_or(|record| record.uses == 0)),
    );
    let mut lines = vec![t!(
        "index-size",
        count,
        bytes = size(bytes),
        at500 = size(bytes * 500 / count.max(1))
    )];
    if snapshot.inputs.is_empty() {
        lines.push(
            match snapshot
                .measured()
                .and_then(|found| found.figures.platforms.get(platform))
            {
                Some(cost) => t!(
                    "index-saving",
                    bytes = size(unused),
                    share = percent(unused, cost.total),
                    total = size(cost.total),
                    tools = size(cost.tools)
                ),
                None => t!(
                    "index-saving-unmeasured",
                    bytes = size(unused),
                    command = snapshot.command("prompt-size", &["--show"])
                ),
            },
        );
        let is_recent = |skill: &&Skill| {
            let made = records
                .of(skill)
                .filter(|record| record.by_agent)
                .and_then(|record| record.created);
            made.or_else(|| files::modified(&skill.dir.join("SKILL.md")))
                .is_some_and(|made| (snapshot.now - made).num_days() < LATELY)
        };
        let gained = line_bytes(
            index
                .skills()
                .filter(|skill| records.bundled_hash(skill).is_none())
                .filter(is_recent),
        );
        lines.push(t!(
            "index-growth",
            days = LATELY,
            gained = size(gained),
            projected = size(bytes + gained * 365 / LATELY as u64)
        ));
    }
    Ok(lines)
}
