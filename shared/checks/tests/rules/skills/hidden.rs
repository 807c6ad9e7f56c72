use crate::support::*;
use lean_snapshot::{Conditions, Edits, Malformed, Snapshot};

const RULE: &str = "skills/hidden";

fn conditions(home: &mut Snapshot) -> &mut Conditions {
    &mut add_skill(home, "notes").conditions
}

fn home_that_requires_toolset(name: &str) -> Snapshot {
    let mut home = healthy_home();
    conditions(&mut home).requires_toolsets = strings(&[name]);
    home
}

fn home_that_requires_tool(name: &str) -> Snapshot {
    let mut home = healthy_home();
    conditions(&mut home).requires_tools = strings(&[name]);
    home
}

#[test]
fn a_skill_for_another_system_is_hidden_by_design() {
    let mut home = healthy_home();
    conditions(&mut home).platforms = strings(&["ios"]);
    run(RULE, &home).assert_clean();
}

#[test]
fn a_chat_in_place_of_a_system_is_an_accident_unless_the_skill_is_disabled() {
    let mut home = healthy_home();
    conditions(&mut home).platforms = strings(&["telegram"]);
    run(RULE, &home).assert_warning("notes");

    set_config(&mut home, "skills: {disabled: [notes]}");
    run(RULE, &home).assert_clean();
}

#[test]
fn a_skill_that_is_not_utf8_is_a_warning() {
    let mut home = healthy_home();
    add_skill(&mut home, "notes").is_utf8 = false;
    run(RULE, &home).assert_warning("notes");
}

#[test]
fn a_requirement_that_is_no_list_is_a_warning() {
    let mut home = healthy_home();
    conditions(&mut home).malformed = Some(Malformed {
        key: "requires_tools",
        text: Some("terminal".to_owned()),
    });
    assert_says(&run(RULE, &home).assert_warning("notes"), "requires_tools");
}

#[test]
fn a_requirement_that_can_be_met_is_clean() {
    run(RULE, &home_that_requires_toolset("terminal")).assert_clean();
    run(RULE, &home_that_requires_toolset("mcp-github")).assert_clean();
    run(RULE, &home_that_requires_tool("web_search")).assert_clean();
}

#[test]
fn a_mistyped_requirement_gets_a_guess() {
    let finding = run(RULE, &home_that_requires_toolset("termnal")).assert_warning("notes");
    assert_says(&finding, "terminal");

    let finding = run(RULE, &home_that_requires_tool("web_serch")).assert_warning("notes");
    assert_says(&finding, "web_search");
}

#[test]
fn a_bundle_can_never_be_required() {
    run(RULE, &home_that_requires_toolset("hermes-cli")).assert_warning("notes");
}

#[test]
fn a_strange_requirement_may_be_a_plugins() {
    run(RULE, &home_that_requires_toolset("zeppelin")).assert_note("notes");
}

#[test]
fn a_fault_that_hermes_ships_is_only_a_note() {
    let mut home = healthy_home();
    add_bundled_skill(&mut home, "notes", Edits::None).is_utf8 = false;
    run(RULE, &home).assert_note("notes");
}

#[test]
fn a_fault_in_an_edited_bundled_skill_is_a_warning() {
    let mut home = healthy_home();
    add_bundled_skill(&mut home, "notes", Edits::ByOwner).is_utf8 = false;
    run(RULE, &home).assert_warning("notes");
}

#[test]
fn unreadable_skills_are_a_gap() {
    let mut home = healthy_home();
    home.skills = unreadable();
    run(RULE, &home).assert_gap("skills", DENIED);
}
