use crate::support::*;
use lean_snapshot::Snapshot;

const UNKNOWN: &str = "upgrade/unknown-toolset";
const MIGRATION: &str = "upgrade/migration";
const CLI_LIST: &str = "platform_toolsets.cli";

fn home_whose_candidate_lacks_vision(config: &str) -> Snapshot {
    let mut home = home_with_config(config);
    let answers = &mut edit(&mut home.candidate).facts.dialect;
    let catalog = answers.catalog.as_mut().unwrap();
    catalog.toolsets.remove("vision");
    catalog.configurable.remove("vision");
    home
}

/// The CLI has web and file, before the migration.
fn home_that_migrates_to(after: &[&str]) -> Snapshot {
    let mut home = home_with_config("platform_toolsets:\n  cli: [web, file]\n");
    set_today(&mut home, Requests::on("cli").version("1"));
    set_candidate(&mut home, Requests::on("cli").version("2"));
    let migrated = &mut edit(&mut home.candidate).facts.migrated;
    let migration = migrated.entry(CLI_LIST.to_owned()).or_default();
    migration.before = Some(strings(&["web", "file"]));
    migration.after = Some(strings(after));
    home
}

#[test]
fn a_name_that_only_the_live_install_knows_is_a_warning() {
    for config in [
        "platform_toolsets: {cli: [web, vision]}",
        "agent: {disabled_toolsets: [vision]}",
    ] {
        run(UNKNOWN, &home_whose_candidate_lacks_vision(config)).assert_warning("vision");
    }
}

#[test]
fn a_name_that_neither_knows_is_no_matter_of_the_upgrade() {
    let home = home_whose_candidate_lacks_vision("platform_toolsets: {cli: [web, zeppelin]}");
    run(UNKNOWN, &home).assert_clean();
}

#[test]
fn a_migration_shows_what_it_adds_and_removes() {
    let finding =
        run(MIGRATION, &home_that_migrates_to(&["web", "terminal"])).assert_warning(CLI_LIST);
    assert_says(&finding, "+terminal");
    assert_says(&finding, "−file");
    assert_eq!(line(&finding), Some(2));
}

#[test]
fn a_migration_that_only_reorders_is_clean() {
    run(MIGRATION, &home_that_migrates_to(&["file", "web"])).assert_clean();
}

#[test]
fn the_same_version_migrates_nothing_new() {
    let mut home = home_that_migrates_to(&["web"]);
    set_candidate(&mut home, Requests::on("cli").version("1"));
    run(MIGRATION, &home).assert_clean();
}

#[test]
fn a_candidate_without_tables_is_a_gap() {
    let mut home = healthy_home();
    edit(&mut home.candidate).facts.dialect.catalog = None;
    run(UNKNOWN, &home).assert_gap("upgrade", &lean_text::t!("upgrade-no-tables"));
}
