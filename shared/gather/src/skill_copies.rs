//! The files of skills that share a name, to tell a redundant copy from someone's work.

use crate::skills::bundled_dir;
use anyhow::Result;
use lean_home::install::Install;
use lean_home::skills::{Content, Library, Records, Scan, Skill};
use lean_home::{Home, files};
use lean_snapshot::{Part, ProfileCopy, SkillCopy, Snapshot};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(crate) fn of_namesakes(
    snapshot: &Snapshot,
    install: &Part<Install>,
) -> Result<BTreeMap<PathBuf, Part<SkillCopy>>> {
    let library = snapshot.skills.get()?;
    let bundled = bundled_dir(snapshot, install);
    let mut copies = BTreeMap::new();
    for skill in library.namesakes().into_values().flatten() {
        copies.insert(
            skill.dir.clone(),
            read_copy(library, skill, bundled.as_deref()).into(),
        );
    }
    Ok(copies)
}

fn read_copy(library: &Library, skill: &Skill, bundled: Option<&Path>) -> Result<SkillCopy> {
    let content = Content::of(&skill.dir)?;
    let relative = library.relative(skill);
    let root = library.roots[skill.root].canonicalize()?;
    let real = skill.dir.canonicalize()?;
    let is_plain = real != root && real == root.join(relative) && !content.has_links();
    let is_shipped_there = bundled.is_some_and(|dir| dir.join(relative).join("SKILL.md").exists());
    Ok(SkillCopy {
        digests: content.digests()?,
        plain_dir: is_plain.then_some(real),
        is_maintained: skill.is_own() && is_shipped_there,
    })
}

/// What is left out is only said to differ.
pub(crate) fn differing_texts(snapshot: &Snapshot) -> Result<BTreeMap<PathBuf, String>> {
    let copies = snapshot.skill_copies.get()?;
    let mut texts = BTreeMap::new();
    for skills in snapshot.skills.get()?.namesakes().values() {
        let readable: Vec<_> = skills
            .iter()
            .filter_map(|skill| copies[&skill.dir].if_readable())
            .collect();
        for file in differing_files(&readable) {
            // A skill may keep its keys in a file such as .env.
            if files::name(file).starts_with('.') {
                continue;
            }
            for skill in skills {
                let path = skill.dir.join(file);
                if let Ok(text) = files::exact_text(&path) {
                    texts.insert(path, text.unwrap_or_default());
                }
            }
        }
    }
    Ok(texts)
}

fn differing_files<'a>(copies: &[&'a SkillCopy]) -> BTreeSet<&'a PathBuf> {
    let mut differing = BTreeSet::new();
    if let Some((first, others)) = copies.split_first() {
        for other in others {
            differing.extend(first.differing_files(other));
        }
    }
    differing
}

pub(crate) fn across_profiles(home: &Home) -> Result<BTreeMap<String, Vec<ProfileCopy>>> {
    let profiles = home.all_profiles()?;
    let mut shared = BTreeMap::new();
    if profiles.len() < 2 || profiles[0] != *home {
        return Ok(shared);
    }
    let scans: Vec<_> = profiles
        .iter()
        .map(|profile| Scan::of(&profile.join("skills")))
        .collect();
    let library = Library::read(&scans);
    // A profile's own check reports records and skills that cannot be read.
    let records: Vec<_> = library
        .roots
        .iter()
        .map(|root| Records::read(root).unwrap_or_default())
        .collect();
    let mut by_name = BTreeMap::<&str, Vec<&Skill>>::new();
    for skill in &library.skills {
        // Hermes itself gives each profile the bundled skills.
        if !records[skill.root].bundled.contains_key(&skill.name) {
            by_name.entry(&skill.name).or_default().push(skill);
        }
    }
    for (name, mut skills) in by_name {
        skills.dedup_by_key(|skill| skill.root);
        skills.dedup_by_key(|skill| skill.identity.as_ref().map(|identity| &identity.real_file));
        if skills.len() > 1
            && let Ok(copies) = profile_copies(&skills, &profiles)
        {
            shared.insert(name.to_owned(), copies);
        }
    }
    Ok(shared)
}

fn profile_copies(skills: &[&Skill], profiles: &[Home]) -> Result<Vec<ProfileCopy>> {
    let mut copies = Vec::new();
    for skill in skills {
        copies.push(ProfileCopy {
            profile: profiles[skill.root].profile(),
            digests: Content::of(&skill.dir)?.digests()?,
        });
    }
    Ok(copies)
}
