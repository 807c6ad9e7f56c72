use crate::support::*;
use lean_snapshot::{Edits, Snapshot};

const RULE: &str = "skills/similar";

/// A text of this many different words, and so of as many word pairs. A shorter one is the start of
/// a longer one.
fn text(words: usize) -> String {
    (0..words).map(|number| format!("word{number} ")).collect()
}

fn home_with_texts(one: String, other: String) -> Snapshot {
    let mut home = healthy_home();
    add_skill(&mut home, "diary").body = one;
    add_skill(&mut home, "notes").body = other;
    home
}

fn home_where_the_agent_wrote(skills: &[&str]) -> Snapshot {
    let mut home = healthy_home();
    for name in skills {
        add_skill(&mut home, name).body = text(100);
        let records = &mut edit(&mut home.skill_records).usage;
        records.entry(name.to_string()).or_default().by_agent = true;
    }
    home
}

#[test]
fn texts_are_similar_from_55_percent_of_their_word_pairs() {
    run(RULE, &home_with_texts(text(100), text(54))).assert_clean();
    run(RULE, &home_with_texts(text(100), text(55))).assert_note("diary");
}

#[test]
fn very_short_texts_resemble_each_other_by_chance() {
    run(RULE, &home_with_texts(text(7), text(7))).assert_clean();
}

#[test]
fn three_that_the_agent_wrote_are_a_warning() {
    run(RULE, &home_where_the_agent_wrote(&["diary", "notes"])).assert_note("diary");

    let home = home_where_the_agent_wrote(&["diary", "journal", "notes"]);
    run(RULE, &home).assert_warning("diary");
    run_with(Notes::Hidden, RULE, &home).assert_warning("diary");
}

#[test]
fn a_third_that_the_owner_wrote_leaves_it_a_note() {
    let mut home = home_where_the_agent_wrote(&["diary", "notes"]);
    add_skill(&mut home, "journal").body = text(100);
    run(RULE, &home).assert_note("diary");
}

#[test]
fn skills_that_hermes_ships_may_be_similar() {
    let mut home = healthy_home();
    add_bundled_skill(&mut home, "diary", Edits::None).body = text(100);
    add_bundled_skill(&mut home, "notes", Edits::None).body = text(100);
    run(RULE, &home).assert_clean();
}
