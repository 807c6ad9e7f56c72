use crate::support::*;

const RULE: &str = "logs/partial";

#[test]
fn only_a_log_that_was_read_in_part_is_a_note() {
    let mut home = healthy_home();
    let digest = &mut edit(&mut home.logs).digest;
    digest.paths = vec![
        "/hermes/logs/agent.log".into(),
        "/hermes/logs/errors.log".into(),
    ];
    digest.partial = vec!["/hermes/logs/agent.log".into()];
    run(RULE, &home).assert_note("logs/agent.log");
}
