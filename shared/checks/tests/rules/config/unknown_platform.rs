use crate::support::*;
use lean_snapshot::{Part, Snapshot};

const RULE: &str = "config/unknown-platform";

fn home_with_list_for(platform: &str) -> Snapshot {
    home_with_config(&format!("platform_toolsets:\n  {platform}: [web]\n"))
}

#[test]
fn a_known_platform_need_not_be_in_use() {
    run(RULE, &home_with_list_for("telegram")).assert_clean();
}

#[test]
fn a_mistyped_platform_is_a_warning_even_with_plugins() {
    let mut home = home_with_list_for("telgram");
    edit(&mut home.config_file).has_plugins = true;
    let finding = run(RULE, &home).assert_warning("telgram");
    assert_says(&finding, "telegram");
}

#[test]
fn a_strange_platform_is_only_a_note_if_a_plugin_may_bring_it() {
    let mut home = home_with_list_for("zeppelin");
    run(RULE, &home).assert_warning("zeppelin");

    edit(&mut home.config_file).has_plugins = true;
    run(RULE, &home).assert_note("zeppelin");
}

#[test]
fn a_strange_platform_that_is_in_use_exists() {
    let mut home = home_with_list_for("zeppelin");
    home.platforms = Part::Present(names(&["cli", "zeppelin"]));
    run(RULE, &home).assert_clean();
}

#[test]
fn the_platforms_of_disabled_skills_are_checked_too() {
    let home = home_with_config("skills: {platform_disabled: {telgram: [notes]}}\n");
    run(RULE, &home).assert_warning("telgram");
}
