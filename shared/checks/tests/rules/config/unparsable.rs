use crate::support::*;
use lean_config::SyntaxError;
use lean_snapshot::Owner;

const RULE: &str = "config/unparsable";

#[test]
fn a_syntax_error_is_an_error_at_its_line() {
    let mut home = healthy_home();
    home.settings = unreadable();
    edit(&mut home.config_file).syntax_error = Some(SyntaxError {
        line: 7,
        column: 3,
        reason: "unclosed bracket".to_owned(),
    });
    let finding = run(RULE, &home).assert_error("config.yaml");
    assert_eq!(line(&finding), Some(7));
    assert_says(&finding, "unclosed bracket");
}

#[test]
fn settings_are_an_error_only_if_hermes_got_none_of_them() {
    let mut home = home_with_config("model: small\n");
    run(RULE, &home).assert_clean();

    measurement(&mut home).facts.has_no_config = true;
    let finding = run(RULE, &home).assert_error("config.yaml");
    assert_says(&finding, "hermes config check");
}

#[test]
fn hermes_may_get_nothing_from_a_file_of_comments() {
    let mut home = home_with_config("# model: small\n");
    measurement(&mut home).facts.has_no_config = true;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_file_rejected_for_a_duplicate_key_is_left_to_that_rule() {
    let mut home = home_with_config("model: small\nmodel: large\n");
    measurement(&mut home).facts.has_no_config = true;
    dialect(&mut home).yaml.rejects_duplicate_keys = true;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_tab_is_an_error_only_where_the_gateway_rejects_it() {
    let mut home = home_with_config("agent: {}\nmodel:\tsmall\n");
    let finding = run(RULE, &home).assert_error("config.yaml");
    assert_eq!(line(&finding), Some(2));

    // The loader that rejects duplicate keys takes tabs.
    dialect(&mut home).yaml.rejects_duplicate_keys = true;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_file_that_locks_out_the_owner_is_fixed_with_chown() {
    let mut home = home_with_config("model: small\n");
    edit(&mut home.config_file).locked_out = Some(Owner {
        user: 1000,
        group: 100,
    });
    let finding = run(RULE, &home).assert_error("config.yaml");
    assert_eq!(fix(&finding), Some("chown 1000:100 /hermes/config.yaml"));
}

#[test]
fn an_unreadable_file_is_a_gap() {
    let mut home = healthy_home();
    home.config_file = unreadable();
    run(RULE, &home).assert_gap("config", DENIED);
}
