use crate::sandbox::{OF_0_19, Sandbox};

const SYNC: &str = "toolsets-sync --agent none";

#[test]
fn each_kind_of_damage_has_its_rule() {
    for (config, expected) in [
        ("toolsets: [file]", "warning config/no-effect toolsets"),
        (
            "PT: {cli: [file, messaging]}",
            "warning config/unknown-toolset messaging",
        ),
        ("PT: {cli: '[\"file\"]'}", "error config/not-a-list cli"),
        (
            "PT: {cli: [hermes]}",
            "warning config/unknown-toolset hermes",
        ),
        (
            "PT: {cli: [file, my_plugin]}",
            "note config/unknown-toolset my_plugin",
        ),
        ("PT: {cli: []}", "note config/empty-list cli"),
        ("PT: {cli: [file web]}", "warning config/bad-entry cli"),
        ("PT: {cli: [{file: true}]}", "warning config/bad-entry cli"),
        ("PT: {api: [file]}", "warning config/unknown-platform api"),
        (
            "PT: {cli: [file]}\r\nPT: {cli: [web]}\r\n",
            "warning config/duplicate-key platform_toolsets",
        ),
        (
            "agent: {disabled_toolsets: browser}",
            "error config/not-a-list disabled_toolsets",
        ),
        ("model:\tx\n", "error config/unparsable config.yaml"),
    ] {
        let sandbox = Sandbox::new(&format!(
            "{OF_0_19}{}",
            config.replace("PT:", "platform_toolsets:")
        ));
        assert_eq!(sandbox.findings(SYNC), [expected], "{config}");
    }
}

#[test]
fn null_sections_and_a_retired_name_that_a_server_owns_are_fine() {
    let nulls = "skills:\nmcp_servers:\nknown_plugin_toolsets:\nagent:\nplatform_toolsets:\n";
    for config in [
        nulls,
        "platform_toolsets: {cli: [messaging]}\nmcp_servers: {messaging: {command: x}}",
    ] {
        Sandbox::new(config)
            .run("weekly-checkup --agent none")
            .is_silent();
    }
}

#[test]
fn broken_yaml_gives_its_place_and_no_secret_and_blocks_every_change() {
    let config = "platform_toolsets:\n  cli: [file]\n api_key: hunter2hunter2\n";
    let sandbox = Sandbox::new(config);
    sandbox
        .run("weekly-checkup")
        .exits(0)
        .says("1. config.yaml cannot be parsed at line 3, column 2")
        .lacks("hunter2");
    sandbox
        .run("toolsets-sync --drop file --apply")
        .says("must be mended first");
    sandbox
        .run("prompt-size --update-baseline")
        .says("was not changed");
    assert_eq!(sandbox.read("config.yaml"), config);
    assert!(!sandbox.home.join("lean/baseline.json").exists());
}

#[test]
fn damage_with_one_meaning_is_mended_and_a_damaged_source_is_not_copied() {
    let sandbox = Sandbox::new(&format!(
        "{OF_0_19}platform_toolsets:\n  cli: '[\"file\", \"messaging\"]' # mine\n"
    ));
    sandbox.run(sandbox.run(SYNC).command("Fix:")).says("Done.");
    assert_eq!(
        sandbox.read("config.yaml"),
        format!("{OF_0_19}platform_toolsets:\n  cli: [file] # mine\n")
    );
    let config = &format!("{OF_0_19}platform_toolsets: {{cli: [hermes], telegram: [file]}}");
    sandbox
        .write("config.yaml", config)
        .run(&format!("{SYNC} --apply"))
        .says("list is damaged")
        .says("hermes-cli");
    assert_eq!(sandbox.read("config.yaml"), *config);
}

#[test]
fn a_config_that_has_gone_since_the_baseline_is_the_one_problem() {
    let sandbox = Sandbox::new("model: m").with_baseline();
    sandbox
        .write("config.yaml", "")
        .agent(|agent| agent["tools"] = serde_json::json!({"read_file": ["file", 4000]}));
    assert_eq!(
        sandbox.problems("weekly-checkup"),
        ["error config/emptied config.yaml"]
    );
}

#[test]
fn the_agents_own_loader_decides_whether_the_config_parses() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [file]}");
    sandbox.agent(|agent| agent["facts"] = serde_json::json!({"has_no_config": true}));
    assert_eq!(
        sandbox.problems("toolsets-sync"),
        ["error config/unparsable config.yaml"]
    );
    let loaded =
        serde_json::json!({"config": {"platform_toolsets": {"cli": ["file", "termnial"]}}});
    sandbox
        .write("config.yaml", "x: [:8080]")
        .agent(|agent| agent["facts"] = loaded);
    assert_eq!(
        sandbox.problems("toolsets-sync"),
        ["warning config/unknown-toolset termnial"]
    );
}
