//! What each skill costs in the index, beside its use.

use crate::sections::{InstalledSkill, Skills, SkillsIndex};
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::skills::{index_bytes, place, tiers, viewer_with_tools};
use lean_analysis::{Input, Tool};
use lean_report::Table;
use lean_snapshot::{Index, Need, Records, Skill, Snapshot, digest};
use lean_text::{exact, percent, size, t};
use std::collections::{BTreeMap, HashSet};

pub const VIEW: View =
    View::new("skills", draw).needs(&[Need::Skills, Need::SkillRecords, Need::Measurement]);
pub const TIERS: View = View::new("skills", draw_tiers).more_needs(needs_of_tiers);

/// The growth of this many days is projected over a year.
const LATELY: i64 = 90;
const MOST_CATEGORIES: usize = 8;
const MOST_SKILLS: usize = 8;
/// Hermes cuts each description short, so most skills cost about the same.
const OUTLIER_FACTOR: u64 = 2;

/// One platform's index.
struct Listing<'a> {
    platform: &'a str,
    index: Index<'a>,
    bytes: u64,
}

fn needs_of_tiers(input: &Input) -> Result<Vec<Need>> {
    if input.snapshot.policy.skills.tiers.is_some() {
        Ok(tiers::NEEDS.to_vec())
    } else {
        Ok(Vec::new())
    }
}

fn draw_tiers(input: Input, overview: &mut Overview) -> Result<()> {
    if input.snapshot.policy.skills.tiers.is_some() {
        let assigned = tiers::assign(input, &tiers::current_ledger(input.snapshot)?)?;
        overview.sections.tiers = Some(
            assigned
                .into_iter()
                .map(|(name, tier)| (name.to_owned(), tier))
                .collect(),
        );
    }
    Ok(())
}

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let snapshot = input.snapshot;
    let library = snapshot.skills.get()?;
    let records = snapshot.skill_records.get()?;
    if library.skills.is_empty() {
        return Ok(());
    }
    let mut listings = Vec::new();
    let mut digests = BTreeMap::new();
    for platform in snapshot.platforms.get()? {
        let index = Index::new(
            library,
            &viewer_with_tools(input, platform)?,
            input.dialect().skills,
        );
        let text = index.text();
        digests.insert(
            platform.clone(),
            SkillsIndex {
                bytes: text.len(),
                sha256: digest(text.as_bytes()),
            },
        );
        listings.push(Listing {
            platform,
            index,
            bytes: text.len() as u64,
        });
    }
    let Some(longest) = listings.iter().max_by_key(|listing| listing.bytes) else {
        return Ok(());
    };
    let mut categories = categories_table(&longest.index, records);
    categories.footer.push(size_line(longest));
    if snapshot.is_of_a_home() {
        categories.footer.push(saving_line(input, longest, records));
        categories
            .footer
            .push(growth_line(snapshot, longest, records));
    }
    overview.tables.push(categories);
    let outliers = outliers_table(&longest.index, records);
    if !outliers.rows.is_empty() {
        overview.tables.push(outliers);
    }
    overview.sections.skills = Some(Skills {
        index: digests,
        installed: installed(snapshot, &library.skills, &longest.index, records),
        archived: records.archived.clone(),
    });
    Ok(())
}

fn installed(
    snapshot: &Snapshot,
    skills: &[Skill],
    index: &Index,
    records: &Records,
) -> Vec<InstalledSkill> {
    let listed: HashSet<_> = index.skills().map(|skill| &skill.dir).collect();
    let mut installed = Vec::new();
    for skill in skills {
        let record = records.of(skill);
        installed.push(InstalledSkill {
            name: skill.name.clone(),
            path: place(snapshot, skill),
            category: skill.category.clone(),
            index_bytes: if listed.contains(&skill.dir) {
                index_bytes([skill])
            } else {
                0
            },
            body_bytes: skill.body.len(),
            uses: record.map(|record| record.uses),
            last_used: record.and_then(|record| record.last_used),
        });
    }
    installed
}

fn empty_table(title: String) -> Table {
    Table::new(
        title,
        [
            String::new(),
            t!("column-index"),
            t!("column-body"),
            t!("column-uses"),
            t!("column-last-use"),
        ],
    )
}

fn add_row(table: &mut Table, name: &str, bytes: u64, skills: &[&Skill], records: &Records) {
    let mut body_bytes = 0;
    let mut uses = 0;
    let mut last_used = None;
    for skill in skills {
        body_bytes += skill.body.len() as u64;
        if let Some(record) = records.of(skill) {
            uses += record.uses;
            last_used = last_used.max(record.last_used);
        }
    }
    let last_used = last_used.map_or("-".to_owned(), |time| time.date_naive().to_string());
    table.row(
        [
            name.to_owned(),
            exact(bytes),
            size(body_bytes),
            exact(uses),
            last_used,
        ],
        bytes,
    );
}

fn categories_table(index: &Index, records: &Records) -> Table {
    let mut table = empty_table(t!("categories-title"));
    for (category, members) in &index.categories {
        let bytes = index.category_text(category).len() as u64;
        add_row(
            &mut table,
            category,
            bytes,
            &Vec::from_iter(members.values().copied()),
            records,
        );
    }
    table.rank(MOST_CATEGORIES);
    table
}

/// The skills that cost far more than the usual one.
fn outliers_table(index: &Index, records: &Records) -> Table {
    let mut sizes = Vec::from_iter(index.skills().map(|skill| index_bytes([skill])));
    sizes.sort_unstable();
    let median = sizes.get(sizes.len() / 2).copied().unwrap_or(0);
    let mut table = empty_table(t!("skills-title"));
    for skill in index.skills() {
        let bytes = index_bytes([skill]);
        if bytes > median * OUTLIER_FACTOR {
            add_row(&mut table, &skill.name, bytes, &[skill], records);
        }
    }
    table.rank(MOST_SKILLS);
    table
}

fn size_line(listing: &Listing) -> String {
    let count = listing.index.skills().count() as u64;
    t!(
        "index-size",
        count,
        bytes = size(listing.bytes),
        at500 = size(listing.bytes * 500 / count.max(1))
    )
}

/// What there is to gain, beside the whole request.
fn saving_line(input: Input, listing: &Listing, records: &Records) -> String {
    let unused = listing
        .index
        .skills()
        .filter(|skill| records.of(skill).is_none_or(|record| record.uses == 0));
    let unused_bytes = index_bytes(unused);
    let bytes = size(unused_bytes);
    if let Some(measured) = input.snapshot.measured()
        && let Some(cost) = measured.figures.platforms.get(listing.platform)
    {
        let share = percent(unused_bytes, cost.total);
        return t!(
            "index-saving",
            bytes,
            share,
            total = size(cost.total),
            tools = size(cost.tools)
        );
    }
    t!(
        "index-saving-unmeasured",
        bytes,
        command = input.command(Tool::PromptSize, &["--show"])
    )
}

/// Where the index is heading.
fn growth_line(snapshot: &Snapshot, listing: &Listing, records: &Records) -> String {
    let mut gained = 0;
    for skill in listing.index.skills() {
        let made = match records.of(skill) {
            Some(record) if record.by_agent => record.created.or(skill.modified),
            _ => skill.modified,
        };
        let is_recent = made.is_some_and(|made| (snapshot.now - made).num_days() < LATELY);
        if is_recent && records.bundled_hash(skill).is_none() {
            gained += index_bytes([skill]);
        }
    }
    let projected = size(listing.bytes + gained * 365 / LATELY as u64);
    t!(
        "index-growth",
        days = LATELY,
        gained = size(gained),
        projected
    )
}
