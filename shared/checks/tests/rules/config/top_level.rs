use crate::support::*;

const RULE: &str = "config/no-effect";

#[test]
fn selecting_tools_at_the_top_level_is_a_warning() {
    run(RULE, &home_with_config("toolsets: [web]\n")).assert_warning("toolsets");
}

#[test]
fn beside_a_list_for_the_cli_it_is_a_note() {
    let home = home_with_config("toolsets: [web]\nplatform_toolsets: {cli: [web]}\n");
    run(RULE, &home).assert_note("toolsets");
}

#[test]
fn beside_a_bundle_it_is_a_note() {
    run(RULE, &home_with_config("toolsets: [hermes-cli, web]\n")).assert_note("toolsets");
}

#[test]
fn a_bundle_and_kanban_belong_there() {
    run(RULE, &home_with_config("toolsets: [hermes-cli, kanban]\n")).assert_clean();
}
