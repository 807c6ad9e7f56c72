//! What lean-agent's tools may and may not do.

use crate::agent::{Agent, body, lean_agent};
use serde_json::json;
use std::os::unix::fs::symlink;

#[test]
fn with_no_terminal_a_command_or_a_write_is_refused_unless_allowed() {
    let agent = Agent::new("terminal: {timeout: 1}");
    let calls = json!([
        ["write_file", {"path": "new/a.txt", "content": "one two"}],
        ["patch", {"path": "new/a.txt", "old_string": "two", "new_string": "3"}],
        ["terminal", {"command": "cat new/a.txt >&2; touch ran; sleep 60 & exit 3"}],
        ["memory", {"action": "add", "content": "Likes tea"}],
        ["terminal", {"command": "echo begun; sleep 60"}],
        ["search_files", {"path": "new", "pattern": "e \\d"}],
    ]);
    let refused = agent.calls(calls.clone(), "");
    for call in [0, 2, 3] {
        assert!(refused[call].contains("did not allow"));
    }
    for name in ["new", "ran"] {
        assert!(!agent.sandbox.dir.path().join(name).exists());
    }
    assert_eq!(
        agent.calls(calls, "--allow file,terminal,memory")[2..],
        [
            "one 3[exit status: 3]",
            "Saved",
            "begun\n[stopped after 1 s]",
            "a.txt:1: one 3\n"
        ]
    );
    assert!(agent.system().contains("Likes tea"));
}

#[test]
fn file_tools_neither_change_the_config_nor_read_the_secrets() {
    let agent = Agent::new("");
    let home = &agent.sandbox.home;
    let work = agent.sandbox.dir.path();
    agent
        .sandbox
        .write(".env", "PIN=4711\n")
        .skill("skills/a", "description: d", "b");
    symlink(home.join(".env"), home.join("skills/a/link")).unwrap();
    symlink(home.join("lean/policy.yaml"), work.join("dangling")).unwrap();
    std::fs::hard_link(home.join("config.yaml"), work.join("hard")).unwrap();
    let config = agent.sandbox.read("config.yaml");
    let forbidden = json!([
        ["read_file", {"path": "my 家/.env"}],
        ["read_file", {"path": "my 家/skills/../config.yaml"}],
        ["read_file", {"path": "my 家/skills/a/link"}],
        ["read_file", {"path": "hard"}],
        ["read_file", {"path": "/proc/self/environ"}],
        ["write_file", {"path": "my 家/config.yaml", "content": "x"}],
        ["write_file", {"path": "my 家/x/../config.yaml", "content": "x"}],
        ["write_file", {"path": "hard", "content": "x"}],
        ["write_file", {"path": "dangling", "content": "x"}],
        ["write_file", {"path": "my 家/lean/policy.yaml", "content": "x"}],
        ["skill_view", {"name": "a", "file_path": "link"}],
        ["skill_manage", {"action": "create", "name": "../x", "content": "x"}],
    ]);
    for result in agent.calls(forbidden, "--allow all") {
        assert!(result.starts_with("{\"error\""), "{result}");
    }
    let indirect = json!([
        ["search_files", {"pattern": "^PIN|^model"}],
        ["terminal", {"command": "cat hard"}],
    ]);
    let results = agent.calls(indirect, "--allow all");
    assert!(
        results[0] == "Nothing found" && results[1].contains("api_key: ***"),
        "{results:?}"
    );
    assert_eq!(agent.sandbox.read("config.yaml"), config);
}

#[test]
fn a_dead_server_is_one_message_and_no_server_starts_unasked() {
    let agent = Agent::new(
        "mcp_servers:
  dead: {command: sh, args: [-c, 'touch started; echo Error: no token >&2']}
  mute: {command: sleep, args: ['60'], connect_timeout: 1}",
    );
    assert!(
        agent.system().contains("- dead\n- mute")
            && !agent.sandbox.dir.path().join("started").exists()
    );
    let results = agent.calls(
        json!([["tool_describe", {"name": "dead"}], ["tool_call", {"name": "mcp__mute__a"}]]),
        "",
    );
    assert_eq!(
        results,
        [
            r#"{"error":"MCP server dead cannot start: Error: no token"}"#,
            r#"{"error":"MCP server mute cannot start: no answer within 1 s"}"#,
        ]
    );
}

#[test]
fn after_ctrl_c_or_a_kill_the_command_is_gone_and_the_conversation_goes_on() {
    for signal in ["INT", "KILL"] {
        let agent = Agent::new("");
        let command = format!("sleep 60 & echo $! > pid; kill -{signal} $PPID; wait");
        std::fs::write(
            agent.sandbox.dir.path().join("said"),
            format!("do {}", json!([["terminal", {"command": command}]])),
        )
        .unwrap();
        let run = agent
            .sandbox
            .shell("exec lean-agent --home \"$HERMES_HOME\" chat --allow all -q \"$(cat said)\"")
            .output()
            .unwrap();
        assert!(!run.status.success());
        lean_agent(&agent.sandbox, "chat --resume -q again").exits(0);
        assert!(
            body(agent.model.take().last().unwrap())["messages"][3]["content"]
                .as_str()
                .unwrap()
                .starts_with("Interrupted")
        );
        let pid = std::fs::read_to_string(agent.sandbox.dir.path().join("pid")).unwrap();
        let state =
            std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).unwrap_or_default();
        assert!(state.is_empty() || state.contains(") Z "), "{state}");
    }
}

#[test]
fn a_secret_or_a_file_outside_the_working_folder_is_not_read_unasked() {
    let agent = Agent::new("");
    let work = agent.sandbox.dir.path();
    let outside = tempfile::tempdir().unwrap();
    let elsewhere = outside.path().join("notes.txt");
    let files = [
        work.join(".ssh/id_ed25519"),
        work.join(".config/gh/hosts.yml"),
        work.join("app/.env.local"),
        work.join("app/tls.key"),
        work.join("app/main.py"),
        elsewhere.clone(),
    ];
    for path in files {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "plumtart").unwrap();
    }
    symlink(&elsewhere, work.join("app/link")).unwrap();
    symlink("main.py", work.join("app/.env")).unwrap();

    let calls = json!([
        ["read_file", {"path": ".ssh/id_ed25519"}],
        ["read_file", {"path": ".config/gh/hosts.yml"}],
        ["read_file", {"path": "app/.env.local"}],
        ["read_file", {"path": "app/tls.key"}],
        ["read_file", {"path": "app/link"}],
        ["read_file", {"path": "app/.env"}],
        ["search_files", {"path": outside.path(), "pattern": "plum"}],
        ["patch", {"path": "app/.env.local", "old_string": "guess", "new_string": ""}],
    ]);
    for result in agent.calls(calls, "") {
        assert!(result.contains("did not allow"), "{result}");
    }
    assert_eq!(
        agent.calls(json!([["search_files", {"pattern": "^plum"}]]), ""),
        ["app/main.py:1: plumtart\n"]
    );
    assert_eq!(
        agent.calls(json!([["read_file", {"path": elsewhere}]]), "--allow file"),
        ["plumtart"]
    );
}
