use crate::support::*;

/// The files that test rules. A new one is added here.
const TEST_FILES: &[&str] = &[
    include_str!("config/deny_list.rs"),
    include_str!("config/duplicate_key.rs"),
    include_str!("config/emptied.rs"),
    include_str!("config/lists.rs"),
    include_str!("config/top_level.rs"),
    include_str!("config/unknown_platform.rs"),
    include_str!("config/unparsable.rs"),
    include_str!("cron.rs"),
    include_str!("disk.rs"),
    include_str!("gateway.rs"),
    include_str!("health.rs"),
    include_str!("logs/broken.rs"),
    include_str!("logs/partial.rs"),
    include_str!("logs/size.rs"),
    include_str!("logs/unknown.rs"),
    include_str!("loss.rs"),
    include_str!("prompt/cache.rs"),
    include_str!("prompt/ceilings.rs"),
    include_str!("prompt/context_file.rs"),
    include_str!("prompt/growth.rs"),
    include_str!("prompt/limits.rs"),
    include_str!("prompt/lost_tool.rs"),
    include_str!("prompt/memory.rs"),
    include_str!("prompt/outdated.rs"),
    include_str!("prompt/unmeasured.rs"),
    include_str!("schedule.rs"),
    include_str!("skills/across_profiles.rs"),
    include_str!("skills/command_collision.rs"),
    include_str!("skills/copies.rs"),
    include_str!("skills/hidden.rs"),
    include_str!("skills/link_loop.rs"),
    include_str!("skills/missing.rs"),
    include_str!("skills/modified.rs"),
    include_str!("skills/similar.rs"),
    include_str!("skills/tiers.rs"),
    include_str!("spend/budget.rs"),
    include_str!("spend/cache.rs"),
    include_str!("spend/growth.rs"),
    include_str!("spend/job.rs"),
    include_str!("spend/long_chat.rs"),
    include_str!("spend/model.rs"),
    include_str!("toolsets/deferred_in_use.rs"),
    include_str!("toolsets/drift.rs"),
    include_str!("toolsets/exposed.rs"),
    include_str!("toolsets/idle.rs"),
    include_str!("toolsets/idle_on_platform.rs"),
    include_str!("upgrade/config.rs"),
    include_str!("upgrade/powerful.rs"),
    include_str!("upgrade/size.rs"),
    include_str!("upgrade/skills.rs"),
    include_str!("upgrade/tools.rs"),
    include_str!("volume.rs"),
];

#[test]
fn every_rule_is_named_in_a_test_file() {
    let mut untested = Vec::new();
    for check in lean_checks::all() {
        for rule in check.rules {
            // A constant that no test uses is a warning of the compiler.
            let constant = format!(": &str = \"{rule}\";");
            if !TEST_FILES.iter().any(|file| file.contains(&constant)) {
                untested.push(rule);
            }
        }
    }
    assert!(untested.is_empty(), "no test file names {untested:?}");
}

#[test]
fn no_check_finds_anything_in_a_healthy_home() {
    let home = healthy_home();
    for check in lean_checks::all() {
        for notes in [Notes::Shown, Notes::Hidden] {
            let verdict = run_check(check, notes, &home);
            assert!(verdict.findings().is_empty(), "{verdict:#?}");
            assert!(verdict.gaps().is_empty(), "{verdict:#?}");
        }
    }
}

#[test]
#[should_panic(expected = "was read but not declared")]
fn a_check_that_reads_what_it_has_not_declared_panics() {
    let mut check = lean_checks::disk::CHECKS[0];
    check.needs = &[];
    run_check(check, Notes::Shown, &healthy_home());
}
