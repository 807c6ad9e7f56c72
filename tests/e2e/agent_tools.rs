//! What lean-agent's tools may and may not do.

use crate::agent::{Agent, body, lean_agent};
use serde_json::json;

#[test]
fn with_no_terminal_a_command_or_a_write_is_refused_unless_allowed() {
    let agent = Agent::new("terminal: {timeout: 1}");
    let calls = json!([
        ["write_file", {"path": "new/a.txt", "content": "one two"}], ["patch", {"path": "new/a.txt", "old_string": "two", "new_string": "3"}],
        ["terminal", {"command": "cat new/a.txt >&2; touch ran; sleep 60 & exit 3"}], ["memory", {"action": "add", "content": "Likes tea"}],
        ["terminal", {"command": "echo begun; sleep 60"}], ["search_files", {"path": "new", "pattern": "e \\d"}],
    ]);
    let refused = agent.calls(calls.clone(), "");
    assert!(
        [0, 2, 3]
            .iter()
            .all(|call| refused[*call].contains("did not allow"))
    );
    assert!(
        !["new", "ran"]
            .iter()
            .any(|name| agent.sandbox.dir.path().join(name).exists())
    );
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
    let (home, work) = (&agent.sandbox.home, agent.sandbox.dir.path());
    agent
        .sandbox
        .write(".env", "PIN=4711\n")
        .skill("skills/a", "description: d", "b");
    std::os::unix::fs::symlink(home.join(".env"), home.join("skills/a/link")).unwrap();
    std::os::unix::fs::symlink(home.join("lean/policy.yaml"), work.join("dangling")).unwrap();
    std::fs::hard_link(home.join("config.yaml"), work.join("hard")).unwrap();
    let config = agent.sandbox.read("config.yaml");
    let reads = [
        "my 家/.env",
        "my 家/skills/../config.yaml",
        "my 家/skills/a/link",
        "hard",
        "/proc/self/environ",
    ]
    .map(|path| json!(["read_file", {"path": path}]));
    let writes = [
        "my 家/config.yaml",
        "my 家/x/../config.yaml",
        "hard",
        "dangling",
        "my 家/lean/policy.yaml",
    ]
    .map(|path| json!(["write_file", {"path": path, "content": "x"}]));
    let others = [
        json!(["skill_view", {"name": "a", "file_path": "link"}]),
        json!(["skill_manage", {"action": "create", "name": "../x", "content": "x"}]),
    ];
    for result in agent.calls(
        [&reads[..], &writes, &others].concat().into(),
        "--allow all",
    ) {
        assert!(result.starts_with("{\"error\""), "{result}");
    }
    let results = agent.calls(
        json!([["search_files", {"pattern": "^PIN|^model"}], ["terminal", {"command": "cat hard"}]]),
        "--allow all",
    );
    assert!(
        results[0] == "Nothing found" && results[1].contains("api_key: ***"),
        "{results:?}"
    );
    assert_eq!(agent.sandbox.read("config.yaml"), config);
}

#[test]
fn a_dead_server_is_one_message_and_no_server_starts_unasked() {
    let agent = Agent::new(
        "mcp_servers:\n  dead: {command: sh, args: [-c, 'touch started; echo Error: no token >&2']}\n  mute: {command: sleep, args: ['60'], connect_timeout: 1}",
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
            "dead cannot start: Error: no token",
            "mute cannot start: no answer within 1 s"
        ]
        .map(|text| format!("{{\"error\":\"MCP server {text}\"}}"))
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
    let secrets = [
        ".ssh/id_ed25519",
        ".config/gh/hosts.yml",
        "app/.env.local",
        "app/tls.key",
    ];
    for path in secrets
        .iter()
        .chain(&["app/main.py"])
        .map(|name| work.join(name))
        .chain([elsewhere.clone()])
    {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "plumtart").unwrap();
    }
    std::os::unix::fs::symlink(&elsewhere, work.join("app/link")).unwrap();
    let mut calls = secrets
        .map(|path| json!(["read_file", {"path": path}]))
        .to_vec();
    std::os::unix::fs::symlink("main.py", work.join("app/.env")).unwrap();
    calls.extend(["app/link", "app/.env"].map(|path| json!(["read_file", {"path": path}])));
    calls.push(json!(["search_files", {"path": outside.path(), "pattern": "plum"}]));
    calls.push(
        json!(["patch", {"path": "app/.env.local", "old_string": "guess", "new_string": ""}]),
    );
    for result in agent.calls(calls.into(), "") {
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
