use crate::support::*;
use lean_snapshot::Snapshot;

const RULE: &str = "prompt/context-file";

fn home_with_context(platform: &str, bytes: u64) -> Snapshot {
    let mut home = healthy_home();
    set_today(
        &mut home,
        Requests::on(platform).section("context: AGENTS.md", bytes),
    );
    home
}

#[test]
fn a_context_file_may_add_twelve_kilobytes() {
    run(RULE, &home_with_context("telegram", 12_000)).assert_clean();
    run(RULE, &home_with_context("telegram", 12_001)).assert_warning("AGENTS.md");
}

#[test]
fn on_the_cli_the_user_has_chosen_the_folder() {
    run(RULE, &home_with_context("cli", 50_000)).assert_clean();
}

#[test]
fn other_sections_are_no_context_files() {
    let mut home = healthy_home();
    set_today(&mut home, Requests::on("telegram").instructions(50_000));
    run(RULE, &home).assert_clean();
}
