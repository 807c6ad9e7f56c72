use crate::support::*;
use lean_snapshot::Snapshot;

const RULE: &str = "spend/cache";

/// In earlier weeks, 80% was read from the cache.
fn home_that_now_reads(cached: u64) -> Snapshot {
    let mut home = healthy_home();
    spend_usually(&mut home, by_platform("cli"), 2 * MILLION, |charge| {
        charge.bill.counts.cache_read = 8 * MILLION;
    });
    let charge = spend(&mut home, by_platform("cli"), 0, 10 * MILLION - cached);
    charge.bill.counts.cache_read = cached;
    charge.bill.model = "other".into();
    home
}

#[test]
fn a_fall_to_half_is_named_with_its_model() {
    run(RULE, &home_that_now_reads(4 * MILLION + 1)).assert_clean();

    let finding = run(RULE, &home_that_now_reads(4 * MILLION)).assert_warning("other");
    assert_says(&finding, "from 80% to 40%");
}

#[test]
fn a_new_job_that_never_hits_the_cache_is_no_fall() {
    let mut home = home_that_now_reads(8 * MILLION);
    spend(&mut home, by_job("watch"), 0, 100 * MILLION)
        .bill
        .model = "other".into();
    run(RULE, &home).assert_clean();
}

#[test]
fn a_fall_that_costs_nothing_is_no_news() {
    let mut home = home_that_now_reads(0);
    set_policy(&mut home, "prompt: {price: {input: 1}}");
    run(RULE, &home).assert_clean();

    set_policy(&mut home, "prompt: {price: {input: 1, cached: 0.1}}");
    run(RULE, &home).assert_warning("other");
}
