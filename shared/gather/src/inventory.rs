//! Takes today's inventory, and finds the copies that Hermes and the repairs have kept.

use anyhow::{Result, bail};
use lean_home::dotenv::Variables;
use lean_home::secrets::Secrets;
use lean_home::skills::Scan;
use lean_home::{Home, Names, Settings, cron, files};
use lean_snapshot::{Belongings, ConfigParts, Inventory, Snapshot, Spare, SpareContent};
use std::cmp::Reverse;
use std::path::Path;
use walkdir::WalkDir;

/// How each release's own SOUL.md begins, and more bytes than any has.
const STOCK_SOUL_START: &str = "You are Hermes Agent, ";
const STOCK_SOUL_BYTES: usize = 1000;

/// Where copies lie below the home, and how deep.
const SPARE_FOLDERS: [(&str, usize); 7] = [
    ("", 1),
    ("cron", 1),
    ("memories", 1),
    ("state-snapshots", 3),
    ("backups", 3),
    ("lean/backups", 4),
    ("skills/.curator_backups", 2),
];
const MOST_SPARES: usize = 100;

pub(crate) fn take(snapshot: &Snapshot, scans: &[Scan], secrets: &Secrets) -> Result<Belongings> {
    let home = &snapshot.home;
    let mut inventory = Inventory {
        taken: snapshot.now,
        refuses_bundled_skills: home.join(".no-bundled-skills").exists(),
        variables: Inventory::variables_of(&snapshot.variables.get()?.file),
        config: ConfigParts::of(snapshot.settings.get()?),
        ..Inventory::default()
    };
    for job in snapshot.jobs.get()?.iter().filter(|job| job.is_endless) {
        let name = if job.is_named_by_prompt {
            job.id.clone()
        } else {
            secrets.mask_foreign(&job.name)
        };
        inventory.jobs.insert(job.id.clone(), name);
    }
    for scan in scans {
        // What is behind a closed door is not lost.
        if let Some(cause) = scan.unreadable.first() {
            bail!("{cause}");
        }
        for file in &scan.skills {
            inventory.skills.extend(file.parent().map(files::name));
        }
    }
    for name in Inventory::TEXTS {
        let bytes = own_bytes(&home.join(name))?;
        if bytes > 0 {
            inventory.texts.insert(name.to_owned(), bytes);
        }
    }
    let mut dangling_plugins = Names::new();
    for path in files::children(&home.join("plugins"))? {
        if !path.exists() {
            dangling_plugins.insert(files::name(&path));
        } else if path.is_dir() && !files::children(&path)?.is_empty() {
            inventory.plugins.insert(files::name(&path));
        }
    }
    Ok(Belongings {
        inventory,
        dangling_plugins,
    })
}

/// The text that Hermes puts in place of a missing SOUL.md is not the owner's.
fn own_bytes(path: &Path) -> Result<u64> {
    let text = files::text(path)?;
    let text = text.trim();
    let is_stock = text.starts_with(STOCK_SOUL_START)
        && text.len() < STOCK_SOUL_BYTES
        && text.lines().count() == 1;
    // Early installers wrote a heading and one comment, which later releases replace.
    let is_scaffold = text.starts_with("# Hermes Agent Persona")
        && text
            .split_once("-->")
            .is_some_and(|(_, rest)| rest.is_empty());
    Ok(if is_stock || is_scaffold {
        0
    } else {
        text.len() as u64
    })
}

/// The newest first. One that cannot be read is no copy.
pub(crate) fn spares(home: &Home) -> Vec<Spare> {
    let mut paths = Vec::new();
    for (folder, depth) in SPARE_FOLDERS {
        let walk = WalkDir::new(home.join(folder)).max_depth(depth);
        for entry in walk.into_iter().flatten() {
            if entry.file_type().is_file() {
                paths.push(entry.into_path());
            }
        }
    }
    paths.sort_by_cached_key(|path| Reverse(files::modified(path)));
    let spares = paths.into_iter().filter_map(|path| {
        let content = content_of(home, &path)?;
        Some(Spare { path, content })
    });
    spares.take(MOST_SPARES).collect()
}

fn content_of(home: &Home, path: &Path) -> Option<SpareContent> {
    let name = files::name(path);
    if name.contains("jobs.json") {
        let ids = cron::read_jobs(path).ok()?.into_iter().map(|job| job.id);
        return Some(SpareContent::Jobs(ids.collect()));
    }
    if name.contains("config.yaml") {
        let settings = Settings::read(path).ok()?;
        return Some(SpareContent::Config(ConfigParts::of(&settings)));
    }
    if name.starts_with(".env") {
        let variables = Variables::read_file(path).ok()?;
        return Some(SpareContent::Variables(Inventory::variables_of(&variables)));
    }
    if name == "skills.tar.gz" {
        return Some(SpareContent::SkillsArchive);
    }
    if name.ends_with(".zip") && path.starts_with(home.join("backups")) {
        return Some(SpareContent::HomeArchive);
    }
    let texts = Inventory::TEXTS.map(|text| files::name(Path::new(text)));
    Some(SpareContent::Text {
        name: texts.into_iter().find(|text| name.starts_with(text))?,
        bytes: own_bytes(path).ok()?,
    })
}
