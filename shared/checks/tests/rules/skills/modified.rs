use crate::support::*;
use lean_snapshot::{Edits, Snapshot};

const MODIFIED: &str = "skills/modified";
const FROZEN: &str = "skills/frozen";

fn home_with(edits: Edits) -> Snapshot {
    let mut home = healthy_home();
    add_bundled_skill(&mut home, "notes", edits);
    home
}

#[test]
fn a_skill_as_shipped_is_clean() {
    run(MODIFIED, &home_with(Edits::None)).assert_clean();
    run(FROZEN, &home_with(Edits::None)).assert_clean();
}

#[test]
fn an_edited_skill_is_modified_and_not_frozen() {
    run(MODIFIED, &home_with(Edits::ByOwner)).assert_note("notes");
    run(FROZEN, &home_with(Edits::ByOwner)).assert_clean();
}

#[test]
fn a_cache_or_a_stale_record_freezes_a_skill() {
    for edits in [Edits::CachesOnly, Edits::StaleRecord] {
        run(FROZEN, &home_with(edits)).assert_note("notes");
        run(MODIFIED, &home_with(edits)).assert_clean();
    }
}

#[test]
fn a_skill_at_its_old_path_is_frozen() {
    let mut home = home_with(Edits::None);
    let copy = edit(&mut home.bundled_copies)
        .get_mut(&skill("notes").dir)
        .unwrap();
    edit(copy).moved_to = Some("office/notes".into());
    assert_says(&run(FROZEN, &home).assert_note("notes"), "office/notes");
}

#[test]
fn nothing_is_hashed_for_notes_that_nobody_sees() {
    run_with(Notes::Hidden, MODIFIED, &home_with(Edits::ByOwner)).assert_clean();
}

#[test]
fn an_unreadable_copy_is_a_gap_and_the_others_are_judged() {
    let mut home = home_with(Edits::None);
    edit(&mut home.bundled_copies).insert(skill("notes").dir, unreadable());
    add_bundled_skill(&mut home, "diary", Edits::ByOwner);
    run(MODIFIED, &home)
        .take_gap("skills", DENIED)
        .assert_note("diary");
}
