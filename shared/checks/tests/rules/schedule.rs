use crate::support::*;
use chrono::TimeDelta;
use lean_snapshot::{Due, Part, Snapshot, Timetable};

const RULE: &str = "schedule/broken";

fn timetable(home: &mut Snapshot) -> &mut Timetable {
    edit(&mut home.timetable).as_mut().unwrap()
}

fn home_with_run_late_by(delay: TimeDelta) -> Snapshot {
    let mut home = healthy_home();
    timetable(&mut home).due = Some(Due {
        time: now() - delay,
        spelled: "Monday morning".to_owned(),
    });
    home
}

#[test]
fn a_checkup_that_is_not_scheduled_is_fixed_by_installing_it() {
    let mut home = healthy_home();
    home.timetable = Part::Present(None);
    let finding = run(RULE, &home).assert_warning("schedule");
    assert_eq!(fix(&finding), Some("weekly-checkup install"));
}

#[test]
fn a_job_that_the_scheduler_has_lost_is_a_warning() {
    let mut home = healthy_home();
    timetable(&mut home).is_active = false;
    run(RULE, &home).assert_warning("schedule");
}

#[test]
fn a_missing_script_is_named() {
    let mut home = healthy_home();
    timetable(&mut home).missing_file = Some("/hermes/checkup.sh".into());
    let finding = run(RULE, &home).assert_warning("schedule");
    assert_says(&finding, "/hermes/checkup.sh");
}

#[test]
fn a_run_is_overdue_from_two_hours() {
    run(RULE, &home_with_run_late_by(HOUR * 2 - SECOND)).assert_clean();

    let finding = run(RULE, &home_with_run_late_by(HOUR * 2)).assert_warning("schedule");
    assert_says(&finding, "Monday morning");
}

#[test]
fn a_delivery_error_is_quoted() {
    let mut home = healthy_home();
    timetable(&mut home).delivery_error = Some("chat not found".to_owned());
    let finding = run(RULE, &home).assert_warning("schedule");
    assert_says(&finding, "chat not found");
}

#[test]
fn an_unreadable_timetable_is_a_gap() {
    let mut home = healthy_home();
    home.timetable = unreadable();
    run(RULE, &home).assert_gap("schedule", DENIED);
}
