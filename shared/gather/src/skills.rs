//! The skills of a home, and those that an install of Hermes ships.

use anyhow::Result;
use lean_home::install::Install;
use lean_home::skills::{self, Content, Folder, Library, Scan, Skill};
use lean_home::{Home, Names, files, usage};
use lean_snapshot::{BundledCopy, Edits, Part, Reliance, ShippedSkill, Snapshot};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub(crate) fn scan(snapshot: &Snapshot) -> Result<Vec<Scan>> {
    if snapshot.is_of_a_home() {
        Ok(skills::scan_home(
            &snapshot.home,
            snapshot.settings.get()?,
            snapshot.variables.get()?,
        ))
    } else {
        Ok(scan_folders(&snapshot.inputs))
    }
}

/// A repository links one skill into the folder of each agent. It counts once, where it really is.
fn scan_folders(folders: &[PathBuf]) -> Vec<Scan> {
    let mut seen = HashSet::new();
    let mut scans = Vec::new();
    for folder in folders {
        let mut scan = Scan::of(folder);
        let had_skills = !scan.skills.is_empty();
        for file in std::mem::take(&mut scan.skills) {
            // One that cannot be resolved cannot be read either, which is then reported.
            let real = file.canonicalize().unwrap_or(file.clone());
            if seen.insert(real.clone()) {
                scan.skills.push(real_place(file, &real));
            }
        }
        // A folder with no skill is reported as the wrong one, which one with only links is not.
        if !had_skills || !scan.skills.is_empty() || !scan.unreadable.is_empty() {
            scans.push(scan);
        }
    }
    scans
}

/// As it was typed, unless that leads through a link.
fn real_place(file: PathBuf, real: &Path) -> PathBuf {
    let is_linked = file.ancestors().any(Path::is_symlink);
    if !is_linked || !real.ends_with("SKILL.md") {
        return file;
    }
    let here = std::env::current_dir().unwrap_or_default();
    real.strip_prefix(here).unwrap_or(real).to_owned()
}

pub(crate) fn bundles(home: &Home) -> Result<Names> {
    let mut names = Names::new();
    for path in files::children(&home.join("skill-bundles"))? {
        if let Some((name, "yaml" | "yml")) = files::name(&path).rsplit_once('.') {
            names.insert(name.to_owned());
        }
    }
    Ok(names)
}

pub(crate) fn reliance(snapshot: &Snapshot, scans: &[Scan]) -> Result<Reliance> {
    let mut used = Names::new();
    for job in snapshot.jobs.get()? {
        used.extend(job.skill_names().map(str::to_owned));
    }
    for (name, record) in &snapshot.skill_records.get()?.usage {
        if record.uses > 0 {
            used.insert(name.clone());
        }
    }
    Ok(Reliance {
        used_skills: read_named(&used, scans),
        kanban_tasks: usage::kanban_tasks(&snapshot.home, snapshot.variables.get()?)?,
    })
}

/// A skill is nearly always named as its folder is, and then the others need not be read.
fn read_named(names: &Names, scans: &[Scan]) -> Vec<Skill> {
    let mut found = Vec::new();
    for scan in scans {
        for file in &scan.skills {
            let is_named = file
                .parent()
                .is_some_and(|dir| names.contains(&files::name(dir)));
            // The check of the skills reports one that cannot be read.
            if is_named && let Ok(skill) = Skill::read(file, &scan.root, 0) {
                found.push(skill);
            }
        }
    }
    let folders: Names = found.iter().map(|skill| skill.dir_name.clone()).collect();
    if folders != *names {
        found = Library::read(scans).skills;
        found.retain(|skill| names.contains(&skill.name) || names.contains(&skill.dir_name));
    }
    found
}

/// The folder of the skills that come with the installed Hermes, if it can be found.
pub(crate) fn bundled_dir(snapshot: &Snapshot, install: &Part<Install>) -> Option<PathBuf> {
    let named = snapshot
        .variables
        .if_readable()?
        .get("HERMES_BUNDLED_SKILLS");
    let told = snapshot
        .measured()
        .and_then(|found| found.facts.bundled_skills.clone());
    let dir = match named.map(PathBuf::from).or(told) {
        Some(dir) => dir,
        None => install.if_readable()?.bundled_skills()?,
    };
    dir.is_dir().then_some(dir)
}

pub(crate) fn bundled_copies(
    snapshot: &Snapshot,
    bundled: Option<&Library>,
) -> Result<BTreeMap<PathBuf, Part<BundledCopy>>> {
    let library = snapshot.skills.get()?;
    let records = snapshot.skill_records.get()?;
    let mut copies = BTreeMap::new();
    for skill in &library.skills {
        let Some(recorded) = records.bundled_hash(skill) else {
            continue;
        };
        let mut moved_to = None;
        if let Some(bundled) = bundled
            && let Some(shipped) = bundled
                .skills
                .iter()
                .rfind(|other| other.name == skill.name)
        {
            let path = bundled.relative(shipped);
            if !library.roots[0].join(path).exists() {
                moved_to = Some(path.to_owned());
            }
        }
        let copy = edits(skill, recorded, || bundled).map(|edits| BundledCopy { edits, moved_to });
        copies.insert(skill.dir.clone(), copy.into());
    }
    Ok(copies)
}

pub(crate) fn edits_of<'a>(
    snapshot: &Snapshot,
    place: usize,
    bundled: impl FnOnce() -> Option<&'a Library>,
) -> Result<Edits> {
    let skill = &snapshot.skills.get()?.skills[place];
    match snapshot.skill_records.get()?.bundled_hash(skill) {
        Some(recorded) => edits(skill, recorded, bundled),
        None => Ok(Edits::ByOwner),
    }
}

/// Most skills are as recorded, and then the install's own need not be read.
fn edits<'a>(
    skill: &Skill,
    recorded: &str,
    bundled: impl FnOnce() -> Option<&'a Library>,
) -> Result<Edits> {
    let content = Content::of(&skill.dir)?;
    // The oldest manifests have no hashes. A cache that cannot be read only differs; any other file
    // fails below.
    let is_as_recorded = content
        .bundled_hash(true)
        .is_ok_and(|hash| hash == recorded);
    if recorded.is_empty() || is_as_recorded {
        return Ok(Edits::None);
    }
    let without_caches = content.bundled_hash(false)?;
    if without_caches == recorded {
        Ok(Edits::CachesOnly)
    } else if shipped_hash(bundled(), &skill.name)? == Some(without_caches) {
        Ok(Edits::StaleRecord)
    } else {
        Ok(Edits::ByOwner)
    }
}

fn shipped_hash(bundled: Option<&Library>, name: &str) -> Result<Option<String>> {
    let Some(shipped) = bundled.and_then(|bundled| bundled.named(name).next()) else {
        return Ok(None);
    };
    Content::of(&shipped.dir)?.bundled_hash(false).map(Some)
}

/// `live` are the skills that come with the home's own install.
pub(crate) fn shipped_by_candidate(
    snapshot: &Snapshot,
    live: Option<&Library>,
) -> Result<Vec<ShippedSkill>> {
    let home = &snapshot.home;
    let mut shipped = Vec::new();
    let Some(dir) = &snapshot.candidate.get()?.facts.bundled_skills else {
        return Ok(shipped);
    };
    if live.is_some_and(|live| live.roots[0] == *dir) || home.join(".no-bundled-skills").exists() {
        return Ok(shipped);
    }
    let suppressed = files::text(&home.join("skills/.curator_suppressed"))?;
    let bundled = Library::read(&[Scan::of(dir)]);
    for skill in &bundled.skills {
        if suppressed.lines().any(|line| line.trim() == skill.name) {
            continue;
        }
        shipped.push(ShippedSkill {
            skill: Skill {
                dir: home.join("skills").join(bundled.relative(skill)),
                folder: Folder::Own,
                ..skill.clone()
            },
            hash: Content::of(&skill.dir)?.bundled_hash(false)?,
            live_hash: shipped_hash(live, &skill.name)?,
        });
    }
    Ok(shipped)
}
