//! One home with problems of every family, whose reports are the same on any machine.

use crate::logs::STT;
use crate::sandbox::{AGENT, Run, Sandbox, TELEGRAM, bin_dir, days_ago};
use serde_json::json;
use std::os::unix::fs::PermissionsExt;

const CONFIG: &str = "\
_config_version: 33
platform_toolsets:
  cli: [file, terminal]
  cron: [file, terminal, serach]
  telegram: [file, terminal, browser]  # for the phone
mcp_servers:
  docs:
    command: docs-server
";

const POLICY: &str = "\
toolsets:
  source: cli
logs:
  max_size: 50 KB
accept:
  - {rule: cron/failing, subject: news, reason: the feed is moving, until: 2027-02-20}
";

pub struct TroubledHome {
    pub sandbox: Sandbox,
}

impl TroubledHome {
    /// The baseline is a month old, and the problems came after it.
    pub fn new() -> Self {
        let sandbox = Sandbox::within(folder_of_fixed_length(), CONFIG);
        sandbox
            .write(".env", TELEGRAM)
            .write("lean/policy.yaml", POLICY)
            .write("state-snapshots/first/state.db", "small");
        install_hermes(&sandbox);
        add_conversations(&sandbox);

        let home = Self { sandbox };
        home.run_at("weekly-checkup --update-baseline", -30.0)
            .says("Saved the baseline");
        grow_the_request(&home.sandbox);
        add_skills(&home.sandbox);
        add_logs(&home.sandbox);
        add_jobs(&home.sandbox);
        grow_the_disk(&home.sandbox);
        // Like a gateway that was killed, it leaves the id of a process that does not exist.
        home.sandbox.write("gateway.pid", r#"{"pid": 4194999}"#);
        fix_file_times(&home.sandbox);
        home
    }

    /// A scheduled message spells out where `weekly-checkup` is, and is cut to fit. So the program
    /// has to be at a path of fixed length, and a symbolic link would be seen through.
    pub fn install_checkup(&self) {
        let mut copy = self.sandbox.shell("cp \"$PROGRAM\" bin/");
        copy.env("PROGRAM", bin_dir().join("weekly-checkup"));
        Run::of(&mut copy).is_silent();
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        self.run_at(line, 0.0)
    }

    /// The agent is found on PATH, so that the printed commands do not name it. The sandbox's
    /// folder reads `/sandbox`.
    #[track_caller]
    pub fn run_at(&self, line: &str, days_from_now: f64) -> Run {
        let now = days_ago(-days_from_now).to_rfc3339();
        let line = format!("PATH=\"$HOME/bin:$PATH\"; exec {line} --now {now}");
        let mut run = Run::of(&mut self.sandbox.shell(&line));
        let folder = self.sandbox.dir.path().to_str().unwrap();
        run.out = run.out.replace(folder, "/sandbox");
        run
    }
}

/// How much fits into a message depends on the length of the paths in it. TMPDIR can have any
/// length, and /tmp is a link on some systems.
fn folder_of_fixed_length() -> tempfile::TempDir {
    const PARENT_AND_PREFIX: usize = 16;
    let parent = std::fs::canonicalize("/tmp").unwrap();
    let prefix = "x".repeat(PARENT_AND_PREFIX - parent.as_os_str().len());
    tempfile::TempDir::with_prefix_in(prefix, parent).unwrap()
}

/// A launcher as uv writes it, whose interpreter is the stand-in.
fn install_hermes(sandbox: &Sandbox) {
    let folder = sandbox.dir.path().join("bin");
    let launcher = folder.join("hermes");
    let script = format!("#!/bin/sh\n'''exec' '{AGENT}' \"$0\" \"$@\"\n' '''\n");
    std::fs::create_dir(folder).unwrap();
    std::fs::write(&launcher, script).unwrap();
    std::fs::set_permissions(launcher, PermissionsExt::from_mode(0o755)).unwrap();
}

/// Enough history to tell that the MCP server is idle.
fn add_conversations(sandbox: &Sandbox) {
    let calls = [("terminal", json!({})), ("read_file", json!({}))];
    for conversation in 0..20 {
        sandbox.talk("cli", 40.0 - 2.0 * f64::from(conversation), &calls);
    }
}

fn grow_the_request(sandbox: &Sandbox) {
    sandbox.resize_tool("terminal", 7000);
}

fn add_skills(sandbox: &Sandbox) {
    let notes = "description: Keeps notes";
    let deploy = "description: Deploys the site";
    sandbox
        .skill("skills/apps/obsidian", notes, "Write to the vault.")
        .skill("skills/notes/obsidian", notes, "Write to the vault.")
        .skill("skills/home/deploy", deploy, "Copy it with rsync.")
        .skill("skills/work/deploy", deploy, "Push the main branch.");
}

fn add_logs(sandbox: &Sandbox) {
    for number in 0..24 {
        let days = 6.0 - f64::from(number) / 4.0;
        let record = format!("WARNING gateway.queue: Queue is slow: {number} waiting");
        sandbox.log("agent.log", days, &record);
    }
    sandbox
        .log("agent.log", 0.1, STT)
        .write("logs/update.log", "Already up to date.\n".repeat(4000));
}

fn add_jobs(sandbox: &Sandbox) {
    let backup = json!({
        "id": "a1",
        "name": "backup",
        "last_status": "error",
        "last_error": "No space left on device",
    });
    sandbox.write("cron/jobs.json", json!({"jobs": [backup]}).to_string());
}

/// The file is sparse, and takes no room.
fn grow_the_disk(sandbox: &Sandbox) {
    let path = sandbox.home.join("state-snapshots/first/state.db");
    let file = std::fs::File::create(path).unwrap();
    file.set_len(700 << 20).unwrap();
}

/// Otherwise a file's age would depend on the day on which the test runs.
fn fix_file_times(sandbox: &Sandbox) {
    for entry in walkdir::WalkDir::new(&sandbox.home) {
        let file = std::fs::File::open(entry.unwrap().path()).unwrap();
        file.set_modified(days_ago(0.0).into()).unwrap();
    }
}
