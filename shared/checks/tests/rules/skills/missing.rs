use crate::support::*;
use lean_report::Cause;
use lean_snapshot::{Part, Snapshot};

const RULE: &str = "skills/missing";

fn home_whose_job_names(skill: &str) -> Snapshot {
    let mut home = healthy_home();
    add_job(&mut home, "digest").skills = strings(&[skill]);
    home
}

#[test]
fn a_skill_that_is_not_installed_is_missing() {
    assert_says(
        &run(RULE, &home_whose_job_names("notes")).assert_warning("notes"),
        "digest",
    );
}

#[test]
fn a_job_may_name_a_skill_by_name_or_path() {
    for name in ["notes", "work/notes", "/hermes/skills/work/notes"] {
        let mut home = home_whose_job_names(name);
        add_skill(&mut home, "work/notes");
        run(RULE, &home).assert_clean();
    }
}

#[test]
fn a_disabled_skill_is_missing() {
    let mut home = home_whose_job_names("notes");
    add_skill(&mut home, "notes");
    set_config(&mut home, "skills: {disabled: [notes]}");
    run(RULE, &home).assert_warning("notes");
}

#[test]
fn a_name_that_two_skills_share_is_missing_as_a_symptom() {
    let mut home = home_whose_job_names("notes");
    add_skill(&mut home, "old/notes");
    add_skill(&mut home, "new/notes");
    let finding = run(RULE, &home).assert_warning("notes");
    assert!(finding.is_symptom);
    assert_eq!(finding.cause, Some(Cause::Skill("notes".to_owned())));
}

#[test]
fn an_archived_skill_can_be_restored() {
    let mut home = home_whose_job_names("notes");
    edit(&mut home.skill_records).archived = names(&["notes"]);
    assert_says(
        &run(RULE, &home).assert_warning("notes"),
        "hermes curator restore notes",
    );
}

#[test]
fn a_plugins_skill_and_a_bundle_are_not_in_the_folders() {
    run(RULE, &home_whose_job_names("office:notes")).assert_clean();

    let mut home = home_whose_job_names("office");
    home.skill_bundles = Part::Present(names(&["office"]));
    run(RULE, &home).assert_clean();
}

#[test]
fn a_job_without_an_agent_loads_no_skill() {
    let mut home = home_whose_job_names("notes");
    edit(&mut home.jobs)[0].no_agent = true;
    run(RULE, &home).assert_clean();
}
