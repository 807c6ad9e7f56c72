use crate::support::*;
use lean_snapshot::{Clock, Gateway, Link, LinkState, LockedOut, Owner, Part, Running, Snapshot};

const DISCONNECTED: &str = "gateway/disconnected";
const RESTARTS: &str = "gateway/restarts";
const CORRUPT: &str = "files/corrupt";
const LOCKED_OUT: &str = "files/locked-out";

fn home_with_telegram() -> Snapshot {
    let mut home = home_with_config("platforms: {telegram: {enabled: true}}");
    start_gateway(&mut home, now() - HOUR);
    gateway(&mut home).links = Some(Default::default());
    home
}

fn gateway(home: &mut Snapshot) -> &mut Running {
    match edit(&mut home.gateway) {
        Gateway::Running(running) => running,
        _ => panic!("the gateway does not run"),
    }
}

fn set_link(home: &mut Snapshot, platform: &str, state: LinkState, code: &str) {
    let link = Link {
        state,
        code: code.to_owned(),
        error: Some("Unauthorized".to_owned()),
        since: None,
    };
    let links = gateway(home).links.as_mut().unwrap();
    links.insert(platform.to_owned(), link);
}

#[test]
fn a_platform_with_no_adapter_is_an_error_once_the_gateway_is_warm() {
    let mut home = home_with_telegram();
    assert_says(
        &run(DISCONNECTED, &home).assert_error("telegram"),
        "no adapter",
    );

    gateway(&mut home).started = Some(now() - MINUTE * 5);
    run(DISCONNECTED, &home).assert_clean();
}

#[test]
fn each_state_of_a_link_has_its_own_cure() {
    let mut home = home_with_telegram();
    set_link(&mut home, "telegram", LinkState::Fine, "");
    run(DISCONNECTED, &home).assert_clean();

    set_link(&mut home, "telegram", LinkState::Trying, "");
    assert_says(
        &run(DISCONNECTED, &home).assert_warning("telegram"),
        "keeps trying",
    );

    set_link(&mut home, "telegram", LinkState::GivenUp, "telegram_auth");
    assert_says(
        &run(DISCONNECTED, &home).assert_error("telegram"),
        "Unauthorized",
    );

    set_link(
        &mut home,
        "telegram",
        LinkState::GivenUp,
        "telegram_polling_conflict",
    );
    assert_says(
        &run(DISCONNECTED, &home).assert_error("telegram"),
        "in use twice",
    );
}

#[test]
fn what_the_gateway_was_never_told_to_connect_is_no_news() {
    let mut home = home_with_telegram();
    set_link(&mut home, "telegram", LinkState::Fine, "");
    set_link(&mut home, "slack", LinkState::GivenUp, "");
    let variables = edit(&mut home.variables);
    variables
        .process
        .insert("DISCORD_BOT_TOKEN".to_owned(), "a".to_owned());
    variables
        .file
        .insert("HASS_TOKEN".to_owned(), "a".to_owned());
    run(DISCONNECTED, &home).assert_clean();
}

/// The last start was an hour ago.
fn home_that_started(count: u64, seconds_apart: i64) -> Snapshot {
    let mut home = healthy_home();
    let last = Clock::seconds(now() - HOUR);
    let starts = (0..count as i64)
        .rev()
        .map(|age| last - seconds_apart * age);
    edit(&mut home.logs).digest.starts = starts.collect();
    home
}

#[test]
fn two_dozen_starts_in_a_day_or_ten_fast_ones_are_a_loop() {
    run(RESTARTS, &home_that_started(23, 61)).assert_clean();
    run(RESTARTS, &home_that_started(24, 3600)).assert_error("gateway");
    run(RESTARTS, &home_that_started(100, 7200)).assert_clean();
    run(RESTARTS, &home_that_started(9, 1)).assert_clean();
    run(RESTARTS, &home_that_started(10, 60)).assert_error("gateway");
}

#[test]
fn a_loop_has_its_cause_and_is_over_after_a_day() {
    let mut home = home_that_started(100, 20);
    assert_says(&run(RESTARTS, &home).assert_error("gateway"), "errors.log");

    add_log_group(&mut home, "Received SIGTERM — initiating shutdown", 50);
    assert_says(
        &run(RESTARTS, &home).assert_error("gateway"),
        "second supervisor",
    );

    home.now += DAY;
    run(RESTARTS, &home).assert_clean();
}

#[test]
fn a_damaged_database_comes_with_a_way_to_recover() {
    let mut home = healthy_home();
    home.database_damage = Part::Present(Some("file is not a database".to_owned()));
    assert_says(
        &run(CORRUPT, &home).assert_error("state.db"),
        "hermes sessions repair",
    );

    home.database_damage = unreadable();
    run(CORRUPT, &home).assert_gap("files", DENIED);
}

#[test]
fn files_of_another_user_come_with_the_chown() {
    let mut home = healthy_home();
    home.locked_out = Part::Present(Some(LockedOut {
        owner: Owner { user: 7, group: 8 },
        paths: vec!["/hermes/cron/jobs.json".into(), "/hermes/state.db".into()],
    }));
    let finding = run(LOCKED_OUT, &home).assert_error("owner");
    assert_eq!(
        fix(&finding),
        Some("chown -hR 7:8 /hermes/cron/jobs.json /hermes/state.db")
    );
}
