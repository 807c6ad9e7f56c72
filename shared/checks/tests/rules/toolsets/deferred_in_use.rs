use crate::support::*;
use lean_snapshot::{Cut, Snapshot, ToolUse};

const RULE: &str = "toolsets/deferred-in-use";

fn home_that_used_it(days_ago: &[i32]) -> Snapshot {
    let mut home = healthy_home();
    set_today(&mut home, Requests::on("cli"));
    let cost = measurement(&mut home).figures.platforms.get_mut("cli");
    cost.unwrap().add_deferred("patch", 0);
    add_change(&mut home, DAY * 30).cuts.insert(Cut::Deferral {
        group: "file".to_owned(),
        tool: "patch".to_owned(),
    });
    let used = edit(&mut home.usage)
        .tools
        .entry("patch".to_owned())
        .or_default();
    for &days in days_ago {
        used.days
            .insert(ToolUse::day_of((now() - DAY * days).timestamp() as f64));
    }
    home
}

#[test]
fn use_on_three_of_fourteen_days_is_regular() {
    run(RULE, &home_that_used_it(&[0, 1, 15])).assert_clean();

    let finding = run(RULE, &home_that_used_it(&[0, 1, 14])).assert_warning("patch");
    assert_eq!(fix(&finding), Some("toolsets-sync --restore patch --apply"));
}

#[test]
fn what_hermes_or_the_user_deferred_is_left_to_them() {
    let mut home = home_that_used_it(&[0, 1, 2]);
    edit(&mut home.journal).changes[0].undone = true;
    run(RULE, &home).assert_clean();
}
