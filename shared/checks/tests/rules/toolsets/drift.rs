use crate::support::*;
use chrono::TimeDelta;
use lean_snapshot::{Part, Snapshot};

const RULE: &str = "toolsets/drift";

/// The CLI has web and file.
fn home_where(platform: &str, list: &str) -> Snapshot {
    let mut home = home_with_config(&format!(
        "platform_toolsets:\n  cli: [web, file]\n  {platform}: {list}\n"
    ));
    home.platforms = Part::Present(names(&["cli", platform]));
    home
}

#[test]
fn the_same_toolsets_in_another_order_are_clean() {
    run(RULE, &home_where("telegram", "[file, web]")).assert_clean();
}

#[test]
fn one_toolset_more_than_the_cli_is_a_warning() {
    let finding =
        run(RULE, &home_where("telegram", "[web, file, terminal]")).assert_warning("telegram");
    assert_says(&finding, "terminal");
    assert_eq!(
        fix(&finding),
        Some("toolsets-sync --platform telegram --apply")
    );
    assert_eq!(keep(&finding), Some("toolsets-sync --init"));
    assert_eq!(line(&finding), Some(3));
}

#[test]
fn a_chat_with_no_list_has_its_whole_bundle() {
    run(RULE, &home_where("telegram", "null")).assert_warning("telegram");
}

#[test]
fn less_than_the_cli_is_a_warning_only_with_a_policy() {
    let mut home = home_where("telegram", "[web]");
    assert_eq!(fix(&run(RULE, &home).assert_note("telegram")), None);

    set_policy(&mut home, "toolsets: {source: cli}");
    let finding = run(RULE, &home).assert_warning("telegram");
    assert_eq!(
        fix(&finding),
        Some("toolsets-sync --platform telegram --apply --grant")
    );
}

#[test]
fn a_sync_that_takes_and_gives_asks_for_the_grant() {
    let mut home = home_where("telegram", "[web, terminal]");
    set_policy(&mut home, "toolsets: {source: cli}");
    let finding = run(RULE, &home).assert_warning("telegram");
    assert_eq!(
        fix(&finding),
        Some("toolsets-sync --platform telegram --apply --grant")
    );
}

#[test]
fn an_extra_of_the_policy_is_allowed() {
    let mut home = home_where("telegram", "[web, file, terminal]");
    set_policy(
        &mut home,
        "toolsets: {platforms: {telegram: {extra: [terminal]}}}",
    );
    run(RULE, &home).assert_clean();
}

#[test]
fn an_exclusion_of_the_policy_is_not_allowed() {
    let mut home = home_where("telegram", "[web, file]");
    set_policy(&mut home, "toolsets: {exclude: [file]}");
    assert_says(&run(RULE, &home).assert_warning("telegram"), "file");
}

#[test]
fn cron_follows_the_rule_only_if_the_policy_names_it() {
    let mut home = home_where("cron", "[web, file, terminal]");
    run(RULE, &home).assert_clean();

    set_policy(&mut home, "toolsets: {platforms: {cron: {}}}");
    run(RULE, &home).assert_warning("cron");
}

#[test]
fn nothing_is_compared_with_a_damaged_source() {
    let mut home = home_with_config("platform_toolsets: {cli: [termnal], telegram: [terminal]}");
    home.platforms = Part::Present(names(&["cli", "telegram"]));
    run(RULE, &home).assert_clean();
}

#[test]
fn unreadable_usage_is_a_gap_and_no_fix_is_offered() {
    let mut home = home_where("telegram", "[web, file, terminal]");
    home.usage = unreadable();
    run(RULE, &home).assert_gap("toolsets", DENIED);
}

#[test]
fn no_fix_takes_a_toolset_that_was_used_within_35_days() {
    let fix_after = |ago| {
        let mut home = home_where("telegram", "[web, file, terminal]");
        add_call(&mut home, "terminal", "telegram", ago);
        fix(&run(RULE, &home).assert_warning("telegram")).is_some()
    };
    assert!(!fix_after(TimeDelta::days(35) - TimeDelta::seconds(1)));
    assert!(fix_after(TimeDelta::days(35)));
}
