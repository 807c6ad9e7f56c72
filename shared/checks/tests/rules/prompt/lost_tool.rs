use crate::support::*;
use lean_report::Cause;
use lean_snapshot::Snapshot;

const RULE: &str = "prompt/lost-tool";
const WITH_GITHUB: &str = "mcp_servers: {github: {command: serve}}\n";

fn changed(config: &str, before: Requests, today: Requests) -> Snapshot {
    let mut home = home_with_config(config);
    set_baseline(&mut home, before);
    set_today(&mut home, today);
    home
}

fn only(group: &str, tool: &str) -> Requests {
    Requests::on("cli").tool(group, tool, 100)
}

#[test]
fn a_tool_that_the_config_asks_for_is_lost() {
    let config = "platform_toolsets: {cli: [web]}\n";
    let home = changed(config, only("web", "web_search"), Requests::on("cli"));
    assert_says(&run(RULE, &home).assert_warning("web"), "web_search");
}

#[test]
fn a_key_that_has_gone_is_named_as_the_cause() {
    let config = "platform_toolsets: {cli: [web]}\n";
    let mut home = changed(config, only("web", "web_search"), Requests::on("cli"));
    edit(&mut home.baseline)
        .inventory
        .get_or_insert_default()
        .variables = names(&["EXA_API_KEY"]);
    assert_says(&run(RULE, &home).assert_warning("web"), "EXA_API_KEY");
}

#[test]
fn a_tool_that_was_taken_out_of_the_config_is_not_lost() {
    let config = "platform_toolsets: {cli: [file]}\n";
    run(
        RULE,
        &changed(config, only("web", "web_search"), Requests::on("cli")),
    )
    .assert_clean();
}

#[test]
fn a_toolset_with_a_new_tool_has_only_changed_its_shape() {
    run(
        RULE,
        &changed("", only("web", "web_search"), only("web", "web_find")),
    )
    .assert_clean();
}

#[test]
fn a_tool_of_a_server_is_lost_unless_the_server_is_down() {
    let before = only("mcp-github", "mcp__github__search");
    let home = changed(WITH_GITHUB, before.clone(), Requests::on("cli"));
    run(RULE, &home).assert_warning("github");

    let home = changed(
        WITH_GITHUB,
        before,
        Requests::on("cli").server_down("github"),
    );
    run(RULE, &home).assert_clean();
}

#[test]
fn a_new_prefix_loses_no_tool() {
    let before = only("mcp-github", "mcp_github_search");
    let today = only("mcp-github", "mcp__github__search");
    run(RULE, &changed(WITH_GITHUB, before, today)).assert_clean();
}

#[test]
fn a_loss_is_a_symptom_of_an_emptied_config() {
    let mut home = changed("", only("web", "web_search"), Requests::on("cli"));
    prompt_baseline(&mut home).had_settings = true;
    let finding = run(RULE, &home).assert_warning("web");
    assert!(finding.is_symptom);
    assert_eq!(finding.cause, Some(Cause::Config));
}
