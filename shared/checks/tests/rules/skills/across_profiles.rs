use crate::support::*;
use lean_snapshot::{Digests, ProfileCopy, Snapshot};

const RULE: &str = "skills/duplicate";

fn copy(profile: &str, digest: &str) -> ProfileCopy {
    ProfileCopy {
        profile: profile.to_owned(),
        digests: Digests::from([("SKILL.md".into(), digest.to_owned())]),
    }
}

fn home_with(copies: Vec<ProfileCopy>) -> Snapshot {
    let mut home = healthy_home();
    edit(&mut home.profile_copies).insert("notes".to_owned(), copies);
    home
}

#[test]
fn the_same_skill_in_two_profiles_is_a_note() {
    let home = home_with(vec![
        copy("default", "a"),
        copy("work", "b"),
        copy("family", "b"),
    ]);
    let finding = run(RULE, &home).assert_note("notes");
    assert_says(&finding, "work");
    assert_says(&finding, "family");
}

#[test]
fn copies_that_differ_are_each_profiles_own() {
    run(
        RULE,
        &home_with(vec![copy("default", "a"), copy("work", "b")]),
    )
    .assert_clean();
}

#[test]
fn the_profiles_are_read_only_if_the_note_is_seen() {
    let mut home = healthy_home();
    home.profile_copies = unreadable();
    run_with(Notes::Hidden, RULE, &home).assert_clean();
    run(RULE, &home).assert_gap("skills", DENIED);
}
