//! `logs/size`, `disk/growth` and `log-inspect --apply`.

use crate::sandbox::{Run, Sandbox};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};

fn oversized() -> Sandbox {
    let sandbox = Sandbox::new("");
    let start = "===== [2027-02-28 03:00:00] starting MCP server 'docs' =====\nError: connect ECONNREFUSED 127.0.0.1:9 while the server was starting up\n";
    sandbox
        .write("logs/mcp-stderr.log", start.repeat(1000))
        .touch("logs/mcp-stderr.log")
        .write("lean/policy.yaml", "logs: {max_size: 100 KB}");
    sandbox
}

fn backed_up(sandbox: &Sandbox) -> String {
    Run::of(&mut sandbox.shell("gzip -dc \"$HERMES_HOME\"/lean/backups/*/*.gz")).out
}

#[test]
fn a_trim_keeps_the_text_and_an_open_writer_carries_on() {
    let sandbox = oversized();
    let path = sandbox.home.join("logs/mcp-stderr.log");
    let before = sandbox.read("logs/mcp-stderr.log");
    let done = AtomicBool::new(false);
    let found = sandbox.run("log-inspect");
    found
        .says("ECONNREFUSED")
        .says("MCP server docs")
        .says("Nothing rotates it");
    let mut writer = std::fs::File::options().append(true).open(&path).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                writer.write_all(b"meanwhile\n").unwrap();
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        });
        let run = Run::of(&mut sandbox.shell(found.command("Fix:")));
        done.store(true, Ordering::Relaxed);
        run.says("Done.");
    });
    writer.write_all(b"after\n").unwrap();
    assert_eq!(
        writer.metadata().unwrap().ino(),
        path.metadata().unwrap().ino()
    );
    let left = sandbox.read("logs/mcp-stderr.log").replace('\0', "");
    assert!(left.len() < before.len() / 10);
    assert_eq!(
        (backed_up(&sandbox) + &left).replace("meanwhile\n", ""),
        before + "after\n"
    );
}

#[test]
fn keeping_only_the_tail_says_what_is_lost() {
    let sandbox = oversized();
    sandbox
        .run("log-inspect --keep-tail 1KB")
        .says("would make")
        .says("are lost");
    sandbox
        .run("log-inspect --keep-tail 1KB --apply")
        .says("are lost");
    assert_eq!(backed_up(&sandbox).len(), 1000);
}

#[test]
fn a_giant_log_is_read_in_part_and_one_that_hermes_rotates_is_left_alone() {
    let sandbox = Sandbox::new("logging: {max_size_mb: 100}");
    for (name, mebibytes) in [("logs/update.log", 74 << 10), ("logs/agent.log", 21)] {
        sandbox.write(name, "");
        std::fs::File::options()
            .write(true)
            .open(sandbox.home.join(name))
            .unwrap()
            .set_len(mebibytes << 20)
            .unwrap();
        sandbox.touch(name);
    }
    sandbox
        .run("log-inspect")
        .says("74 GiB")
        .says("Only 64 MiB of update.log")
        .says("logging.max_size_mb");
    sandbox
        .run("log-inspect --diff")
        .says("update.log")
        .lacks("agent.log");
}

#[test]
fn a_dead_feature_is_switched_off_only_by_name_and_that_can_be_undone() {
    let config = "# mine\nplatform_toolsets: {cli: [file, docs]}\nmcp_servers: {docs: {command: a}, other: {command: b}}\n";
    let sandbox = Sandbox::new(config);
    sandbox.log("agent.log", 1.0, crate::logs::STT).log(
        "agent.log",
        1.0,
        "WARNING m: Failed to connect to MCP server 'docs': gone",
    );
    sandbox.run("log-inspect --apply").says("Nothing to change");
    sandbox
        .run("log-inspect --fix sst --apply")
        .says("They have: docs, stt");
    sandbox
        .run("log-inspect --fix stt,docs --apply")
        .says("stt.enabled: false")
        .says("no_mcp");
    sandbox.run("log-inspect").is_silent();
    sandbox.run("log-inspect --rollback");
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn heavy_parts_speak_against_the_baseline_with_what_prunes_them() {
    let sandbox = Sandbox::new("");
    sandbox
        .write("state-snapshots/a/state.db", "x")
        .run("log-inspect --update-baseline");
    let grow = |mebibytes: u64| {
        std::fs::File::create(sandbox.home.join("state-snapshots/a/state.db"))
            .unwrap()
            .set_len(mebibytes << 20)
            .unwrap()
    };
    grow(100);
    sandbox.run("log-inspect").is_silent();
    grow(700);
    for number in 0..1500 {
        sandbox.write(&format!("cron/output/j1/{number}.md"), "ok");
    }
    sandbox
        .run("log-inspect")
        .says("to 700 MiB")
        .says("pre_update_backup")
        .says("files to 1,500")
        .says("cron.output_retention");
    grow(3000);
    sandbox
        .run("weekly-checkup --update-baseline")
        .says("state-snapshots takes 2.9 GiB");
    grow(100);
    sandbox.run("weekly-checkup --scheduled").is_silent();
    grow(3000);
    sandbox.run("log-inspect").says("from 100 MiB");
}
