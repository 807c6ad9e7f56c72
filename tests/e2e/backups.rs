//! What a backup holds stays, and comes back.

use crate::sandbox::{OF_0_19, Run, Sandbox};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

fn with_a_large_log() -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox
        .write("logs/update.log", "old line\n".repeat(9000))
        .write("lean/policy.yaml", "logs: {max_size: 10 KB}");
    sandbox
}

fn drop_web(sandbox: &Sandbox, now: &str) {
    sandbox.write(
        "config.yaml",
        format!("{OF_0_19}# {now}\nplatform_toolsets: {{cli: [file, web]}}\n"),
    );
    sandbox
        .run(&format!(
            "toolsets-sync --drop web --platform cli --apply --agent none --now {now}"
        ))
        .says("Done.");
}

#[test]
fn a_trim_spares_what_is_no_text_and_is_undone_before_the_newer_lines() {
    let sandbox = with_a_large_log();
    let database = [b"SQLite format 3\0".to_vec(), vec![7; 90_000]].concat();
    sandbox
        .write("logs/traces.db", &database)
        .run("log-inspect --apply")
        .says("Done.");
    assert_eq!(
        std::fs::read(sandbox.home.join("logs/traces.db")).unwrap(),
        database
    );
    sandbox
        .write("logs/update.log", "new line\n")
        .run("log-inspect --rollback");
    assert_eq!(
        sandbox.read("logs/update.log"),
        "old line\n".repeat(9000) + "new line\n"
    );
}

#[test]
fn a_log_that_was_not_opened_to_append_stays_small_and_readable() {
    let sandbox = with_a_large_log();
    let mut writer = std::fs::File::create(sandbox.home.join("logs/update.log")).unwrap();
    writer
        .write_all("old line\n".repeat(90_000).as_bytes())
        .unwrap();
    sandbox.run("log-inspect --apply").says("Done.");
    writer
        .write_all("ERROR app: refused\n".repeat(99).as_bytes())
        .unwrap();
    assert_eq!(
        sandbox.touch("logs/update.log").problems("log-inspect"),
        ["warning logs/noise refused"]
    );
}

#[test]
fn the_only_copy_of_a_log_outlives_the_pruning_and_is_weighed() {
    let sandbox = with_a_large_log();
    sandbox.run("log-inspect --apply").says("Done.");
    for day in 2..24 {
        drop_web(&sandbox, &format!("2027-03-{day:02}T00:00:00Z"));
    }
    sandbox.run("log-inspect --show").says("lean/backups");
    sandbox.run("log-inspect --rollback");
    assert_eq!(sandbox.read("logs/update.log"), "old line\n".repeat(9000));
}

#[test]
fn the_last_change_is_undone_though_the_clock_went_back_and_a_manifest_is_damaged() {
    let sandbox = Sandbox::new("");
    drop_web(&sandbox, "2027-03-01T00:00:00Z");
    drop_web(&sandbox, "2020-01-01T00:00:00Z");
    sandbox
        .write("lean/backups/20190101-000000-x/manifest.json", "{")
        .run("toolsets-sync --rollback");
    assert!(
        sandbox
            .read("config.yaml")
            .ends_with("2020-01-01T00:00:00Z\nplatform_toolsets: {cli: [file, web]}\n")
    );
}

#[test]
fn skills_that_differ_in_a_run_bit_or_a_link_are_not_twins() {
    let changes: [fn(&std::path::Path); 2] = [
        |dir| {
            std::fs::set_permissions(dir.join("run.sh"), PermissionsExt::from_mode(0o755)).unwrap()
        },
        |dir| std::os::unix::fs::symlink("run.sh", dir.join("start")).unwrap(),
    ];
    for change in changes {
        let sandbox = Sandbox::new(OF_0_19);
        for folder in ["skills/a/twin", "skills/b/twin"] {
            sandbox
                .skill(folder, "description: d", "b")
                .write(&format!("{folder}/run.sh"), "true");
        }
        change(&sandbox.home.join("skills/b/twin"));
        sandbox.run("skill-audit --apply --agent none");
        assert_eq!(
            sandbox.problems("skill-audit --agent none"),
            ["warning skills/conflict twin"]
        );
    }
}

#[test]
fn new_lines_that_read_like_the_old_ones_survive_a_rollback() {
    let sandbox = with_a_large_log();
    sandbox.run("log-inspect --apply").says("Done.");
    sandbox
        .write("logs/update.log", "old line\n".repeat(5))
        .run("log-inspect --rollback");
    assert_eq!(sandbox.read("logs/update.log"), "old line\n".repeat(9005));
}

#[test]
fn a_rollback_that_broke_off_goes_on_without_doubling_lines() {
    let sandbox = with_a_large_log();
    sandbox.run("log-inspect --apply").says("Done.");
    Run::of(&mut sandbox.shell("trap '' XFSZ; ulimit -f 9; log-inspect --rollback --agent none"))
        .says("update.log");
    sandbox
        .write(
            "logs/update.log",
            sandbox.read("logs/update.log") + "new line\n",
        )
        .run("log-inspect --rollback");
    assert_eq!(
        sandbox.read("logs/update.log"),
        "old line\n".repeat(9000) + "new line\n"
    );
}
