use crate::support::*;
use lean_snapshot::{Edits, ShippedSkill, Snapshot};

const ADDED: &str = "upgrade/skill-added";
const RETURNS: &str = "upgrade/skill-returns";
const SKIPPED: &str = "upgrade/skill-skipped";

fn home_whose_candidate_ships_notes() -> Snapshot {
    let mut home = healthy_home();
    edit(&mut home.shipped_skills).push(ShippedSkill {
        skill: skill("notes"),
        hash: "new".to_owned(),
        live_hash: None,
    });
    home
}

#[test]
fn a_skill_that_the_home_never_had_is_added() {
    let home = home_whose_candidate_ships_notes();
    run(ADDED, &home).assert_warning("notes");
    run(RETURNS, &home).assert_clean();
}

#[test]
fn an_archived_skill_returns() {
    let mut home = home_whose_candidate_ships_notes();
    edit(&mut home.skill_records).archived = names(&["notes"]);
    run(RETURNS, &home).assert_warning("notes");
    run(ADDED, &home).assert_clean();
}

#[test]
fn a_skill_that_the_live_install_ships_too_is_no_change() {
    let mut home = home_whose_candidate_ships_notes();
    edit(&mut home.shipped_skills)[0].live_hash = Some("new".to_owned());
    run(ADDED, &home).assert_clean();
}

#[test]
fn a_skill_that_the_owner_deleted_stays_away() {
    let mut home = home_whose_candidate_ships_notes();
    edit(&mut home.skill_records)
        .bundled
        .insert("notes".to_owned(), "old".to_owned());
    run(ADDED, &home).assert_clean();
    run(RETURNS, &home).assert_clean();
}

#[test]
fn an_edited_skill_misses_the_update() {
    let mut home = home_whose_candidate_ships_notes();
    add_bundled_skill(&mut home, "notes", Edits::ByOwner);
    run(SKIPPED, &home).assert_warning("notes");
}

#[test]
fn an_unedited_skill_is_updated_without_a_word() {
    let mut home = home_whose_candidate_ships_notes();
    add_bundled_skill(&mut home, "notes", Edits::None);
    for rule in [ADDED, RETURNS, SKIPPED] {
        run(rule, &home).assert_clean();
    }
}
