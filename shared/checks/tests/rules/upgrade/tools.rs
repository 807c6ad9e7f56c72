use crate::support::*;
use lean_snapshot::Snapshot;

const NEW: &str = "upgrade/new-tool";
const LOST: &str = "upgrade/lost-tool";
const RENAMED: &str = "upgrade/renamed-tool";

fn upgrade(live: Requests, candidate: Requests) -> Snapshot {
    let mut home = home_with_config("mcp_servers: {github: {command: serve}}");
    set_today(&mut home, live);
    set_candidate(&mut home, candidate);
    home
}

fn only(group: &str, tool: &str) -> Requests {
    Requests::on("cli").tool(group, tool, 100)
}

#[track_caller]
fn assert_only_renamed(home: &Snapshot, subject: &str) {
    run(RENAMED, home).assert_warning(subject);
    run(NEW, home).assert_clean();
    run(LOST, home).assert_clean();
}

#[test]
fn the_same_tools_are_clean() {
    let home = upgrade(only("web", "web_search"), only("web", "web_search"));
    for rule in [NEW, LOST, RENAMED] {
        run(rule, &home).assert_clean();
    }
}

#[test]
fn one_tool_in_place_of_another_is_a_loss_and_a_new_tool() {
    let home = upgrade(only("web", "web_search"), only("web", "web_find"));
    run(LOST, &home).assert_warning("web_search");
    run(NEW, &home).assert_warning("web_find");
    run(RENAMED, &home).assert_clean();
}

#[test]
fn with_the_same_description_it_is_renamed() {
    let live = only("web", "web_search").described("web_search", "Searches");
    let candidate = only("web", "web_find").described("web_find", "Searches");
    assert_only_renamed(&upgrade(live, candidate), "web_search");
}

#[test]
fn a_known_renaming_needs_no_description() {
    assert_only_renamed(
        &upgrade(only("todo", "todo"), only("todo", "todo_list")),
        "todo",
    );
}

#[test]
fn a_new_prefix_is_one_finding_for_the_server() {
    let live = only("mcp-github", "mcp_github_search").tool("mcp-github", "mcp_github_merge", 100);
    let candidate =
        only("mcp-github", "mcp__github__search").tool("mcp-github", "mcp__github__merge", 100);
    assert_only_renamed(&upgrade(live, candidate), "github");
}

#[test]
fn a_server_is_lost_if_it_is_down_only_for_the_candidate() {
    let down = Requests::on("cli").server_down("github");
    let home = upgrade(only("mcp-github", "mcp__github__search"), down.clone());
    run(LOST, &home).assert_warning("github");
    run(LOST, &upgrade(down.clone(), down)).assert_clean();
}

#[test]
fn a_candidate_that_could_not_be_asked_is_a_gap() {
    let mut home = healthy_home();
    home.candidate = unreadable();
    run(NEW, &home).assert_gap("upgrade", DENIED);
}

#[test]
fn a_live_install_that_could_not_be_asked_is_a_gap() {
    let mut home = healthy_home();
    measurement(&mut home).fallback_cause = Some("no Python".to_owned());
    run(NEW, &home).assert_gap("upgrade", "no Python");
}
