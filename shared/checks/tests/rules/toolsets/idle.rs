use crate::support::*;
use chrono::TimeDelta;
use lean_snapshot::dialect::Levers;
use lean_snapshot::{Cut, Snapshot, Source};

const RULE: &str = "toolsets/idle";

/// It has sent these since the baseline, and has just enough history.
fn home_that_sends(requests: Requests) -> Snapshot {
    let mut home = healthy_home();
    set_baseline(&mut home, requests.clone());
    set_today(&mut home, requests);
    set_history_of_use(&mut home, DAY * 35, 20);
    home
}

fn web(bytes: u64) -> Requests {
    Requests::on("cli").tool("web", "web_search", bytes)
}

fn call(home: &mut Snapshot, tool: &str) {
    let tools = &mut edit(&mut home.usage).tools;
    tools.entry(tool.to_owned()).or_default().calls += 1;
}

#[test]
fn an_uncalled_toolset_is_a_warning_from_500_bytes() {
    run(RULE, &home_that_sends(web(499))).assert_note("web");

    let finding = run(RULE, &home_that_sends(web(500))).assert_warning("web");
    assert_eq!(fix(&finding), Some("toolsets-sync --drop web --apply"));
}

#[test]
fn with_less_than_35_days_of_history_it_is_a_note() {
    let mut home = home_that_sends(web(500));
    set_history_of_use(&mut home, DAY * 35 - SECOND, 20);
    run(RULE, &home).assert_note("web");
}

#[test]
fn with_fewer_than_20_conversations_it_is_a_note() {
    let mut home = home_that_sends(web(500));
    set_history_of_use(&mut home, DAY * 35, 19);
    run(RULE, &home).assert_note("web");
}

/// The checkup first looked 60 days ago.
fn see_first(home: &mut Snapshot, tool: &str, ago: TimeDelta) {
    let sightings = edit(&mut home.sightings);
    sightings.since = Some(now() - DAY * 60);
    let tools = sightings.first_seen.entry("cli".to_owned()).or_default();
    tools.insert(tool.to_owned(), now() - ago);
}

#[test]
fn a_new_toolset_has_35_days_from_its_first_sighting_to_be_used() {
    let mut home = home_that_sends(web(500));
    set_baseline(&mut home, Requests::on("cli"));
    run(RULE, &home).assert_note("web");

    see_first(&mut home, "web_search", DAY * 35 - SECOND);
    run(RULE, &home).assert_note("web");

    see_first(&mut home, "web_search", DAY * 35);
    run(RULE, &home).assert_warning("web");
}

#[test]
fn a_new_tool_of_a_used_server_is_not_idle_with_the_old_ones() {
    let requests = Requests::on("cli")
        .tool("mcp-github", "mcp__github__search", 700)
        .tool("mcp-github", "mcp__github__merge", 500)
        .tool("mcp-github", "mcp__github__review", 900);
    let mut home = home_that_sends(requests);
    set_config(&mut home, "mcp_servers: {github: {command: serve}}");
    call(&mut home, "mcp__github__search");
    see_first(&mut home, "mcp__github__merge", DAY * 60);
    see_first(&mut home, "mcp__github__review", DAY);
    assert_eq!(run(RULE, &home).assert_warning("github").weight, Some(500));
}

#[test]
fn deferring_is_offered_first_where_this_hermes_can_do_it() {
    let mut home = home_that_sends(web(500));
    call(&mut home, "terminal");
    dialect(&mut home).levers = Some(Levers::default());
    let finding = run(RULE, &home).assert_warning("web");
    assert_eq!(fix(&finding), Some("toolsets-sync --drop web --apply"));

    dialect(&mut home).levers = Some(Levers {
        deferred_by_default: Some(names(&[])),
        ..Levers::default()
    });
    let finding = run(RULE, &home).assert_warning("web");
    assert_eq!(fix(&finding), Some("toolsets-sync --defer-idle --apply"));
    assert_says(&finding, "instead: toolsets-sync --drop web --apply");

    set_config(&mut home, "tools: {tool_search: {enabled: off}}");
    let finding = run(RULE, &home).assert_warning("web");
    assert_eq!(fix(&finding), Some("toolsets-sync --drop web --apply"));
}

#[test]
fn what_was_restored_is_not_idle_until_it_is_cut_again() {
    let mut home = home_that_sends(web(500));
    let cut = Cut::FromPlatform {
        group: "web".to_owned(),
        platform: "cli".to_owned(),
    };
    add_change(&mut home, DAY * 2).restored.insert(cut.clone());
    run(RULE, &home).assert_clean();

    add_change(&mut home, DAY).cuts.insert(cut);
    run(RULE, &home).assert_warning("web");
}

#[test]
fn one_call_of_any_of_its_tools_keeps_a_toolset() {
    let mut home = home_that_sends(web(500).tool("web", "web_extract", 500));
    call(&mut home, "web_extract");
    run(RULE, &home).assert_clean();
}

#[test]
fn the_uncalled_tools_of_a_server_are_idle_by_themselves() {
    let requests = Requests::on("cli")
        .tool("mcp-github", "mcp__github__search", 700)
        .tool("mcp-github", "mcp__github__merge", 500);
    let mut home = home_that_sends(requests);
    set_config(&mut home, "mcp_servers: {github: {command: serve}}");
    call(&mut home, "mcp__github__search");
    let finding = run(RULE, &home).assert_warning("github");
    assert_eq!(finding.weight, Some(500));
    assert_eq!(fix(&finding), Some("toolsets-sync --drop-idle --apply"));
}

#[test]
fn a_toolset_that_a_job_names_is_needed() {
    let mut home = home_that_sends(web(500));
    add_job(&mut home, "digest").toolsets = strings(&["web"]);
    run(RULE, &home).assert_clean();
}

#[test]
fn a_tool_that_a_used_skill_requires_is_needed() {
    let mut home = home_that_sends(web(500));
    let mut research = skill("research");
    research.conditions.requires_tools = strings(&["web_search"]);
    edit(&mut home.reliance).used_skills.push(research);
    run(RULE, &home).assert_clean();
}

#[test]
fn one_task_on_the_board_keeps_kanban() {
    let mut home = home_that_sends(Requests::on("cli").tool("kanban", "kanban_create", 500));
    run(RULE, &home).assert_warning("kanban");

    edit(&mut home.reliance).kanban_tasks = 1;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_saved_request_has_no_history_to_judge_by() {
    let mut home = home_that_sends(web(500));
    measurement(&mut home).figures.source = Source::Request;
    run(RULE, &home).assert_clean();
}

#[test]
fn unreadable_usage_is_a_gap_and_not_idleness() {
    let mut home = home_that_sends(web(500));
    home.usage = unreadable();
    run(RULE, &home).assert_gap("toolsets", DENIED);
}
