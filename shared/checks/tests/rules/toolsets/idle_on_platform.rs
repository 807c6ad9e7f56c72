use crate::support::*;
use lean_snapshot::{Experience, Snapshot};

const RULE: &str = "toolsets/idle-on-platform";

/// `web` is used on the command line alone, and takes 10,000 tokens of each request on Telegram.
fn home_with_requests(count: u64) -> Snapshot {
    let mut home = healthy_home();
    home.platforms = lean_snapshot::Part::Present(names(&["cli", "telegram"]));
    let requests = Requests::on("telegram").tool("web", "web_search", 40_000);
    set_baseline(&mut home, requests.clone());
    set_today(&mut home, requests);
    let facts = &mut measurement(&mut home).facts;
    facts
        .platforms
        .entry("telegram".to_owned())
        .or_default()
        .toolsets = names(&["web"]);
    add_call(&mut home, "web_search", "cli", DAY);
    let experience = Experience {
        conversations: 20,
        since: now() - DAY * 35,
    };
    edit(&mut home.usage)
        .platforms
        .insert("telegram".to_owned(), experience);
    let charge = spend(&mut home, by_platform("telegram"), 0, 50 * MILLION);
    charge.bill.counts.requests = count;
    home
}

#[test]
fn it_is_a_warning_where_it_costs_more_than_the_floor() {
    run(RULE, &home_with_requests(857)).assert_note("telegram");

    let finding = run(RULE, &home_with_requests(858)).assert_warning("telegram");
    let command = "toolsets-sync --drop web --platform telegram --apply";
    assert_eq!(fix(&finding), Some(command));
}

#[test]
fn one_call_there_keeps_it() {
    let mut home = home_with_requests(1000);
    add_call(&mut home, "web_search", "telegram", DAY * 90);
    run(RULE, &home).assert_clean();
}

#[test]
fn the_platform_needs_a_history_of_its_own() {
    let mut home = home_with_requests(1000);
    edit(&mut home.usage)
        .platforms
        .get_mut("telegram")
        .unwrap()
        .conversations = 19;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_list_that_the_policy_ties_to_another_gets_a_note() {
    let mut home = home_with_requests(1000);
    set_policy(&mut home, "toolsets: {source: cli}");
    run(RULE, &home).assert_note("telegram");
}
