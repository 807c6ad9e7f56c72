use crate::support::*;
use lean_snapshot::{SKILLS_INDEX, ShippedSkill, Snapshot};

const RULE: &str = "upgrade/growth";

/// The live install sends 10,000 bytes.
fn home_whose_candidate_sends(bytes: u64) -> Snapshot {
    let mut home = healthy_home();
    set_today(&mut home, Requests::on("cli").instructions(10_000));
    set_candidate(&mut home, Requests::on("cli").instructions(bytes));
    home
}

#[test]
fn over_one_percent_more_is_a_warning() {
    run(RULE, &home_whose_candidate_sends(10_100)).assert_clean();
    run(RULE, &home_whose_candidate_sends(10_101)).assert_warning("cli");
}

#[test]
fn over_one_percent_less_is_a_note() {
    run(RULE, &home_whose_candidate_sends(9900)).assert_clean();
    run(RULE, &home_whose_candidate_sends(9899)).assert_note("cli");
}

#[test]
fn a_cause_is_named_from_200_bytes() {
    let finding = run(RULE, &home_whose_candidate_sends(10_199)).assert_warning("cli");
    assert_eq!(finding.details.len(), 0);

    let finding = run(RULE, &home_whose_candidate_sends(10_200)).assert_warning("cli");
    assert_eq!(finding.details.len(), 1);
}

#[test]
fn the_skills_that_the_candidate_would_copy_in_count() {
    let mut home = healthy_home();
    let requests = Requests::on("cli").section(SKILLS_INDEX, 500);
    set_today(&mut home, requests.clone());
    set_candidate(&mut home, requests);
    run(RULE, &home).assert_clean();

    edit(&mut home.shipped_skills).push(ShippedSkill {
        skill: skill("notes"),
        hash: "new".to_owned(),
        live_hash: None,
    });
    run(RULE, &home).assert_warning("cli");
}
