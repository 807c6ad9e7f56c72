//! Plans the move of redundant copies into the backup folder.

use super::copies::{DUPLICATE, Version, versions};
use super::place;
use crate::{Draft, Snapshot};
use anyhow::Result;
use lean_home::files;
use lean_home::skills::{Content, Skill, digest_of_tree};
use lean_report::{Need, Step, unified_diff};
use lean_text::t;
use std::path::{Path, PathBuf};

pub(super) struct Choice<'a> {
    pub kept: &'a Skill,
    pub movable: Vec<&'a Skill>,
}

fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// Whether this copy is the home's own to move, with nothing that leads to it or through it.
fn is_ours(snapshot: &Snapshot, skill: &Skill) -> Result<bool> {
    let library = snapshot.skills()?;
    let (root, relative) = (
        library.roots[skill.root].canonicalize()?,
        library.relative(skill),
    );
    let real = root.join(relative);
    let is_named_by_path =
        |name: &String| name.contains(['/', ':']) && Path::new(&name.replace(':', "/")) == relative;
    Ok(snapshot.inputs.is_empty()
        && skill.root == 0
        && real != root
        && skill.dir.canonicalize()? == real
        && !library.roots[1..]
            .iter()
            .any(|external| overlap(external, &real))
        && !library.linked.iter().any(|target| overlap(target, &real))
        && !snapshot
            .skill_records()?
            .hub
            .iter()
            .any(|dir| overlap(dir, &skill.dir))
        && !snapshot
            .jobs()?
            .iter()
            .flat_map(|job| &job.skills)
            .any(is_named_by_path)
        && !Content::of(&skill.dir)?.has_links())
}

/// Keeps a copy that is not ours to move, else the one that updates maintain, else the oldest.
pub(super) fn choose<'a>(snapshot: &Snapshot, copies: &[&'a Skill]) -> Result<Choice<'a>> {
    let library = snapshot.skills()?;
    let is_maintained = |skill: &Skill| {
        let bundled = snapshot.bundled_skills().filter(|_| skill.root == 0);
        bundled.is_some_and(|bundled| {
            bundled.roots[0]
                .join(library.relative(skill))
                .join("SKILL.md")
                .exists()
        })
    };
    let rank = |skill: &&'a Skill| {
        Ok((
            is_ours(snapshot, skill)?,
            !is_maintained(skill),
            files::modified(&skill.dir.join("SKILL.md")),
            *skill,
        ))
    };
    let mut ranked = copies.iter().map(rank).collect::<Result<Vec<_>>>()?;
    ranked.sort_by_key(|(is_ours, is_frozen, modified, _)| (*is_ours, *is_frozen, *modified));
    Ok(Choice {
        kept: ranked[0].3,
        movable: ranked[1..]
            .iter()
            .filter(|copy| copy.0)
            .map(|copy| copy.3)
            .collect(),
    })
}

pub(super) fn plan(draft: &mut Draft) -> Result<()> {
    let (snapshot, plan) = (draft.snapshot, &mut draft.plan);
    let mut moves = Vec::new();
    for (name, skills) in snapshot.skills()?.namesakes() {
        // The check reports a copy that cannot be read.
        let Ok(versions) = versions(&skills) else {
            continue;
        };
        for other in &versions[1..] {
            plan.conflicts
                .extend(difference(snapshot, &versions[0], other));
        }
        plan.left
            .extend((versions.len() > 1).then(|| t!("left-conflict", name)));
        for version in versions
            .iter()
            .filter(|version| version.copies.len() > 1 && !snapshot.accepts(DUPLICATE, name))
        {
            let choice = choose(snapshot, &version.copies)?;
            moves.extend(choice.movable.iter().map(|skill| (*skill, choice.kept)));
        }
    }
    // Skills nest. Outer folders go first, and no move may touch a folder that another one relies on.
    moves.sort_by_key(|(skill, _)| &skill.dir);
    let (mut moved, mut kept) = (Vec::<&PathBuf>::new(), Vec::<&PathBuf>::new());
    for (skill, twin) in moves {
        if moved
            .iter()
            .chain(&kept)
            .any(|dir| overlap(dir, &skill.dir))
            || moved.iter().any(|dir| overlap(dir, &twin.dir))
        {
            continue;
        }
        moved.push(&skill.dir);
        kept.push(&twin.dir);
        plan.steps.push(Step::Retire {
            path: skill.dir.clone(),
            twin: twin.dir.clone(),
            digest: digest_of_tree(&twin.dir)?,
        });
        plan.summary.push(t!(
            "skill-moves",
            path = place(snapshot, skill),
            kept = place(snapshot, twin)
        ));
        plan.needs.push(Need::Restart);
    }
    Ok(())
}

fn difference(snapshot: &Snapshot, one: &Version, other: &Version) -> Vec<String> {
    let of_file = |file: &PathBuf| {
        let paths = [one, other].map(|version| version.copies[0].dir.join(file));
        let [from, to] = paths.each_ref().map(|path| snapshot.home.relative(path));
        // A skill may keep its keys in a file such as .env.
        let is_hidden = files::name(file).starts_with('.');
        match paths.map(|path| files::exact_text(&path).map(Option::unwrap_or_default)) {
            [Ok(old), Ok(new)] if !is_hidden => unified_diff([&from, &to], &old, &new, 2),
            _ => vec![t!("files-differ", from, to)],
        }
    };
    one.differing_files(other)
        .into_iter()
        .flat_map(of_file)
        .collect()
}
