use crate::support::*;
use lean_snapshot::Snapshot;

const CEILING: &str = "prompt/ceiling";
const SHARE: &str = "prompt/context-share";

fn home_that_sends(bytes: u64) -> Snapshot {
    let mut home = healthy_home();
    let requests = Requests::on("cli")
        .instructions(100)
        .and_on("telegram")
        .instructions(bytes);
    set_today(&mut home, requests);
    home
}

fn with_ceiling(mut home: Snapshot, bytes: u64) -> Snapshot {
    set_policy(&mut home, &format!("prompt: {{ceiling: {bytes}}}"));
    home
}

fn with_window(mut home: Snapshot, tokens: u64) -> Snapshot {
    let platforms = &mut measurement(&mut home).facts.platforms;
    platforms
        .entry("cli".to_owned())
        .or_default()
        .context_length = Some(tokens);
    home
}

#[test]
fn the_heaviest_request_may_reach_the_ceiling() {
    run(CEILING, &with_ceiling(home_that_sends(5000), 5000)).assert_clean();
    run(CEILING, &with_ceiling(home_that_sends(5001), 5000)).assert_error("telegram");
}

#[test]
fn there_is_no_ceiling_without_a_policy() {
    run(CEILING, &home_that_sends(10_000_000)).assert_clean();
}

#[test]
fn a_server_that_is_down_still_counts() {
    let mut home = with_ceiling(healthy_home(), 5000);
    set_baseline(
        &mut home,
        Requests::on("cli").tool("mcp-github", "mcp__github__search", 5001),
    );
    set_today(&mut home, Requests::on("cli").server_down("github"));
    run(CEILING, &home).assert_error("cli");
}

#[test]
fn a_request_may_fill_half_the_window_at_four_bytes_a_token() {
    run(SHARE, &with_window(home_that_sends(16_000), 8000)).assert_clean();
    run(SHARE, &with_window(home_that_sends(16_001), 8000)).assert_warning("telegram");
}

#[test]
fn a_window_of_zero_is_an_unknown_one() {
    run(SHARE, &with_window(home_that_sends(16_001), 0)).assert_clean();
}
