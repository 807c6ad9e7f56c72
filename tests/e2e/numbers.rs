//! `fix N` and `keep N`.

use crate::logs::STT;
use crate::sandbox::{OF_0_19, Run, Sandbox, TELEGRAM};
use crate::troubled::TroubledHome;
use crate::weeks::failing_jobs;

/// The number of the item whose headline has these words.
#[track_caller]
pub fn number_of(report: &Run, words: &str) -> usize {
    let line = report.out.lines().find(|line| line.contains(words));
    let (number, _) = line.expect(&report.out).split_once('.').unwrap();
    number.parse().unwrap()
}

fn with_copies(sandbox: &Sandbox, name: &str) {
    for folder in ["a", "b"] {
        sandbox.skill(&format!("skills/{folder}/{name}"), "description: x", name);
    }
}

#[test]
fn each_fix_ends_its_own_item_and_one_rollback_brings_all_back() {
    let home = TroubledHome::new();
    home.sandbox
        .write("logs/other.log", "Waiting.\n".repeat(9000));
    let report = home.run("weekly-checkup");
    let before = home.sandbox.problems("weekly-checkup");
    let numbers = [
        "obsidian",
        "Speech",
        "update.log",
        "exception",
        "telegram has more",
    ]
    .map(|words| number_of(&report, words).to_string())
    .join(" ");
    let config = home.sandbox.read("config.yaml");

    home.run(&format!("weekly-checkup fix {numbers} --diff"))
        .says("+  enabled: false")
        .lacks("left");
    assert_eq!(home.sandbox.read("config.yaml"), config);

    home.run(&format!("weekly-checkup fix {numbers}"))
        .says("Fix: switch it off")
        .says(&format!("{} problems are left.", before.len() - 5))
        .lacks("Hermes checkup");
    let mut ended = before.clone();
    let after = home.sandbox.problems("weekly-checkup");
    ended.retain(|problem| !after.contains(problem));
    ended.sort();
    assert_eq!(
        ended,
        [
            "warning logs/broken stt",
            "warning logs/size update.log",
            "warning policy/stale-accept cron/failing news",
            "warning skills/duplicate obsidian",
            "warning toolsets/drift telegram",
        ]
    );
    home.run("weekly-checkup --rollback").says("Undid");
    assert_eq!(home.sandbox.read("config.yaml"), config);
    assert_eq!(home.sandbox.problems("weekly-checkup").len(), before.len());
}

#[test]
fn every_item_that_offers_keep_ends_by_it_and_no_other() {
    let home = TroubledHome::new();
    let report = home.run("weekly-checkup");
    let mut left = 13;
    for number in 1..=13 {
        let kept = home.run(&format!("weekly-checkup keep {number}"));
        if number == number_of(&report, "The exception") {
            kept.says("cannot be kept");
        } else {
            left -= 1;
            kept.says(&format!("\n{left} problem"));
        }
    }
}

#[test]
fn a_number_means_what_was_shown_and_not_what_has_taken_its_place() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox
        .run("weekly-checkup fix 1")
        .says("no report has been shown");
    sandbox.log("agent.log", 0.1, STT);
    sandbox.run("weekly-checkup").says("1. Speech");
    with_copies(&sandbox, "tea");
    // These print no numbers.
    sandbox.run("weekly-checkup --json");
    sandbox.run("weekly-checkup --format prometheus");
    sandbox
        .run("weekly-checkup fix 1 2 --gate")
        .says("has no item 2")
        .exits(2);
    assert_eq!(sandbox.read("config.yaml"), "");
    sandbox
        .run("weekly-checkup fix 1")
        .says("1. Speech")
        .says("1 problem is left");
    sandbox.run("weekly-checkup fix 1").says("gone already");
    assert!(sandbox.home.join("skills/b/tea").exists());

    sandbox.run("skill-audit").says("1. Skill tea");
    with_copies(&sandbox, "rice");
    sandbox
        .run("weekly-checkup fix 1")
        .says("has changed since");
    sandbox
        .run("weekly-checkup keep 1")
        .says("has changed since");
    assert_eq!(sandbox.tree("skills").len(), 4);
}

#[test]
fn an_item_that_names_more_or_weighs_much_more_has_become_another() {
    let lists = |telegram: &str| {
        format!(
            "{OF_0_19}platform_toolsets:\n  cli: [file]\n  cron: [file]\n  telegram: [file, {telegram}]\n"
        )
    };
    let sandbox = Sandbox::new(&lists("web, todo, tts")).with_baseline();
    sandbox
        .write(".env", TELEGRAM)
        .write("lean/policy.yaml", "toolsets: {source: cli}");
    sandbox.run("toolsets-sync").says("1. telegram has more");
    sandbox.write("config.yaml", lists("web, todo, terminal"));
    sandbox
        .run("weekly-checkup fix 1")
        .says("has changed since");
    sandbox.write("config.yaml", lists("web"));
    sandbox.run("weekly-checkup fix 1").says("telegram: [file]");

    let sandbox = Sandbox::new("").with_baseline();
    sandbox
        .resize_tool("terminal", 6000)
        .run("weekly-checkup")
        .says("up 2.0 KB");
    sandbox
        .resize_tool("terminal", 9000)
        .run("weekly-checkup keep 1")
        .says("has changed since");
}

#[test]
fn a_fix_that_grants_a_tool_has_to_be_typed() {
    let config = format!(
        "{OF_0_19}platform_toolsets:\n  cli: [file, terminal]\n  cron: [file, terminal]\n  telegram: [file]\n"
    );
    let sandbox = Sandbox::new(&config);
    sandbox.write(".env", TELEGRAM);
    let sandbox = sandbox.with_baseline();
    sandbox.write("lean/policy.yaml", "toolsets: {source: cli}");
    sandbox
        .run("weekly-checkup --scheduled")
        .says("1. telegram lacks")
        .says("--grant")
        .lacks("fix by number");
    sandbox
        .run("weekly-checkup fix 1")
        .says("has to be typed")
        .says("--platform telegram --apply --grant");
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn keeping_a_growth_does_not_hide_a_lost_tool() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.talk("cli", 1.0, &[("read_file", serde_json::json!({}))]);
    sandbox
        .resize_tool("terminal", 18_000)
        .agent(|agent| _ = agent["tools"].as_object_mut().unwrap().remove("read_file"));
    sandbox.run("weekly-checkup").says("2 problems");
    sandbox.run("weekly-checkup keep 1").says("would also hide");
    sandbox
        .run("weekly-checkup keep 1,2")
        .says("No problem is left");
    sandbox.run("weekly-checkup --rollback");
    sandbox.run("weekly-checkup").says("2 problems");
}

#[test]
fn the_numbers_are_those_of_the_news() {
    let sandbox = Sandbox::new("").with_baseline();
    with_copies(&sandbox, "tea");
    sandbox
        .run("weekly-checkup --scheduled")
        .says("1. Skill tea");
    failing_jobs(&sandbox, &["backup"]);
    sandbox
        .run("weekly-checkup --scheduled")
        .says("1. Cron job backup");
    sandbox.run("weekly-checkup --scheduled").is_silent();
    sandbox.run("weekly-checkup fix 1").says("no automatic fix");
    sandbox.run("skill-audit").says("1. Skill tea");
    sandbox
        .run("weekly-checkup keep 1 --told stdout")
        .says("subject: backup");
}

#[test]
fn an_item_of_several_profiles_is_fixed_in_each() {
    let sandbox = Sandbox::new("");
    for profile in ["a", "b", "c"] {
        sandbox.write(&format!("profiles/{profile}/config.yaml"), "");
    }
    for folder in ["a/skills/x", "a/skills/y", "b/skills/x", "b/skills/y"] {
        sandbox.skill(&format!("profiles/{folder}/tea"), "description: x", "");
    }
    sandbox
        .run("weekly-checkup --all-profiles --agent none")
        .says("1. [a, b] Skill tea");
    sandbox
        .run("weekly-checkup fix 1 --agent none")
        .says("[a] Done.")
        .says("[b] Done.")
        .lacks("[c]")
        .says("No problem is left");
}

#[test]
fn a_missing_baseline_is_a_hint_that_fails_the_gate_and_is_told_once() {
    let sandbox = Sandbox::new("");
    sandbox
        .run("weekly-checkup --gate")
        .says("Hint: There is no baseline")
        .lacks("1.")
        .exits(1);
    sandbox
        .run("weekly-checkup --scheduled")
        .says("no baseline")
        .lacks("1. ");
    sandbox.run("weekly-checkup --scheduled").is_silent();
}

#[test]
fn keeping_one_loss_does_not_hide_a_lost_plugin() {
    let sandbox = Sandbox::new("plugins: {enabled: [foo]}");
    sandbox
        .write("SOUL.md", "Be kind. ".repeat(99))
        .write("plugins/foo/plugin.yaml", "name: foo");
    let sandbox = sandbox.with_baseline();
    Run::of(&mut sandbox.shell("cd \"$HERMES_HOME\" && rm -r SOUL.md plugins/foo")).is_silent();
    let soul = number_of(&sandbox.run("weekly-checkup"), "SOUL.md");
    sandbox
        .run(&format!("weekly-checkup keep {soul}"))
        .says("would also hide")
        .says("foo");
}

#[test]
fn a_kept_baseline_that_was_renewed_since_is_not_said_to_be_undone() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.resize_tool("terminal", 9000).run("weekly-checkup");
    sandbox.run("weekly-checkup keep 1").says("Done");
    sandbox
        .resize_tool("terminal", 9500)
        .run("weekly-checkup --update-baseline");
    sandbox
        .run("weekly-checkup --rollback")
        .says("has changed since")
        .lacks("Undid");
}

#[test]
fn one_damaged_list_is_mended_alone_and_is_not_kept_as_a_choice() {
    let lists = "cli: [file]\n  cron: '[file]'\n  discord: '[file]'\n  telegram: [file, web]\n";
    let sandbox = Sandbox::new(&format!("{OF_0_19}platform_toolsets:\n  {lists}"));
    sandbox
        .write(".env", format!("{TELEGRAM}DISCORD_BOT_TOKEN=a\n"))
        .write("lean/policy.yaml", "toolsets: {source: cli}");
    let report = sandbox.run("toolsets-sync");
    let act = |verb: &str, words: &str| {
        sandbox.run(&format!(
            "weekly-checkup {verb} {}",
            number_of(&report, words)
        ))
    };
    act("keep", "telegram has more").says("one is damaged");
    act("fix", "platform_toolsets.cron").says("cron: [file]");
    assert!(sandbox.read("config.yaml").contains("discord: '[file]'"));
}
