use crate::support::*;
use chrono::TimeDelta;
use lean_snapshot::{Record, Snapshot};

const RULE: &str = "skills/idle";
const TIERS: &str = "skills: {tiers: {}}\n";

fn home_with_skill() -> Snapshot {
    let mut home = healthy_home();
    set_policy(&mut home, TIERS);
    add_skill(&mut home, "notes");
    home
}

fn record(home: &mut Snapshot) -> &mut Record {
    edit(&mut home.skill_records)
        .usage
        .entry("notes".to_owned())
        .or_default()
}

fn home_with_skill_unused_for(time: TimeDelta) -> Snapshot {
    let mut home = home_with_skill();
    record(&mut home).last_used = Some(now() - time);
    home
}

#[test]
fn a_skill_is_archived_after_seven_days_without_a_use() {
    run(RULE, &home_with_skill_unused_for(DAY * 7 - SECOND)).assert_clean();

    let finding = run(RULE, &home_with_skill_unused_for(DAY * 7)).assert_note("archive");
    assert_says(&finding, "notes");
    assert_eq!(fix(&finding), Some("skill-audit --apply"));
}

#[test]
fn without_tiers_in_the_policy_nothing_moves() {
    let mut home = home_with_skill_unused_for(DAY * 30);
    set_policy(&mut home, "{}");
    run(RULE, &home).assert_clean();
}

#[test]
fn a_skill_with_no_known_use_is_archived_only_with_enough_history() {
    let mut home = home_with_skill();
    run(RULE, &home).assert_clean();

    set_history_of_use(&mut home, DAY * 35, 20);
    run(RULE, &home).assert_note("archive");
}

#[test]
fn a_pinned_skill_stays() {
    let mut home = home_with_skill_unused_for(DAY * 30);
    record(&mut home).is_pinned = true;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_skill_that_a_job_names_stays() {
    let mut home = home_with_skill_unused_for(DAY * 30);
    add_job(&mut home, "digest").skills = strings(&["notes"]);
    run(RULE, &home).assert_clean();
}

#[test]
fn an_exception_spares_the_skill_and_has_a_note_to_match() {
    let mut home = home_with_skill_unused_for(DAY * 30);
    let exception = format!("accept: [{{rule: {RULE}, subject: notes, reason: yearly}}]");
    set_policy(&mut home, &format!("{TIERS}{exception}"));
    run(RULE, &home).assert_note("notes");
}

#[test]
fn three_recent_uses_wake_an_archived_skill() {
    let mut home = home_with_skill();
    set_config(&mut home, "skills: {disabled: [notes]}");
    edit(&mut home.ledger).archived = names(&["notes"]);
    record(&mut home).recent_uses = vec![now() - DAY; 2];
    run(RULE, &home).assert_clean();

    record(&mut home).recent_uses = vec![now() - DAY; 3];
    let finding = run(RULE, &home).assert_note("wake");
    assert_eq!(fix(&finding), Some("skill-audit --apply"));
}

#[test]
fn an_unreadable_ledger_is_a_gap() {
    let mut home = home_with_skill();
    home.ledger = unreadable();
    run(RULE, &home).assert_gap("skills", DENIED);
}
