use crate::support::*;
use lean_snapshot::{Filler, LogKind, OversizedLog, Snapshot};

const RULE: &str = "logs/size";
const TRIM: &str = "log-inspect --apply";
const MIB: u64 = 1 << 20;

/// Gathering has already held the file against `logs.max_size`.
fn home_with_large(name: &str, kind: LogKind, bytes: u64) -> Snapshot {
    let mut home = healthy_home();
    edit(&mut home.oversized_logs).push(OversizedLog {
        path: format!("/hermes/logs/{name}").into(),
        name: name.to_owned(),
        bytes,
        kind,
        filler: None,
        most_started: None,
    });
    home
}

#[test]
fn a_text_log_that_nothing_rotates_can_be_fixed() {
    let home = home_with_large("gateway.log", LogKind::Text, 30 * MIB);
    let finding = run(RULE, &home).assert_warning("gateway.log");
    assert_eq!(fix(&finding), Some(TRIM));
}

#[test]
fn other_kinds_of_file_have_no_fix() {
    for kind in [LogKind::Rotated, LogKind::Other] {
        let home = home_with_large("gateway.log.1", kind, 30 * MIB);
        assert_eq!(fix(&run(RULE, &home).assert_warning("gateway.log.1")), None);
    }
}

#[test]
fn agent_log_is_left_to_hermes_until_it_is_a_mebibyte_past_its_rotation() {
    let mut home = home_with_large("agent.log", LogKind::Text, 51 * MIB - 1);
    set_config(&mut home, "logging: {max_size_mb: 50}");
    assert_eq!(fix(&run(RULE, &home).assert_warning("agent.log")), None);

    edit(&mut home.oversized_logs)[0].bytes = 51 * MIB;
    assert_eq!(
        fix(&run(RULE, &home).assert_warning("agent.log")),
        Some(TRIM)
    );
}

#[test]
fn the_message_that_fills_a_log_is_named_with_its_share() {
    let mut home = home_with_large("gateway.log", LogKind::Text, 30 * MIB);
    edit(&mut home.oversized_logs)[0].filler = Some(Filler {
        template: "Polling again".to_owned(),
        bytes: 90,
        sample_bytes: 100,
    });
    let finding = run(RULE, &home).assert_warning("gateway.log");
    assert_says(&finding, "Polling again");
    assert_says(&finding, "90%");
}

#[test]
fn an_unreadable_folder_is_a_gap() {
    let mut home = healthy_home();
    home.oversized_logs = unreadable();
    run(RULE, &home).assert_gap("logs", DENIED);
}
