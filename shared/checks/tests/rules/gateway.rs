use crate::support::*;
use lean_snapshot::{Gateway, Part, Snapshot, Time};

const STALE: &str = "gateway/stale";
const NOT_LIVE: &str = "toolsets/not-live";

fn started() -> Time {
    now() - DAY
}

fn home_with_running_gateway() -> Snapshot {
    let mut home = healthy_home();
    start_gateway(&mut home, started());
    home
}

#[test]
fn a_gateway_that_has_died_is_a_warning() {
    let mut home = healthy_home();
    home.gateway = Part::Present(Gateway::Died { last_seen: None });
    let finding = run(STALE, &home).assert_warning("gateway");
    assert_says(&finding, "hermes gateway restart");
}

#[test]
fn a_gateway_that_was_stopped_is_a_note() {
    let mut home = healthy_home();
    home.gateway = Part::Present(Gateway::Stopped);
    run(STALE, &home).assert_note("gateway");
}

#[test]
fn the_code_may_be_two_seconds_newer_than_the_gateway() {
    let mut home = home_with_running_gateway();
    home.gateway_code_changed = Part::Present(Some(started() + SECOND * 2));
    run(STALE, &home).assert_clean();

    home.gateway_code_changed = Part::Present(Some(started() + SECOND * 3));
    run(STALE, &home).assert_warning("gateway");
}

#[test]
fn a_repair_after_the_start_waits_for_a_restart() {
    let mut home = home_with_running_gateway();
    edit(&mut home.pending).restart = Some(started());
    run(NOT_LIVE, &home).assert_clean();

    edit(&mut home.pending).restart = Some(started() + SECOND);
    let finding = run(NOT_LIVE, &home).assert_warning("gateway");
    assert_says(&finding, "hermes gateway restart");
}

#[test]
fn a_change_of_servers_after_the_start_waits_for_a_reload() {
    let mut home = home_with_running_gateway();
    edit(&mut home.pending).reload_mcp = Some(started());
    run(NOT_LIVE, &home).assert_clean();

    edit(&mut home.pending).reload_mcp = Some(started() + SECOND);
    let finding = run(NOT_LIVE, &home).assert_warning("gateway");
    assert_says(&finding, "/reload-mcp");

    home.has_reloaded_mcp = Part::Present(true);
    run(NOT_LIVE, &home).assert_clean();
}

#[test]
fn an_unreadable_state_is_a_gap() {
    let mut home = healthy_home();
    home.gateway = unreadable();
    run(STALE, &home).assert_gap("gateway", DENIED);
}
