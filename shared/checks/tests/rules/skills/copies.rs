use crate::support::*;
use lean_snapshot::{Digests, Folder, Part, SkillCopy, Snapshot};

const DUPLICATE: &str = "skills/duplicate";
const CONFLICT: &str = "skills/conflict";

fn add_copy(home: &mut Snapshot, path: &str, digest: &str) {
    let dir = add_skill(home, path).dir.clone();
    let copy = SkillCopy {
        digests: Digests::from([("SKILL.md".into(), digest.to_owned())]),
        plain_dir: Some(dir.clone()),
        is_maintained: false,
    };
    edit(&mut home.skill_copies).insert(dir, Part::Present(copy));
}

fn home_with_twins() -> Snapshot {
    let mut home = healthy_home();
    add_copy(&mut home, "old/notes", "same");
    add_copy(&mut home, "new/notes", "same");
    home
}

#[test]
fn identical_copies_are_a_duplicate_that_can_be_fixed() {
    let home = home_with_twins();
    let finding = run(DUPLICATE, &home).assert_warning("notes");
    assert_eq!(fix(&finding), Some("skill-audit --apply"));
    run(CONFLICT, &home).assert_clean();
}

#[test]
fn copies_that_differ_are_a_conflict_with_no_fix() {
    let mut home = healthy_home();
    add_copy(&mut home, "old/notes", "one");
    add_copy(&mut home, "new/notes", "another");
    let finding = run(CONFLICT, &home).assert_warning("notes");
    assert_eq!(fix(&finding), None);
    assert_says(&finding, "skill-audit --diff");
    run(DUPLICATE, &home).assert_clean();
}

#[test]
fn the_same_files_under_two_names_are_no_duplicate() {
    let mut home = healthy_home();
    add_copy(&mut home, "notes", "same");
    add_copy(&mut home, "diary", "same");
    run(DUPLICATE, &home).assert_clean();
}

#[test]
fn where_hermes_picks_one_it_is_a_note() {
    let mut home = home_with_twins();
    edit(&mut home.skills).skills[1].folder = Folder::External;
    run(DUPLICATE, &home).assert_warning("notes");

    dialect(&mut home).skills.nearer_folder_wins = true;
    run(DUPLICATE, &home).assert_note("notes");
}

#[test]
fn copies_that_jobs_name_by_path_are_not_moved() {
    let mut home = home_with_twins();
    add_job(&mut home, "digest").skills = strings(&["old/notes", "new/notes"]);
    assert_eq!(fix(&run(DUPLICATE, &home).assert_warning("notes")), None);
}

#[test]
fn an_unreadable_copy_is_a_gap() {
    let mut home = home_with_twins();
    edit(&mut home.skill_copies).insert(skill("old/notes").dir, unreadable());
    run(CONFLICT, &home).assert_gap("skills", DENIED);
}

#[test]
fn a_skill_that_could_not_be_read_is_a_gap() {
    let mut home = home_with_twins();
    edit(&mut home.skills).unreadable.push(DENIED.to_owned());
    run(DUPLICATE, &home)
        .take_gap("skills", DENIED)
        .assert_warning("notes");
}

#[test]
fn a_named_folder_without_skills_is_a_gap() {
    let mut home = healthy_home();
    home.inputs = vec!["/hermes/skills".into()];
    run(CONFLICT, &home).assert_gap("skills", "/hermes/skills");
}
