//! With no Hermes to ask, `_config_version` decides what is a warning and what is edited.

use crate::sandbox::{Sandbox, TELEGRAM};
use serde_json::json;

const SYNC: &str = "toolsets-sync --agent none";

fn home(config_version: Option<u32>, config: &str) -> Sandbox {
    match config_version {
        Some(version) => Sandbox::new(&format!("_config_version: {version}\n{config}")),
        None => Sandbox::new(config),
    }
}

#[track_caller]
fn assert_left_alone(sandbox: &Sandbox, command: &str) {
    let before = sandbox.read("config.yaml");
    sandbox.run(command).lacks("Done.");
    assert_eq!(sandbox.read("config.yaml"), before);
}

#[test]
fn a_finding_follows_the_release_and_is_a_note_where_that_is_unknown() {
    let retired = "platform_toolsets: {cli: [file, messaging]}";
    let string = "platform_toolsets: {cli: '[\"file\"]'}";
    let twice = "model: a\nmodel: b\n";
    for (version, config, expected) in [
        (Some(27), retired, None),
        (
            Some(33),
            retired,
            Some("warning config/unknown-toolset messaging"),
        ),
        (
            Some(29),
            retired,
            Some("note config/unknown-toolset messaging"),
        ),
        (None, retired, Some("note config/unknown-toolset messaging")),
        (Some(39), string, Some("error config/not-a-list cli")),
        (Some(46), string, Some("note config/not-a-list cli")),
        (Some(99), string, Some("note config/not-a-list cli")),
        (
            Some(46),
            "platform_toolsets: {cli: '[file]'}",
            Some("error config/not-a-list cli"),
        ),
        (Some(50), "platform_toolsets: {cli: [hermes]}", None),
        (Some(46), twice, Some("warning config/duplicate-key model")),
        (Some(50), twice, Some("error config/duplicate-key model")),
        (None, twice, Some("warning config/duplicate-key model")),
        (
            None,
            "platform_toolsets: {cli: [file, termnial]}",
            Some("warning config/unknown-toolset termnial"),
        ),
    ] {
        assert_eq!(
            home(version, config).findings(SYNC),
            Vec::from_iter(expected),
            "{version:?} {config}"
        );
    }
}

#[test]
fn what_depends_on_an_unknown_release_is_not_edited_and_the_rest_is() {
    let sandbox = home(
        None,
        "platform_toolsets:\n  cli: [file, messaging]\n  telegram: [file, messaging, web]\n",
    );
    sandbox
        .run(&format!("{SYNC} --apply"))
        .says("Done.")
        .says("depends on the release");
    assert_eq!(
        sandbox.read("config.yaml"),
        "platform_toolsets:\n  cli: [file, messaging]\n  telegram: [file, messaging]\n"
    );
    assert_left_alone(
        &home(None, "platform_toolsets: {cli: '[\"file\"]'}"),
        &format!("{SYNC} --apply"),
    );
    // The default set would have to be spelled out, and each release has another.
    assert_left_alone(
        &home(Some(99), ""),
        &format!("{SYNC} --drop web --platform cli --apply"),
    );
}

#[test]
fn an_old_home_keeps_messaging_and_discord_gains_nothing() {
    let sandbox = home(
        Some(27),
        "platform_toolsets: {cli: [file, messaging], discord: [hermes-discord]}",
    );
    sandbox
        .write(".env", "DISCORD_BOT_TOKEN=a")
        .run(&format!("{SYNC} --apply"))
        .says("Done.");
    let effective = &sandbox.json(SYNC)["toolsets"]["effective"];
    assert_eq!(
        (&effective["cli"], &effective["discord"]),
        (&json!(["file", "messaging"]), &json!(["file", "messaging"]))
    );
}

#[test]
fn a_stock_list_is_no_sign_that_its_platform_is_used() {
    let sandbox = home(
        Some(33),
        "platform_toolsets: {cli: [file], telegram: [hermes-telegram]}",
    );
    sandbox.run(SYNC).is_silent();
    assert_eq!(
        sandbox.write(".env", TELEGRAM).problems(SYNC),
        ["warning toolsets/drift telegram"]
    );
}

#[test]
fn later_releases_give_kanban_to_every_platform_without_a_list() {
    let config = "toolsets: [kanban]\nplatform_toolsets: {cli: [file, kanban]}\nmcp_servers: {docs: {command: x}}\n";
    let sandbox = home(Some(50), config);
    sandbox
        .write(".env", "WEBHOOK_ENABLED=true")
        .run(SYNC)
        .says("is offered docs, kanban");
    sandbox
        .run(&format!("{SYNC} --drop docs --platform cron --apply"))
        .says("Done.");
    let has_kanban = |platform: &str| {
        sandbox.json(SYNC)["toolsets"]["effective"][platform]
            .to_string()
            .contains("kanban")
    };
    assert_eq!(
        ["cli", "cron", "webhook"].map(has_kanban),
        [true, true, true]
    );
    sandbox
        .run(&format!("{SYNC} --platform webhook --apply"))
        .says("Done.");
    assert_eq!(
        ["cli", "cron", "webhook"].map(has_kanban),
        [true, true, false]
    );
    sandbox
        .run(&format!("{SYNC} --drop kanban --apply"))
        .says("Done.");
    assert_eq!(
        ["cli", "cron", "webhook"].map(has_kanban),
        [false, false, false]
    );
}

#[test]
fn a_list_that_is_stored_as_a_string_keeps_its_names_through_an_edit() {
    let sandbox = home(Some(50), "agent: {disabled_toolsets: \"['web', 'tts']\"}\n");
    sandbox
        .run(&format!("{SYNC} --drop todo --apply"))
        .says("Done.");
    assert!(
        sandbox
            .read("config.yaml")
            .contains("disabled_toolsets: [web, tts, todo]")
    );
}

#[test]
fn which_copy_of_a_skill_loads_follows_the_release() {
    for (version, other_copy, expected) in [
        (Some(33), "skills/a/b/tea", "warning"),
        (Some(46), "skills/a/b/tea", "note"),
        (None, "skills/a/b/tea", "note"),
        (Some(50), "skills/b/tea", "warning"),
        (None, "skills/b/tea", "warning"),
        (Some(46), "shared/a/tea", "warning"),
        (Some(50), "shared/a/tea", "note"),
    ] {
        let sandbox = home(version, "skills: {external_dirs: [shared]}");
        sandbox
            .skill("skills/a/tea", "", "Boil.")
            .skill(other_copy, "", "Boil.");
        let found = sandbox.findings("skill-audit --agent none");
        assert_eq!(
            found,
            [format!("{expected} skills/duplicate tea")],
            "{version:?} {other_copy}"
        );
    }
}
