use crate::support::*;
use lean_snapshot::{Snapshot, Source};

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

#[test]
fn a_new_toolset_has_35_days_to_be_used() {
    let mut home = home_that_sends(web(500));
    set_baseline(&mut home, Requests::on("cli"));
    prompt_baseline(&mut home).taken = now() - DAY * 34;
    run(RULE, &home).assert_note("web");

    prompt_baseline(&mut home).taken = now() - DAY * 35;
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
