use crate::support::*;
use lean_snapshot::Snapshot;

const RULE: &str = "upgrade/powerful-tool";

fn home_whose_chat_gains(group: &str, tool: &str) -> Snapshot {
    let mut home = healthy_home();
    let live = Requests::on("cli")
        .tool(group, tool, 100)
        .and_on("telegram");
    set_today(&mut home, live.clone());
    set_candidate(&mut home, live.tool(group, tool, 100));
    home
}

#[test]
fn a_platform_that_gains_a_terminal_is_a_warning() {
    let home = home_whose_chat_gains("terminal", "terminal");
    assert_says(&run(RULE, &home).assert_warning("telegram"), "terminal");
}

#[test]
fn any_tool_of_a_server_counts_as_powerful() {
    let home = home_whose_chat_gains("mcp-github", "mcp__github__search");
    run(RULE, &home).assert_warning("telegram");
}

#[test]
fn a_tool_that_only_reads_is_not_powerful() {
    run(RULE, &home_whose_chat_gains("file", "read_file")).assert_clean();
}

#[test]
fn a_renamed_tool_is_no_gain() {
    let mut home = healthy_home();
    set_today(
        &mut home,
        Requests::on("cli").tool("terminal", "process", 100),
    );
    set_candidate(
        &mut home,
        Requests::on("cli").tool("terminal", "process_manage", 100),
    );
    run(RULE, &home).assert_clean();
}

#[test]
fn a_job_gains_the_servers_if_only_the_candidate_gives_them() {
    let mut home = home_with_config("mcp_servers: {github: {command: serve}}");
    add_job(&mut home, "digest").toolsets = strings(&["web"]);
    run(RULE, &home).assert_clean();

    dialect(&mut home).lists.jobs_get_servers = false;
    let subject = lean_text::t!("cron-job", name = "digest");
    assert_says(&run(RULE, &home).assert_warning(&subject), "github");
}
