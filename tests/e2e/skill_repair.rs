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

const PARENTS: [&str; 7] = [
    "skills",
    "skills/a",
    "skills/b",
    "skills/a/x",
    "skills/b/x",
    "skills/hub",
    "shared",
];

#[derive(Clone, Copy, Debug)]
enum Variant {
    Stock,
    Edited,
    WithReference,
    Linked,
}

#[derive(Debug)]
struct SkillCopy {
    parent: &'static str,
    name: &'static str,
    variant: Variant,
}

fn any_copy() -> impl Strategy<Value = SkillCopy> {
    let parent = prop::sample::select(&PARENTS);
    let name = prop::sample::select(&["x", "y"]);
    let variant = prop_oneof![
        4 => Just(Variant::Stock),
        1 => Just(Variant::Edited),
        1 => Just(Variant::WithReference),
        1 => Just(Variant::Linked),
    ];
    (parent, name, variant).prop_map(|(parent, name, variant)| SkillCopy {
        parent,
        name,
        variant,
    })
}

fn home_with(copies: &[SkillCopy]) -> Sandbox {
    let sandbox = Sandbox::new("skills: {external_dirs: [shared]}");
    sandbox.write(
        "skills/.hub/lock.json",
        r#"{"installed": {"x": {"install_path": "hub/x"}, "y": {"install_path": "hub/y"}}}"#,
    );
    for copy in copies {
        let folder = format!("{}/{}", copy.parent, copy.name);
        sandbox.skill(&folder, "", "stock");
        match copy.variant {
            Variant::Stock => {}
            Variant::Edited => {
                sandbox.skill(&folder, "", "edited");
            }
            Variant::WithReference => {
                sandbox.write(&format!("{folder}/references/notes.md"), &folder);
            }
            Variant::Linked => {
                let link = sandbox.home.join("skills/link");
                if !link.is_symlink() {
                    std::os::unix::fs::symlink(sandbox.home.join(&folder), link).unwrap();
                }
            }
        }
    }
    sandbox
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_repair_loses_content_and_a_rollback_restores_the_tree(
        copies in prop::collection::vec(any_copy(), 2..9)
    ) {
        let sandbox = home_with(&copies);
        // A repair may change only the first: the others are external, the hub's, or linked.
        let folders = ["skills", "shared", "skills/hub", "skills/link/"];
        let trees = || folders.map(|folder| sandbox.tree(folder));
        let contents = || {
            let mut contents = BTreeSet::new();
            for tree in trees() {
                contents.extend(tree.into_values());
            }
            contents
        };
        let before = trees();
        let had = contents();
        sandbox.run("skill-audit --apply").lacks("Could not check");
        prop_assert_eq!(contents(), had);
        prop_assert_eq!(&trees()[1..], &before[1..]);
        sandbox.run("skill-audit --rollback");
        prop_assert_eq!(trees(), before);
    }
}
