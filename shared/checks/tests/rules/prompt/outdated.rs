use crate::support::*;
use lean_snapshot::Source;

const RULE: &str = "prompt/probe";

#[test]
fn a_table_that_could_not_be_read_is_a_note() {
    let mut home = healthy_home();
    let unread = &mut measurement(&mut home).facts.unread;
    unread.insert("commands".to_owned(), "ImportError".to_owned());
    assert_says(&run(RULE, &home).assert_note("commands"), "ImportError");
}

#[test]
fn what_the_guard_refused_is_a_note_only_for_hermes() {
    let mut home = healthy_home();
    measurement(&mut home).facts.refused = strings(&["write state.db"]);
    assert_says(&run(RULE, &home).assert_note("guard"), "write state.db");

    measurement(&mut home).figures.source = Source::LeanAgent;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_tool_that_only_real_conversations_have_is_a_gap() {
    let mut home = healthy_home();
    edit(&mut home.overlooked_tools).insert("telegram".to_owned(), names(&["send_sticker"]));
    run(RULE, &home).assert_gap("prompt", "send_sticker");
}
