//! Whole reports, as a user sees them. After a change of wording, `INSTA_UPDATE=always cargo test
//! --test e2e reports::` rewrites the files in snapshots/.

use crate::troubled::TroubledHome;

#[track_caller]
fn assert_text(name: &str, line: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.set_description(line);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

#[track_caller]
fn assert_report(name: &str, line: &str) {
    let run = TroubledHome::new().run(line);
    assert_text(name, line, &run.exits(0).out);
}

#[test]
fn checkup_in_english() {
    assert_report("checkup_in_english", "weekly-checkup");
}

#[test]
fn checkup_in_chinese() {
    assert_report("checkup_in_chinese", "weekly-checkup --lang zh");
}

#[test]
fn checkup_show() {
    assert_report("checkup_show", "weekly-checkup --show");
}

#[test]
fn checkup_json() {
    assert_report("checkup_json", "weekly-checkup --json");
}

#[test]
fn checkup_markdown() {
    assert_report("checkup_markdown", "weekly-checkup --format markdown");
}

#[test]
fn checkup_github() {
    assert_report("checkup_github", "weekly-checkup --format github");
}

#[test]
fn checkup_prometheus() {
    assert_report("checkup_prometheus", "weekly-checkup --format prometheus");
}

#[test]
fn checkup_diff() {
    assert_report("checkup_diff", "weekly-checkup --diff");
}

#[test]
fn checkup_apply() {
    assert_report("checkup_apply", "weekly-checkup --apply");
}

#[test]
fn prompt_size() {
    assert_report("prompt_size", "prompt-size");
}

#[test]
fn toolsets_sync() {
    assert_report("toolsets_sync", "toolsets-sync");
}

#[test]
fn skill_audit() {
    assert_report("skill_audit", "skill-audit");
}

#[test]
fn log_inspect() {
    assert_report("log_inspect", "log-inspect");
}

#[test]
fn scheduled_messages() {
    let line = "weekly-checkup --scheduled";
    let home = TroubledHome::new();
    home.install_checkup();
    let first = home.run(line);
    assert_text("scheduled_first_week", line, &first.exits(0).out);

    crate::weeks::failing_jobs(&home.sandbox, &["backup", "inbox-watch"]);
    let second = home.run_at(line, 7.0);
    assert_text("scheduled_second_week", line, &second.exits(0).out);
}
