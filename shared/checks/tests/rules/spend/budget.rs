use crate::support::*;
use lean_snapshot::Snapshot;

const RULE: &str = "spend/budget";

/// On 15 June, with 7M a week: 14M so far, and 15.5M to come. May does not count.
fn home_with_budget(policy: &str) -> Snapshot {
    let mut home = healthy_home();
    for weeks_ago in [0, 1, 3] {
        spend(&mut home, by_platform("cli"), weeks_ago, 7 * MILLION);
    }
    set_policy(&mut home, policy);
    home
}

#[test]
fn the_months_pace_is_held_against_tokens() {
    run(RULE, &home_with_budget("spend: {budget: {tokens: 31M}}")).assert_clean();

    let home = home_with_budget("spend: {budget: {tokens: 28M}}");
    assert_says(&run(RULE, &home).assert_warning("tokens"), "So far: 14M");
}

#[test]
fn a_job_that_was_paused_is_not_projected() {
    let mut home = home_with_budget("spend: {budget: {tokens: 40M}}");
    add_job(&mut home, "watch");
    spend(&mut home, by_job("watch"), 0, 7 * MILLION);
    run(RULE, &home).assert_warning("tokens");

    edit(&mut home.jobs)[0].is_active = false;
    run(RULE, &home).assert_clean();
}

#[test]
fn or_against_money() {
    let price = "prompt: {price: {input: 2, currency: CNY}}";
    let home = home_with_budget(&format!("{price}\nspend: {{budget: {{money: 62}}}}"));
    run(RULE, &home).assert_clean();

    let home = home_with_budget(&format!("{price}\nspend: {{budget: {{money: 56}}}}"));
    assert_says(&run(RULE, &home).assert_warning("money"), "56.00 CNY");
}

#[test]
fn a_budget_in_money_without_a_price_is_a_gap() {
    let home = home_with_budget("spend: {budget: {money: 5}}");
    run(RULE, &home).assert_gap("spend", "no known price");
}
