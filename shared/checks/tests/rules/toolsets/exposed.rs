use crate::support::*;
use lean_snapshot::{Part, Snapshot};

const RULE: &str = "toolsets/exposed";
const GITHUB: &str = "mcp_servers: {github: {command: serve}}\n";

fn home_with_webhook(list: &str) -> Snapshot {
    let mut home = home_with_config(&format!("{GITHUB}platform_toolsets: {{webhook: {list}}}\n"));
    home.platforms = Part::Present(names(&["cli", "webhook"]));
    home
}

fn home_with_job(toolsets: &[&str]) -> Snapshot {
    let mut home = home_with_config(GITHUB);
    add_job(&mut home, "digest").toolsets = strings(toolsets);
    home
}

#[test]
fn a_server_that_the_webhook_does_not_name_is_an_error() {
    let finding = run(RULE, &home_with_webhook("[web]")).assert_error("webhook");
    assert_says(&finding, "github");
    assert_eq!(
        fix(&finding),
        Some("toolsets-sync --platform webhook --apply")
    );
}

#[test]
fn what_the_webhook_names_is_its_owners_choice() {
    run(RULE, &home_with_webhook("[terminal, github]")).assert_clean();
}

#[test]
fn no_mcp_keeps_the_servers_from_the_webhook() {
    run(RULE, &home_with_webhook("[web, no_mcp]")).assert_clean();
}

#[test]
fn powerful_toolsets_from_a_bundle_are_dropped_by_name() {
    let finding = run(RULE, &home_with_webhook("[hermes-cli, no_mcp]")).assert_error("webhook");
    let drops = "--drop code_execution --drop file --drop terminal";
    let command = format!("toolsets-sync {drops} --platform webhook --apply");
    assert_eq!(fix(&finding), Some(command.as_str()));
}

#[test]
fn a_webhook_that_is_not_in_use_exposes_nothing() {
    let mut home = home_with_webhook("[web]");
    home.platforms = Part::Present(names(&["cli"]));
    run(RULE, &home).assert_clean();
}

#[test]
fn a_jobs_short_list_brings_every_server_in_some_releases() {
    let mut home = home_with_job(&["web"]);
    assert_says(&run(RULE, &home).assert_warning("digest"), "github");

    dialect(&mut home).lists.jobs_get_servers = false;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_job_that_chooses_its_servers_or_has_no_list_is_clean() {
    run(RULE, &home_with_job(&["web", "github"])).assert_clean();
    run(RULE, &home_with_job(&["web", "no_mcp"])).assert_clean();
    run(RULE, &home_with_job(&[])).assert_clean();
}

#[test]
fn a_job_without_an_agent_gets_no_tools() {
    let mut home = home_with_job(&["web"]);
    edit(&mut home.jobs)[0].no_agent = true;
    run(RULE, &home).assert_clean();
}

#[test]
fn unreadable_platforms_are_a_gap() {
    let mut home = healthy_home();
    home.platforms = unreadable();
    run(RULE, &home).assert_gap("toolsets", DENIED);
}
