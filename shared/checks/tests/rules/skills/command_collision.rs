use crate::support::*;
use lean_snapshot::Snapshot;

const RULE: &str = "skills/command-collision";

fn home_with_skills(paths: &[&str]) -> Snapshot {
    let mut home = healthy_home();
    for path in paths {
        add_skill(&mut home, path);
    }
    home
}

#[test]
fn a_skill_named_as_a_command_of_hermes_is_a_note() {
    run(RULE, &home_with_skills(&["config", "notes"])).assert_note("config");
}

#[test]
fn of_two_names_with_one_command_the_second_loses() {
    let finding =
        run(RULE, &home_with_skills(&["daily-notes", "Daily_Notes"])).assert_note("Daily_Notes");
    assert_says(&finding, "daily-notes");
}

#[test]
fn a_disabled_skill_has_no_command() {
    let mut home = home_with_skills(&["config"]);
    set_config(&mut home, "skills: {disabled: [config]}");
    run(RULE, &home).assert_clean();
}

#[test]
fn names_without_ascii_have_no_command() {
    run(RULE, &home_with_skills(&["笔记", "日历"])).assert_clean();
}

#[test]
fn an_exception_is_held_against_the_note_even_if_nobody_sees_it() {
    let mut home = home_with_skills(&["config"]);
    run_with(Notes::Hidden, RULE, &home).assert_clean();

    set_policy(
        &mut home,
        &format!("accept: [{{rule: {RULE}, subject: config, reason: known}}]"),
    );
    run_with(Notes::Hidden, RULE, &home).assert_note("config");
}
