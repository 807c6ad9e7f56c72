use crate::support::*;
use lean_snapshot::Snapshot;

const RULE: &str = "spend/growth";

fn steady_home(tokens: u64) -> Snapshot {
    let mut home = healthy_home();
    spend_usually(&mut home, by_platform("cli"), tokens, |_| {});
    home
}

#[test]
fn twice_a_usual_week_is_growth_and_names_the_conversation() {
    let mut home = steady_home(10 * MILLION);
    spend(&mut home, by_platform("cli"), 0, 20 * MILLION - 1);
    run(RULE, &home).assert_clean();

    spend(&mut home, by_platform("cli"), 0, 1);
    assert_says(&run(RULE, &home).assert_warning("cli"), "(c4)");
}

#[test]
fn a_small_amount_is_no_news_however_fast_it_grew() {
    let mut home = steady_home(1);
    spend(&mut home, by_platform("cli"), 0, 2 * MILLION);
    run(RULE, &home).assert_clean();

    spend(&mut home, by_platform("cli"), 0, 1);
    run(RULE, &home).assert_warning("cli");
}

#[test]
fn coming_back_from_a_holiday_is_no_growth() {
    let mut home = steady_home(1000);
    for weeks_ago in [0, 4] {
        spend(&mut home, by_platform("cli"), weeks_ago, 10 * MILLION);
    }
    run(RULE, &home).assert_clean();
}

#[test]
fn one_run_of_a_monthly_job_is_no_growth_but_one_that_ran_away_is() {
    let mut home = steady_home(MILLION);
    add_job(&mut home, "report");
    spend(&mut home, by_job("report"), 0, 10 * MILLION);
    run(RULE, &home).assert_clean();

    spend(&mut home, by_job("report"), 1, 1000);
    run(RULE, &home).assert_warning("report");
}

#[test]
fn a_leap_in_money_shows_beside_tokens_that_have_no_price() {
    let mut home = steady_home(MILLION);
    let charge = spend(&mut home, by_platform("cli"), 0, MILLION);
    charge.bill.usd = Some(140.0);
    run(RULE, &home).assert_clean();

    edit(&mut home.spend).conversations[4].charges[0].bill.model = "paid".into();
    assert_says(&run(RULE, &home).assert_warning("paid"), "140.00 USD");
}

#[test]
fn it_takes_three_weeks_of_history() {
    let mut home = steady_home(MILLION);
    spend(&mut home, by_platform("cli"), 0, 10 * MILLION);
    edit(&mut home.spend).since = Some(now() - DAY * 21 + SECOND);
    run(RULE, &home).assert_clean();

    edit(&mut home.spend).since = Some(now() - DAY * 21);
    run(RULE, &home).assert_warning("cli");
}

#[test]
fn after_a_month_of_no_use_only_a_job_is_news() {
    let mut home = healthy_home();
    spend(&mut home, by_platform("cli"), 0, 10 * MILLION);
    run(RULE, &home).assert_clean();

    add_job(&mut home, "watch");
    spend(&mut home, by_job("watch"), 0, 5 * MILLION);
    spend(&mut home, by_job("watch"), 0, 5 * MILLION);
    run(RULE, &home).assert_warning("watch");
}

#[test]
fn a_job_speaks_when_it_adds_a_quarter_and_is_a_note_once_it_is_stopped() {
    let mut home = steady_home(20 * MILLION);
    add_job(&mut home, "watch");
    spend(&mut home, by_platform("cli"), 0, 20 * MILLION);
    spend(&mut home, by_job("watch"), 0, 5 * MILLION - 1);
    run(RULE, &home).assert_clean();

    spend(&mut home, by_job("watch"), 0, 1);
    let finding = run(RULE, &home).assert_warning("watch");
    assert_says(&finding, "job watch took 5.0M tokens");
    assert_says(&finding, "cron pause id-of-watch");

    edit(&mut home.jobs)[0].is_active = false;
    run(RULE, &home).assert_note("watch");
}

#[test]
fn a_job_that_tripled_is_named_although_a_platform_rose_more() {
    let mut home = steady_home(85 * MILLION);
    add_job(&mut home, "watch");
    spend_usually(&mut home, by_job("watch"), 15 * MILLION, |_| {});
    spend(&mut home, by_job("watch"), 0, 45 * MILLION);
    spend(&mut home, by_platform("cli"), 0, 120 * MILLION);
    run(RULE, &home).assert_warning("watch");
}

#[test]
fn the_same_tokens_on_a_dearer_model_name_that_model() {
    let mut home = healthy_home();
    spend_usually(&mut home, by_platform("cli"), MILLION, |charge| {
        charge.bill.usd = Some(1.0);
    });
    let charge = spend(&mut home, by_platform("cli"), 0, MILLION);
    charge.bill.usd = Some(9.0);
    charge.bill.model = "dear".into();
    assert_says(&run(RULE, &home).assert_warning("dear"), "9.00 USD");
}
