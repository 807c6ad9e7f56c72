//! What every tool promises: silence, stdout, exit status, and where it looks.

use crate::sandbox::{AGENT, Run, Sandbox};
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_clean_home_prints_nothing_and_only_lean_is_written() {
    let sandbox = Sandbox::new("");
    let before = sandbox.tree("");
    let sandbox = sandbox.with_baseline();
    for tool in ["prompt-size", "weekly-checkup", "toolsets-sync"] {
        sandbox.run(&format!("{tool} --gate")).is_silent();
        assert_eq!(sandbox.json(tool)["status"], "clean");
    }
    let mut after = sandbox.tree("");
    after.retain(|path, _| !path.starts_with(sandbox.home.join("lean")));
    assert_eq!(after, before);
}

#[test]
fn a_missing_home_is_said_on_stdout_and_fails_only_the_gate() {
    let sandbox = Sandbox::new("");
    sandbox
        .run("weekly-checkup --home nowhere")
        .exits(0)
        .says("no Hermes home at");
    sandbox.run("weekly-checkup --home nowhere --gate").exits(2);
    assert!(!sandbox.dir.path().join("nowhere").exists());
}

#[test]
fn a_mistyped_flag_exits_2_and_the_wrapper_turns_that_into_a_message() {
    let sandbox = Sandbox::new("");
    assert_eq!(
        sandbox
            .command("weekly-checkup --gaet")
            .output()
            .unwrap()
            .status
            .code(),
        Some(2)
    );
    let wrapper = concat!(
        "bash '",
        env!("CARGO_MANIFEST_DIR"),
        "/cron/weekly-checkup.sh'"
    );
    Run::of(&mut sandbox.shell(&format!("{wrapper} --gaet")))
        .exits(0)
        .says("--gaet")
        .says("status 2");
}

#[test]
fn a_failed_probe_is_a_gap_with_its_cause() {
    let sandbox = Sandbox::new("").with_baseline();
    let baseline = sandbox.read("lean/baseline.json");
    sandbox.write("lean/policy.yaml", "prompt: {time_limit: 2}");
    for (fault, cause) in [
        ("crash", "no module named run_agent"),
        ("hang", "within 2 s"),
        ("flood", "64 MiB"),
    ] {
        sandbox.agent(|agent| agent["fault"] = fault.into());
        sandbox.run("weekly-checkup --gate").exits(2).says(cause);
    }
    sandbox
        .run("prompt-size --update-baseline")
        .says("baseline was not changed");
    assert_eq!(sandbox.read("lean/baseline.json"), baseline);
}

#[test]
fn the_active_profile_is_followed_and_one_broken_profile_hides_no_other() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [fiel]}");
    sandbox
        .write("profiles/work/config.yaml", "a: [")
        .write("active_profile", "work\n");
    sandbox
        .run("toolsets-sync --agent none")
        .says("cannot be parsed");
    sandbox
        .run("toolsets-sync --agent none --profile default")
        .says("fiel")
        .lacks("cannot be parsed");
    sandbox
        .run("toolsets-sync --agent none --all-profiles")
        .says("[work] config.yaml")
        .says("[default] Hermes knows no");
}

#[test]
fn the_interpreter_is_found_behind_each_kind_of_launcher() {
    let sandbox = Sandbox::new("");
    let script = |name: &str, text: String| {
        sandbox.write(name, text);
        std::fs::set_permissions(sandbox.home.join(name), PermissionsExt::from_mode(0o755))
            .unwrap();
    };
    let is_measured = |flags: &str| {
        Run::of(&mut sandbox.shell(&format!("prompt-size --show {flags}")))
            .says("from Hermes 1.0")
            .code
    };
    script("pip/hermes", format!("#!{AGENT}\n"));
    script(
        "shim/hermes",
        format!(
            "#!/usr/bin/env bash\nexec \"{}/pip/hermes\" \"$@\"\n",
            sandbox.home.display()
        ),
    );
    script(
        "uv/hermes",
        format!("#!/bin/sh\n'''exec' '{AGENT}' \"$0\" \"$@\"\n' '''\n"),
    );
    for kind in ["pip", "shim", "uv"] {
        is_measured(&format!("--agent \"$HERMES_HOME/{kind}/hermes\""));
    }
    script(
        "hermes-agent/.hermes/bin/hermes",
        format!("#!/bin/sh\necho '[\"{AGENT}\", \"-I\"]'\n"),
    );
    is_measured("--agent \"$HERMES_HOME/hermes-agent/.hermes/bin/hermes\"");
}

#[test]
fn a_mistake_in_the_policy_names_its_line_and_stops_measuring() {
    let sandbox = Sandbox::new("");
    sandbox.write("lean/policy.yaml", "prompt:\n  celing: 5 KB\n");
    sandbox
        .run("prompt-size --gate")
        .exits(2)
        .says("policy.yaml:2")
        .says("celing");
    assert!(sandbox.probes().is_empty());
}

#[test]
fn an_accepted_finding_is_a_note_until_its_day() {
    let sandbox = Sandbox::new("");
    let accept = |until: &str| {
        format!(
            "accept: [{{rule: prompt/no-baseline, subject: baseline, reason: later, until: {until}}}]"
        )
    };
    sandbox
        .write("lean/policy.yaml", accept("2027-03-01"))
        .run("prompt-size")
        .is_silent();
    sandbox
        .write("lean/policy.yaml", accept("2027-02-28"))
        .run("prompt-size")
        .says("no baseline")
        .says("ended on");
    let sandbox = sandbox.with_baseline();
    sandbox
        .write("lean/policy.yaml", accept("2028-01-01"))
        .run("prompt-size")
        .says("matches nothing");
}

#[test]
fn chinese_comes_from_the_flag_the_policy_or_the_locale() {
    let sandbox = Sandbox::new("");
    sandbox.run("prompt-size --lang zh").says("基线");
    Run::of(sandbox.command("prompt-size").env("LANG", "zh_CN.UTF-8")).says("基线");
    sandbox
        .write("lean/policy.yaml", "lang: zh")
        .run("prompt-size")
        .says("基线");
    assert_eq!(
        sandbox.findings("prompt-size"),
        ["warning prompt/no-baseline baseline"]
    );
}
