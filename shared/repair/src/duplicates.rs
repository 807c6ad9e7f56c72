//! Moves redundant copies of skills into the backup folder.

use crate::plan::{Plan, TakesEffect};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::skills::copies::{DUPLICATE_RULE, Version, choose, versions};
use lean_analysis::skills::place;
use lean_report::unified_diff;
use lean_snapshot::{Skill, Snapshot, digest_of_digests};
use lean_store::Step;
use lean_text::t;
use std::collections::BTreeSet;
use std::path::Path;

struct Move<'a> {
    skill: &'a Skill,
    /// The copy that stays.
    twin: &'a Skill,
    digest: String,
}

/// Folders, which can be asked for an overlap without going through them all.
#[derive(Default)]
struct Folders<'a>(BTreeSet<&'a Path>);

impl<'a> Folders<'a> {
    /// Whether one of them is this folder, or lies above or below it.
    fn overlap(&self, dir: &'a Path) -> bool {
        // Paths sort by their components, so what lies below a folder follows it at once.
        let has_one_below = self
            .0
            .range(dir..)
            .next()
            .is_some_and(|next| next.starts_with(dir));
        has_one_below || dir.ancestors().any(|above| self.0.contains(above))
    }
}

/// With `only`, other skills stay as they are.
pub(crate) fn plan(input: Input, plan: &mut Plan, only: Option<&[String]>) -> Result<()> {
    let snapshot = input.snapshot;
    let mut moves = Vec::new();
    for (name, skills) in snapshot.skills.get()?.namesakes() {
        if only.is_some_and(|names| !names.iter().any(|meant| meant == name)) {
            continue;
        }
        // The check reports a copy that cannot be read.
        let Ok(versions) = versions(snapshot, &skills) else {
            continue;
        };
        for other in &versions[1..] {
            plan.conflicts
                .extend(difference(snapshot, &versions[0], other)?);
        }
        if versions.len() > 1 {
            plan.left.push(t!("left-conflict", name));
        }
        for version in &versions {
            if version.copies.len() == 1 || input.accepts(DUPLICATE_RULE, name) {
                continue;
            }
            let choice = choose(snapshot, &version.copies)?;
            for skill in choice.movable {
                moves.push(Move {
                    skill,
                    twin: choice.kept,
                    digest: digest_of_digests(&version.files.digests),
                });
            }
        }
    }
    for Move {
        skill,
        twin,
        digest,
    } in without_overlaps(moves)
    {
        plan.steps.push(Step::Retire {
            path: skill.dir.clone(),
            twin: twin.dir.clone(),
            digest,
        });
        plan.summary.push(t!(
            "skill-moves",
            path = place(snapshot, skill),
            kept = place(snapshot, twin)
        ));
        plan.takes_effect.push(TakesEffect::AfterRestart);
    }
    Ok(())
}

/// Skills nest. Outer folders go first, and no move may touch a folder that another one relies on.
fn without_overlaps(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_key(|next| &next.skill.dir);
    let mut moved = Folders::default();
    let mut kept = Folders::default();
    let mut safe = Vec::new();
    for next in moves {
        if moved.overlap(&next.skill.dir)
            || kept.overlap(&next.skill.dir)
            || moved.overlap(&next.twin.dir)
        {
            continue;
        }
        moved.0.insert(&next.skill.dir);
        kept.0.insert(&next.twin.dir);
        safe.push(next);
    }
    safe
}

fn difference(snapshot: &Snapshot, one: &Version, other: &Version) -> Result<Vec<String>> {
    let texts = snapshot.differing_texts.get()?;
    let mut lines = Vec::new();
    for file in one.files.differing_files(other.files) {
        let old_path = one.copies[0].dir.join(file);
        let new_path = other.copies[0].dir.join(file);
        let from = snapshot.home.relative(&old_path);
        let to = snapshot.home.relative(&new_path);
        match (texts.get(&old_path), texts.get(&new_path)) {
            (Some(old), Some(new)) => lines.extend(unified_diff([&from, &to], old, new, 2)),
            _ => lines.push(t!("files-differ", from, to)),
        }
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::Folders;
    use std::path::Path;

    #[test]
    fn a_folder_overlaps_those_above_and_below_it_and_no_neighbour() {
        let folders = Folders(["/s/a-b", "/s/a/deep", "/s/c"].map(Path::new).into());
        for (dir, overlaps) in [
            ("/s/a", true),
            ("/s/c", true),
            ("/s/c/inner", true),
            ("/s/a/dee", false),
            ("/s/b", false),
        ] {
            assert_eq!(folders.overlap(Path::new(dir)), overlaps, "{dir}");
        }
    }
}
