//! Input past its limit, and faults of the machine: each names its cause, and the other checks
//! still run.

use crate::sandbox::{AGENT, NOW, Run, Sandbox};
use crate::weeks::failing_jobs;

const INPUTS: [&str; 9] = [
    "config.yaml",
    ".env",
    "lean/policy.yaml",
    "lean/baseline.json",
    "lean/history.json",
    "skills/a/SKILL.md",
    "skills/.usage.json",
    "cron/jobs.json",
    "state.db",
];

/// Under a cap of 1 GB. A planted log record shows that the other checks ran.
#[track_caller]
fn names_it(name: &str, spoil: impl Fn(&Sandbox)) {
    let sandbox = Sandbox::new("");
    sandbox
        .log("agent.log", 1.0, crate::logs::STT)
        .write(name, "");
    spoil(&sandbox);
    let line = format!("ulimit -v 1000000; weekly-checkup --gate --agent '{AGENT}' --now {NOW}");
    let run = Run::of(&mut sandbox.shell(&line));
    run.exits(2)
        .says(name.rsplit('/').next().unwrap())
        .says("Speech to text");
}

#[test]
fn a_fifo_or_a_file_past_its_limit() {
    for name in INPUTS.into_iter().chain(["logs/errors.log"]) {
        names_it(name, |sandbox| {
            Run::of(&mut sandbox.shell(&format!("cd \"$HERMES_HOME\"; rm {name}; mkfifo {name}")))
                .is_silent()
        });
    }
    for name in INPUTS {
        names_it(name, |sandbox| {
            std::fs::File::create(sandbox.home.join(name))
                .unwrap()
                .set_len(3 << 30)
                .unwrap()
        });
    }
    let sandbox = Sandbox::new("");
    for line in [
        "mkfifo a; log-inspect a",
        "prompt-size --request a",
        "truncate -s 3G b; prompt-size --request b",
    ] {
        Run::of(&mut sandbox.shell(&format!("{line} --gate"))).exits(2);
    }
}

#[test]
fn alias_bombs_deep_nesting_and_a_damaged_database() {
    let level = |number: u32| {
        format!(
            "k{number}: &a{number} [{}]\n",
            format!("*a{}, ", number - 1).repeat(9)
        )
    };
    let classic = "k0: &a0 [x]\n".to_owned() + &(1..30).map(level).collect::<String>();
    let flat = format!(
        "a: &a {}\nb: [{}]",
        "x".repeat(100_000),
        "*a, ".repeat(100_000)
    );
    for name in ["config.yaml", "lean/policy.yaml"] {
        for text in [&classic, &flat, &"[".repeat(200_000)] {
            names_it(name, |sandbox| {
                sandbox.write(name, text);
            });
        }
    }
    for name in ["cron/jobs.json", "lean/baseline.json"] {
        names_it(name, |sandbox| {
            sandbox.write(name, "[".repeat(200_000));
        });
    }
    names_it("state.db", |sandbox| {
        let mut bytes = std::fs::read(sandbox.talk("cli", 1.0, &[]).home.join("state.db")).unwrap();
        bytes[200..].fill(0xaa);
        sandbox.write("state.db", bytes);
    });
}

#[test]
fn a_locked_database_is_a_gap() {
    let sandbox = Sandbox::new("").with_baseline();
    let database = sandbox.talk("cli", 1.0, &[]).database();
    database
        .execute_batch("BEGIN EXCLUSIVE; DELETE FROM sessions")
        .unwrap();
    sandbox
        .run("weekly-checkup --gate")
        .exits(2)
        .says("state.db")
        .says("locked");
}

#[test]
fn a_closed_pipe_is_a_normal_end() {
    let sandbox = Sandbox::new("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(sandbox.command("weekly-checkup --show").stdout(writer)).is_silent();
}

#[test]
fn of_two_scheduled_runs_at_once_one_speaks() {
    let sandbox = Sandbox::new("").with_baseline();
    failing_jobs(&sandbox, &["backup"]);
    // A gap is told by every run. The agent is asked each time, so that the two overlap.
    sandbox
        .write("state.db", "not a database".repeat(100))
        .agent(|agent| agent["fault"] = "hang".into());
    sandbox.write("lean/policy.yaml", "prompt: {time_limit: 3}");
    let runs = std::thread::scope(|scope| {
        [0, 1]
            .map(|_| scope.spawn(|| sandbox.run("weekly-checkup --scheduled")))
            .map(|run| run.join().unwrap())
    });
    let told = runs.map(|run| run.out).concat();
    assert_eq!(told.matches("Hermes checkup").count(), 1, "{told}");
    assert!(told.contains("backup") && told.contains("Could not check"));
}

#[test]
fn a_linked_database_is_read_with_its_write_ahead_log() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [file], telegram: [file, web]}");
    let writer = sandbox.database();
    writer
        .execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; SELECT * FROM sessions",
        )
        .unwrap();
    sandbox.talk("telegram", 1.0, &[("web_search", serde_json::json!({}))]);
    for name in ["state.db", "state.db-wal", "state.db-shm"] {
        std::fs::copy(sandbox.home.join(name), sandbox.dir.path().join(name)).unwrap();
        std::fs::remove_file(sandbox.home.join(name)).unwrap();
    }
    std::os::unix::fs::symlink(
        sandbox.dir.path().join("state.db"),
        sandbox.home.join("state.db"),
    )
    .unwrap();
    sandbox
        .run("toolsets-sync --agent none")
        .says("Used there lately");
}
