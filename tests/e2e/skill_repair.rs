use crate::sandbox::{Sandbox, days_ago};
use proptest::prelude::*;
use serde_json::json;
use std::collections::BTreeSet;

#[test]
fn the_copy_that_updates_maintain_stays() {
    let sandbox = Sandbox::new("");
    for folder in ["skills/a/demo", "skills/z/demo", "bundle/z/demo"] {
        sandbox.skill(folder, "", "Same.");
    }
    sandbox.write("skills/a/demo/__pycache__/x.pyc", "x");
    sandbox.write(
        ".env",
        format!("HERMES_BUNDLED_SKILLS={}/bundle", sandbox.home.display()),
    );
    let run = sandbox.run("skill-audit");
    sandbox.run(
        run.says("skills/a/demo can go; skills/z/demo stays")
            .command("Fix:"),
    );
    assert!(sandbox.tree("skills/a").is_empty() && sandbox.tree("skills/z").len() == 1);
    sandbox.run("skill-audit").is_silent();
}

#[test]
fn idle_skills_are_archived_and_woken_and_the_users_entries_stay() {
    let sandbox = Sandbox::new("skills:\n  disabled: [mine] # never\n");
    for name in [
        "mine",
        "idle",
        "fresh",
        "pinned",
        "plan",
        "for-job",
        "chosen",
        "no-record",
    ] {
        sandbox.skill(&format!("skills/{name}"), "", name);
    }
    let used = |days| json!({"use_count": 1, "last_used_at": days_ago(days)});
    let old = used(8.0);
    let records = json!({"idle": old, "fresh": used(6.0), "plan": old, "for-job": old, "chosen": old, "pinned": {"pinned": true}});
    sandbox
        .write("skills/.usage.json", records.to_string())
        .write("cron/jobs.json", r#"[{"id": "j", "skill": "for-job"}]"#);
    sandbox.run("skill-audit --apply").says("Nothing to change");
    sandbox
        .write("lean/policy.yaml", "skills: {tiers: {builtin: [chosen]}}")
        .run("skill-audit --apply");
    assert_eq!(
        sandbox.read("config.yaml"),
        "skills:\n  disabled: [mine, idle] # never\n"
    );
    sandbox
        .run("skill-audit --wake mine --apply")
        .says("not archived by skill-audit");
    sandbox.run("skill-audit --wake idle --apply");
    sandbox.run("skill-audit --apply").says("Nothing to change");
    assert_eq!(
        sandbox.read("config.yaml"),
        "skills:\n  disabled: [mine] # never\n"
    );

    sandbox.write(
        "lean/policy.yaml",
        "skills: {tiers: {}}\nidle: {min_days: 0, min_sessions: 0}",
    );
    sandbox.run("skill-audit --apply --now 2099-01-01T00:00:00Z");
    assert!(
        sandbox
            .read("config.yaml")
            .contains("[mine, chosen, fresh, idle, no-record]")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_repair_loses_content_and_a_rollback_restores_the_tree(skills in prop::collection::vec((0..7usize, 0..2usize, 0..7usize), 2..9)) {
        let sandbox = Sandbox::new("skills: {external_dirs: [shared]}");
        sandbox.write("skills/.hub/lock.json", r#"{"installed": {"x": {"install_path": "hub/x"}, "y": {"install_path": "hub/y"}}}"#);
        for (parent, name, kind) in skills {
            let parents = ["skills", "skills/a", "skills/b", "skills/a/x", "skills/b/x", "skills/hub", "shared"];
            let folder = format!("{}/{}", parents[parent], ["x", "y"][name]);
            sandbox.skill(&folder, "", if kind == 0 { "edited" } else { "stock" });
            match kind {
                1 => _ = sandbox.write(&format!("{folder}/references/notes.md"), &folder),
                2 => _ = std::os::unix::fs::symlink(sandbox.home.join(&folder), sandbox.home.join("skills/link")),
                _ => {}
            }
        }
        let trees = || [sandbox.tree("skills"), sandbox.tree("shared"), sandbox.tree("skills/hub"), sandbox.tree("skills/link/")];
        let contents = || trees().into_iter().flatten().map(|(_, bytes)| bytes).collect::<BTreeSet<_>>();
        let (before, had) = (trees(), contents());
        sandbox.run("skill-audit --apply").lacks("Could not check");
        prop_assert_eq!(contents(), had);
        prop_assert_eq!(&trees()[1..], &before[1..]);
        sandbox.run("skill-audit --rollback");
        prop_assert_eq!(trees(), before);
    }
}
