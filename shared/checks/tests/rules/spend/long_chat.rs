use crate::support::*;
use lean_snapshot::dialect::Levers;
use lean_snapshot::{Conversation, Prediction, Snapshot};

const RULE: &str = "spend/long-chat";
const CHAT: &str = "telegram-2026-06-14";

/// Each of its 100 requests has 10,000 tokens that are fixed, and 5,000 of the day's history.
fn home_with_chat(carried: u64) -> Snapshot {
    let mut home = healthy_home();
    set_today(&mut home, Requests::on("telegram").instructions(40_000));
    let charge = spend(&mut home, by_platform("telegram"), 0, 1_500_000 + carried);
    charge.history_of_the_day = Some(5_000);
    chat(&mut home).has_ended = false;
    home
}

fn chat(home: &mut Snapshot) -> &mut Conversation {
    &mut edit(&mut home.spend).conversations[0]
}

#[test]
fn the_history_of_earlier_days_is_what_a_reset_saves() {
    run(RULE, &home_with_chat(8_500_000)).assert_clean();

    let finding = run(RULE, &home_with_chat(8_600_000)).assert_warning(CHAT);
    assert_says(&finding, "/new once a day would save about 85%");
    assert_eq!(finding.monthly.unwrap().tokens, 8_600_000);
}

#[test]
fn what_a_repair_has_taken_out_since_was_no_history() {
    let mut home = home_with_chat(15 * MILLION);
    add_change(&mut home, HOUR).predictions.push(Prediction {
        starter: by_platform("telegram"),
        bytes: 40_000,
        requests_a_month: 100,
        tokens_a_request: 0,
    });
    let finding = run(RULE, &home).assert_warning(CHAT);
    assert_eq!(finding.monthly.unwrap().tokens, 14 * MILLION);
}

#[test]
fn it_must_be_a_large_share_but_a_busy_job_does_not_hide_it() {
    let mut home = home_with_chat(15 * MILLION);
    spend(&mut home, by_job("watch"), 0, 200 * MILLION);
    spend(&mut home, by_platform("cli"), 1, 83_500_000);
    run(RULE, &home).assert_warning(CHAT);

    spend(&mut home, by_platform("cli"), 1, 1000);
    run(RULE, &home).assert_clean();
}

#[test]
fn a_chat_that_has_ended_or_was_left_is_no_news() {
    let mut home = home_with_chat(15 * MILLION);
    chat(&mut home).has_ended = true;
    run(RULE, &home).assert_clean();

    chat(&mut home).has_ended = false;
    chat(&mut home).charges[0].time = now() - DAY * 7;
    run(RULE, &home).assert_clean();
}

#[test]
fn session_reset_is_advised_as_this_release_has_it() {
    let mut home = home_with_chat(15 * MILLION);
    dialect(&mut home).levers = Some(Levers::default());
    assert_says(&run(RULE, &home).assert_warning(CHAT), "needs the plugin");

    dialect(&mut home).levers.as_mut().unwrap().resets_chats = true;
    assert_says(
        &run(RULE, &home).assert_warning(CHAT),
        "set session_reset.mode",
    );
}
