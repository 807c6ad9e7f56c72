use crate::support::*;
use lean_snapshot::{Facts, Snapshot};

const RULE: &str = "prompt/cache-break";

fn request(system_prompt: &str) -> Facts {
    let mut facts = Facts::default();
    let platform = facts.platforms.entry("cli".to_owned()).or_default();
    platform.request.system = system_prompt.to_owned();
    facts
}

fn home_that_sends(first: &str, second: &str) -> Snapshot {
    let mut home = healthy_home();
    let pair = edit(&mut home.request_pair);
    pair.first = request(first);
    pair.second = request(second);
    pair.are_fresh = true;
    home
}

#[test]
fn equal_requests_are_clean() {
    run(RULE, &home_that_sends("Be brief.", "Be brief.")).assert_clean();
}

#[test]
fn a_difference_weighs_as_much_as_all_from_there_on() {
    let home = home_that_sends("Run 1 of many", "Run 2 of many");
    let finding = run(RULE, &home).assert_warning("cli");
    assert_eq!(finding.weight, Some("1 of many".len() as u64));
}

#[test]
fn this_minute_and_its_neighbours_are_a_clock() {
    for text in ["2026-06-15 11:59", "2026-06-15T12:00", "2026 12:01 PM"] {
        run(RULE, &home_that_sends(text, text)).assert_warning("cli");
    }
    for text in ["2026-06-15 11:58", "2026-06-15 12:02"] {
        run(RULE, &home_that_sends(text, text)).assert_clean();
    }
}

#[test]
fn in_saved_requests_the_present_minute_is_no_clock() {
    let mut home = home_that_sends("2026-06-15 12:00", "2026-06-15 12:00");
    edit(&mut home.request_pair).are_fresh = false;
    run(RULE, &home).assert_clean();
}

#[test]
fn requests_that_could_not_be_made_are_a_gap() {
    let mut home = healthy_home();
    home.request_pair = unreadable();
    run(RULE, &home).assert_gap("prompt", DENIED);
}
