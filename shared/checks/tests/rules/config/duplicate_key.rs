use crate::support::*;
use lean_report::Cause;

const RULE: &str = "config/duplicate-key";
const LIST_TWICE: &str = "platform_toolsets:\n  cli: [web]\n  cli: [file]\n";

#[test]
fn a_key_that_is_set_twice_is_a_warning_at_its_second_line() {
    let finding = run(RULE, &home_with_config(LIST_TWICE)).assert_warning("platform_toolsets.cli");
    assert_eq!(line(&finding), Some(3));
}

#[test]
fn one_name_in_two_sections_is_no_duplicate() {
    let home =
        home_with_config("platform_toolsets: {cli: [web]}\nknown_plugin_toolsets: {cli: []}\n");
    run(RULE, &home).assert_clean();
}

#[test]
fn it_is_an_error_where_hermes_rejects_the_file() {
    let mut home = home_with_config(LIST_TWICE);
    dialect(&mut home).yaml.rejects_duplicate_keys = true;
    let finding = run(RULE, &home).assert_error("platform_toolsets.cli");
    assert_eq!(finding.cause, Some(Cause::Config));
}

#[test]
fn an_unknown_release_gets_the_claim_that_holds_for_all() {
    let mut home = home_with_config(LIST_TWICE);
    forget_the_release(&mut home);
    run(RULE, &home).assert_warning("platform_toolsets.cli");
}

#[test]
fn a_section_with_no_bearing_on_requests_matters_only_where_the_file_is_rejected() {
    let mut home = home_with_config("dashboard:\n  theme: dark\n  theme: light\n");
    run(RULE, &home).assert_clean();

    dialect(&mut home).yaml.rejects_duplicate_keys = true;
    run(RULE, &home).assert_error("dashboard.theme");
}

#[test]
fn unreadable_settings_are_a_gap() {
    let mut home = healthy_home();
    home.settings = unreadable();
    run(RULE, &home).assert_gap("config", DENIED);
}
