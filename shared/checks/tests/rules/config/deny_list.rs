use crate::support::*;

const RULE: &str = "config/unread-deny-list";

#[test]
fn a_deny_list_in_any_other_place_does_nothing() {
    let places = [
        ("disabled_toolsets: [terminal]", "disabled_toolsets"),
        (
            "tools: {disabled_toolsets: 'web, terminal'}",
            "tools.disabled_toolsets",
        ),
        ("agent: {disabled_tools: [process]}", "agent.disabled_tools"),
    ];
    for (config, place) in places {
        let finding = run(RULE, &home_with_config(config)).assert_error(place);
        assert_says(&finding, "terminal");
        assert_eq!(line(&finding), Some(1));
    }
}

#[test]
fn nor_does_a_variable() {
    let mut home = healthy_home();
    let variables = &mut edit(&mut home.variables).file;
    variables.insert("HERMES_DISABLED_TOOLSETS".to_owned(), "file".to_owned());
    run(RULE, &home).assert_error("HERMES_DISABLED_TOOLSETS");
}

#[test]
fn it_is_no_news_if_the_tools_are_off_anyway_or_it_is_another_programs() {
    for config in [
        "agent: {disabled_toolsets: [terminal]}\ndisabled_toolsets: [terminal]",
        "disabled_toolsets: []",
        "mcp_servers: {shell: {command: a, env: {disabled_tools: terminal}}}",
    ] {
        run(RULE, &home_with_config(config)).assert_clean();
    }
}

#[test]
fn disabled_skills_in_a_string_stay_on_unless_the_release_parses_it() {
    run(RULE, &home_with_config("skills: {disabled: tea}")).assert_clean();
    run(RULE, &home_with_config("skills: {disabled: 'tea, jam'}"))
        .assert_warning("skills.disabled");

    let mut home = home_with_config(r#"skills: {disabled: '["tea"]'}"#);
    run(RULE, &home).assert_warning("skills.disabled");
    dialect(&mut home).lists.parses_disabled_strings = true;
    run(RULE, &home).assert_clean();
}
