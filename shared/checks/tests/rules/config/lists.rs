use crate::support::*;
use lean_snapshot::Snapshot;

const NOT_A_LIST: &str = "config/not-a-list";
const BAD_ENTRY: &str = "config/bad-entry";
const UNKNOWN: &str = "config/unknown-toolset";
const EMPTY: &str = "config/empty-list";
const MEND: &str = "toolsets-sync --mend --apply";

fn home_with_list(list: &str) -> Snapshot {
    home_with_config(&format!("platform_toolsets:\n  telegram: {list}\n"))
}

#[test]
fn a_list_of_known_names_is_clean() {
    let home = home_with_list("[web, file, no_mcp]");
    for rule in [NOT_A_LIST, BAD_ENTRY, UNKNOWN, EMPTY] {
        run(rule, &home).assert_clean();
    }
}

#[test]
fn a_string_of_known_names_is_an_error_that_can_be_mended() {
    let finding = run(NOT_A_LIST, &home_with_list("web, file")).assert_error("telegram");
    assert_eq!(fix(&finding), Some(MEND));
    assert_eq!(line(&finding), Some(2));
}

#[test]
fn a_string_with_an_unknown_name_has_no_fix() {
    let finding = run(NOT_A_LIST, &home_with_list("web, zeppelin")).assert_error("telegram");
    assert_eq!(fix(&finding), None);
}

#[test]
fn a_quoted_list_is_only_a_note_where_hermes_parses_it() {
    let mut home = home_with_list(r#"'["web"]'"#);
    run(NOT_A_LIST, &home).assert_error("telegram");

    dialect(&mut home).lists.parses_strings = true;
    run(NOT_A_LIST, &home).assert_note("telegram");
}

#[test]
fn what_depends_on_an_unknown_release_is_a_note_with_no_fix() {
    let mut home = home_with_list(r#"'["web"]'"#);
    forget_the_release(&mut home);
    let finding = run(NOT_A_LIST, &home).assert_note("telegram");
    assert_eq!(fix(&finding), None);
}

#[test]
fn a_section_that_is_no_map_is_an_error() {
    run(NOT_A_LIST, &home_with_config("mcp_servers: [github]\n")).assert_error("mcp_servers");
}

#[test]
fn disabled_toolsets_must_be_a_list_too() {
    let home = home_with_config("agent: {disabled_toolsets: web}\n");
    run(NOT_A_LIST, &home).assert_error("disabled_toolsets");
}

#[test]
fn a_mend_that_would_give_tools_asks_for_the_grant() {
    let finding = run(BAD_ENTRY, &home_with_list("[web file]")).assert_warning("telegram");
    assert_eq!(fix(&finding), Some("toolsets-sync --mend --apply --grant"));
}

#[test]
fn a_null_entry_is_mended_without_a_grant() {
    let finding = run(BAD_ENTRY, &home_with_list("[web, null]")).assert_warning("telegram");
    assert_eq!(fix(&finding), Some(MEND));
}

#[test]
fn a_mistyped_name_gets_a_guess_and_no_fix() {
    let finding = run(UNKNOWN, &home_with_list("[web, termnal]")).assert_warning("termnal");
    assert_says(&finding, "terminal");
    assert_eq!(fix(&finding), None);
}

#[test]
fn a_retired_name_can_be_mended() {
    let finding = run(UNKNOWN, &home_with_list("[web, moa]")).assert_warning("moa");
    assert_eq!(fix(&finding), Some(MEND));
}

#[test]
fn a_strange_name_is_a_warning_only_if_hermes_was_asked() {
    let mut home = home_with_list("[web, zeppelin]");
    run(UNKNOWN, &home).assert_warning("zeppelin");

    forget_the_release(&mut home);
    run(UNKNOWN, &home).assert_note("zeppelin");
}

#[test]
fn the_name_of_a_server_is_known() {
    let home = home_with_config(
        "platform_toolsets: {cli: [zeppelin]}\nmcp_servers: {zeppelin: {command: fly}}\n",
    );
    run(UNKNOWN, &home).assert_clean();
}

#[test]
fn an_empty_list_is_a_note() {
    run(EMPTY, &home_with_list("[]")).assert_note("telegram");
}

#[test]
fn disabling_nothing_is_clean() {
    run(EMPTY, &home_with_config("agent: {disabled_toolsets: []}\n")).assert_clean();
}
