use crate::support::*;
use lean_snapshot::{Incident, Level, McpEvent, Part, Snapshot};

const RULE: &str = "logs/broken";
const GITHUB: &str = "mcp_servers: {github: {command: serve}}\n";

/// It has one open incident of one record. `keys` complete the entry in the catalogue.
fn home_with_incident(subject: &str, keys: &str) -> Snapshot {
    let mut home = healthy_home();
    let entry = format!("pattern: failed, class: broken, reason: It failed, {keys}");
    set_policy(&mut home, &format!("logs: {{catalogue: [{{{entry}}}]}}"));
    let mut incident = Incident::default();
    incident.subject = subject.to_owned();
    incident.is_open = true;
    incident.tally.count = 1;
    let logs = edit(&mut home.logs);
    logs.catalogue = home.policy.logs.catalogue.clone();
    logs.digest.incidents.push(incident);
    home
}

fn incident(home: &mut Snapshot) -> &mut Incident {
    &mut edit(&mut home.logs).digest.incidents[0]
}

#[test]
fn an_incident_is_a_warning_until_the_log_shows_a_recovery() {
    let mut home = home_with_incident("sync", "remedy: Log in again");
    let finding = run(RULE, &home).assert_warning("sync");
    assert_says(&finding, "Log in again");
    assert_eq!(fix(&finding), None);

    incident(&mut home).is_open = false;
    run(RULE, &home).assert_clean();
}

#[test]
fn an_incident_speaks_from_as_many_records_as_its_entry_asks_for() {
    let mut home = home_with_incident("sync", "at_least: 3");
    incident(&mut home).tally.count = 2;
    run(RULE, &home).assert_clean();

    incident(&mut home).tally.count = 3;
    run(RULE, &home).assert_warning("sync");
}

#[test]
fn a_feature_with_a_switch_is_fixed_by_switching_it_off() {
    let mut home = home_with_incident("speech", "switch: stt.enabled");
    let finding = run(RULE, &home).assert_warning("speech");
    assert_eq!(fix(&finding), Some("log-inspect --fix speech --apply"));

    set_config(&mut home, "stt: {enabled: false}");
    run(RULE, &home).assert_clean();
}

#[test]
fn a_named_log_has_no_config_to_fix() {
    let mut home = home_with_incident("speech", "switch: stt.enabled");
    home.inputs = vec!["app.log".into()];
    assert_eq!(fix(&run(RULE, &home).assert_warning("speech")), None);
}

#[test]
fn a_failing_server_counts_while_it_is_in_the_config() {
    let mut home = home_with_incident("github", "concerns: mcp-server");
    run(RULE, &home).assert_clean();

    set_config(&mut home, GITHUB);
    run(RULE, &home).assert_warning("github");
}

#[test]
fn a_failing_server_is_shown_with_its_own_first_error() {
    let error = |message: &str| McpEvent::Output {
        level: Level::Error,
        message: message.to_owned(),
        detail: String::new(),
    };
    let mut home = home_with_incident("github", "concerns: mcp-server");
    set_config(&mut home, GITHUB);
    let start = McpEvent::Started {
        server: "github".to_owned(),
        time: Some(0),
    };
    home.mcp_events = Part::Present(vec![start, error("no such module"), error("giving up")]);
    let finding = run(RULE, &home).assert_warning("github");
    assert_eq!(finding.details[0], "no such module");
}

#[test]
fn an_ambiguous_skill_counts_while_it_has_two_copies() {
    let mut home = home_with_incident("notes", "concerns: skill-copies");
    add_skill(&mut home, "old/notes");
    run(RULE, &home).assert_clean();

    add_skill(&mut home, "new/notes");
    run(RULE, &home).assert_warning("notes");
}

#[test]
fn a_jobs_skill_counts_until_it_is_installed() {
    let mut home = home_with_incident("notes", "concerns: job-skill");
    add_job(&mut home, "digest").skills = strings(&["notes"]);
    run(RULE, &home).assert_warning("notes");

    add_skill(&mut home, "notes");
    run(RULE, &home).assert_clean();
}

#[test]
fn a_list_counts_while_it_is_damaged() {
    let mut home = home_with_incident("telegram", "concerns: toolset-list");
    set_config(&mut home, "platform_toolsets: {telegram: [termnal]}");
    run(RULE, &home).assert_warning("telegram");

    set_config(&mut home, "platform_toolsets: {telegram: [terminal]}");
    run(RULE, &home).assert_clean();
}

#[test]
fn a_broken_config_counts_until_it_can_be_read() {
    let mut home = home_with_incident("config", "concerns: config");
    run(RULE, &home).assert_clean();

    home.settings = unreadable();
    run(RULE, &home).assert_warning("config");
}

#[test]
fn one_unreadable_log_is_a_gap_and_the_others_are_judged() {
    let mut home = home_with_incident("sync", "at_least: 1");
    edit(&mut home.logs)
        .digest
        .unreadable
        .push(DENIED.to_owned());
    run(RULE, &home)
        .take_gap("logs", DENIED)
        .assert_warning("sync");
}

#[test]
fn unreadable_logs_are_a_gap() {
    let mut home = healthy_home();
    home.logs = unreadable();
    run(RULE, &home).assert_gap("logs", DENIED);
}

#[test]
fn an_incident_that_has_ended_speaks_if_it_began_anew_on_three_days() {
    let mut home = home_with_incident("sync", "remedy: Log in again");
    incident(&mut home).is_open = false;
    incident(&mut home).began_on = [1, 2].into();
    run(RULE, &home).assert_clean();

    incident(&mut home).began_on.insert(3);
    run(RULE, &home).assert_warning("sync");
}

#[test]
fn what_is_logged_at_a_start_lasts_until_a_start_without_it() {
    let days_ago = |days| lean_snapshot::Clock::seconds(now() - DAY * days);
    let mut passing = home_with_incident("sync", "lasts: false");
    incident(&mut passing).tally.span = Some((days_ago(5), days_ago(5)));
    run(RULE, &passing).assert_clean();

    let mut home = home_with_incident("sync", "lasts: true");
    incident(&mut home).tally.span = Some((days_ago(5), days_ago(5)));
    run(RULE, &home).assert_warning("sync");
    edit(&mut home.logs).digest.starts.push_back(days_ago(1));
    run(RULE, &home).assert_clean();
}
