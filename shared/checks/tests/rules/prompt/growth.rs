use crate::support::*;
use lean_snapshot::{LowestPrompt, MEMORY, Part, SKILLS_INDEX, Snapshot, Source};

const GROWTH: &str = "prompt/growth";
const NO_BASELINE: &str = "prompt/no-baseline";
const SHRUNK: &str = "prompt/shrunk";
const UPDATE: &str = "prompt-size --update-baseline";

fn changed(before: Requests, today: Requests) -> Snapshot {
    let mut home = healthy_home();
    set_baseline(&mut home, before);
    set_today(&mut home, today);
    home
}

fn instructions(bytes: u64) -> Requests {
    Requests::on("cli").instructions(bytes)
}

fn web(bytes: u64) -> Requests {
    Requests::on("cli").tool("web", "web_search", bytes)
}

#[test]
fn the_system_prompt_may_grow_by_fifteen_percent() {
    run(GROWTH, &changed(instructions(1000), instructions(1150))).assert_clean();

    let home = changed(instructions(1000), instructions(1151));
    let finding = run(GROWTH, &home).assert_warning("instructions");
    assert_eq!(keep(&finding), Some(UPDATE));
}

#[test]
fn the_tools_may_grow_by_fifteen_percent() {
    run(GROWTH, &changed(web(1000), web(1150))).assert_clean();

    let finding = run(GROWTH, &changed(web(1000), web(1151))).assert_warning("web");
    assert_eq!(fix(&finding), None);
}

#[test]
fn the_skills_index_may_grow_by_twenty_percent() {
    let index = |bytes| instructions(10_000).section(SKILLS_INDEX, bytes);
    run(GROWTH, &changed(index(1000), index(1200))).assert_clean();
    run(GROWTH, &changed(index(1000), index(1201))).assert_warning("skills");
}

#[test]
fn the_policy_sets_the_tolerance() {
    let mut home = changed(web(1000), web(1051));
    set_policy(&mut home, "prompt: {tolerance: {tools: 5%}}");
    run(GROWTH, &home).assert_warning("web");
}

#[test]
fn memory_filling_up_is_no_growth() {
    let home = changed(instructions(1000), instructions(1001).section(MEMORY, 2000));
    run(GROWTH, &home).assert_clean();
}

#[test]
fn a_new_server_can_be_dropped() {
    let today = web(1000).tool("mcp-github", "mcp__github__search", 500);
    let finding = run(GROWTH, &changed(web(1000), today)).assert_warning("github");
    assert_eq!(fix(&finding), Some("toolsets-sync --drop github --apply"));
}

#[test]
fn a_toolset_that_was_elsewhere_is_dropped_only_where_it_is_new() {
    let before = web(1000).and_on("telegram");
    let today = before.clone().tool("web", "web_search", 1000);
    let finding = run(GROWTH, &changed(before, today)).assert_warning("web");
    assert_eq!(
        fix(&finding),
        Some("toolsets-sync --drop web --platform telegram --apply")
    );
}

#[test]
fn one_cause_on_two_platforms_is_one_finding() {
    let on_both = |bytes| instructions(bytes).and_on("telegram").instructions(bytes);
    let finding =
        run(GROWTH, &changed(on_both(1000), on_both(2000))).assert_warning("instructions");
    assert_says(&finding, "cli");
    assert_says(&finding, "telegram");
}

#[test]
fn a_new_platform_is_a_warning() {
    run(GROWTH, &changed(web(1000), web(1000).and_on("telegram"))).assert_warning("telegram");
}

#[test]
fn an_upgrade_is_growth_only_if_it_raises_the_total() {
    let before = web(1000).instructions(1000).version("1");
    let same_total = web(1500).instructions(500).version("2");
    run(GROWTH, &changed(before.clone(), same_total)).assert_clean();

    let larger = web(1501).instructions(500).version("2");
    run(GROWTH, &changed(before, larger)).assert_warning("version");
}

#[test]
fn a_server_that_was_down_at_the_baseline_is_no_growth() {
    let before = web(1000).server_down("github");
    let today = web(1000).tool("mcp-github", "mcp__github__search", 5000);
    run(GROWTH, &changed(before, today)).assert_clean();
}

#[test]
fn growth_counts_from_the_lowest_point_of_this_baseline_only() {
    let mut home = changed(web(2000), web(2000));
    edit(&mut home.history).lowest = Some(LowestPrompt {
        baseline_taken: prompt_baseline(&mut home).taken,
        figures: web(1000).figures(),
    });
    run(GROWTH, &home).assert_warning("web");

    prompt_baseline(&mut home).taken = now();
    run(GROWTH, &home).assert_clean();
}

#[test]
fn a_missing_baseline_is_fixed_by_taking_one() {
    let mut home = healthy_home();
    run(NO_BASELINE, &home).assert_clean();

    edit(&mut home.baseline).prompt = None;
    let finding = run(NO_BASELINE, &home).assert_warning("baseline");
    assert_eq!(fix(&finding), Some(UPDATE));
}

#[test]
fn with_nothing_to_measure_no_baseline_is_needed() {
    let mut home = healthy_home();
    edit(&mut home.baseline).prompt = None;
    home.measurement = Part::Present(None);
    run(NO_BASELINE, &home).assert_clean();
}

#[test]
fn a_baseline_more_than_fifteen_percent_too_high_is_a_note() {
    run(SHRUNK, &changed(web(1150), web(1000))).assert_clean();
    run(SHRUNK, &changed(web(1151), web(1000))).assert_note("baseline");
}

#[test]
fn a_server_that_is_down_is_no_saving() {
    let before = web(1000).tool("mcp-github", "mcp__github__search", 5000);
    run(SHRUNK, &changed(before, web(1000).server_down("github"))).assert_clean();
}

#[test]
fn a_baseline_from_another_source_is_a_gap() {
    let mut home = changed(web(1000), web(5000));
    prompt_baseline(&mut home).figures.source = Source::Recorded;
    run(GROWTH, &home).assert_gap("prompt", "state.db");
}

#[test]
fn an_unreadable_baseline_is_a_gap_and_not_a_missing_one() {
    let mut home = healthy_home();
    home.baseline = unreadable();
    run(NO_BASELINE, &home).assert_gap("prompt", DENIED);
}

#[test]
fn a_failed_measurement_is_a_gap() {
    let mut home = healthy_home();
    home.measurement = unreadable();
    run(GROWTH, &home).assert_gap("prompt", DENIED);
}

#[test]
fn a_new_toolset_is_not_dropped_if_it_is_used_or_its_use_cannot_be_read() {
    let mut home = changed(web(1000), web(1000).tool("terminal", "terminal", 500));
    assert!(fix(&run(GROWTH, &home).assert_warning("terminal")).is_some());

    add_call(&mut home, "terminal", "cli", chrono::TimeDelta::days(1));
    assert_eq!(fix(&run(GROWTH, &home).assert_warning("terminal")), None);

    home.usage = unreadable();
    let finding = run(GROWTH, &home)
        .take_gap("prompt", "")
        .assert_warning("terminal");
    assert_eq!(fix(&finding), None);
}

#[test]
fn a_history_that_cannot_be_read_is_a_gap() {
    let mut home = changed(web(1000), web(1000));
    home.history = unreadable();
    run(GROWTH, &home).assert_gap("history", "");
}
