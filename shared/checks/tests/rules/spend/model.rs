use crate::support::*;
use lean_snapshot::{Snapshot, Work};

const RULE: &str = "spend/model";

fn home_with_side_task(usd: f64) -> Snapshot {
    let mut home = home_with_config("model: {default: usual}");
    let charge = spend(&mut home, by_platform("cli"), 0, MILLION);
    charge.work = Work::SideTask("compression".into());
    charge.bill.model = "vendor/Dear-4-20260101".into();
    charge.bill.usd = Some(usd);
    home
}

#[test]
fn a_model_that_nobody_chose_speaks_from_the_floor() {
    run(RULE, &home_with_side_task(0.99)).assert_clean();

    let finding = run(RULE, &home_with_side_task(1.0)).assert_warning("vendor/Dear-4-20260101");
    assert_says(&finding, "auxiliary.compression");
}

#[test]
fn any_value_of_the_config_names_it_but_no_comment_and_no_other_version() {
    let mut home = home_with_side_task(5.0);
    set_config(&mut home, "fallback_providers: [{model: dear-4}]");
    run(RULE, &home).assert_clean();

    set_config(&mut home, "model: dear-3  # not vendor/Dear-4-20260101");
    run(RULE, &home).assert_warning("vendor/Dear-4-20260101");
}

#[test]
fn side_tasks_may_follow_the_model_of_a_chat() {
    let mut home = home_with_side_task(5.0);
    spend(&mut home, by_platform("cli"), 1, 1000).bill.model = "dear-4".into();
    run(RULE, &home).assert_clean();
}
