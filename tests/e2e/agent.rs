//! lean-agent against a scripted model: its prefix, its skills and its memory of a conversation.

use crate::sandbox::{Run, Sandbox};
use crate::server::{Mock, Received};
use chrono::Utc;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// An event stream whose text and arguments come in pieces. A call is `[name, arguments]`.
pub fn streamed(text: &str, call: Option<&Value>) -> (u16, Vec<u8>) {
    let mut deltas = Vec::new();
    for piece in text.split_inclusive(' ') {
        deltas.push(json!({"content": piece}));
    }
    if let Some(call) = call {
        let start = json!({"index": 0, "id": "c", "function": {"name": call[0]}});
        deltas.push(json!({"tool_calls": [start]}));
        for piece in call[1].to_string().split_inclusive(':') {
            deltas.push(json!({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}));
        }
    }
    let mut stream = String::new();
    for delta in deltas {
        let chunk = json!({"choices": [{"delta": delta}]});
        stream.push_str(&format!("data: {chunk}\r\n\r\n"));
    }
    stream.push_str("data: [DONE]\n\n");
    (200, stream.into())
}

pub fn body(received: &Received) -> Value {
    serde_json::from_str(&received.body).unwrap()
}

/// Makes the calls that the user's message lists after `do `, one after the other.
pub fn obedient(received: &Received) -> (u16, Vec<u8>) {
    if !received.path.ends_with("/chat/completions") {
        return (404, Vec::new());
    }
    let messages = body(received)["messages"].as_array().unwrap().clone();
    let asked = messages
        .iter()
        .rposition(|message| message["role"] == "user")
        .unwrap();
    let script = script_in(messages[asked]["content"].as_str().unwrap());
    // Each call so far has added an answer and a result.
    let calls_made = (messages.len() - asked) / 2;
    match script.get(calls_made) {
        Some(call) => streamed("", Some(call)),
        None => streamed("All done.", None),
    }
}

fn script_in(message: &str) -> Vec<Value> {
    match message.rsplit_once("do ") {
        Some((_, script)) => serde_json::from_str(script).unwrap_or_default(),
        None => Vec::new(),
    }
}

pub struct Agent {
    pub sandbox: Sandbox,
    pub model: Mock,
}

/// Its stdout, then its stderr.
pub fn lean_agent(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(&mut sandbox.shell(&format!(
        "lean-agent --home \"$HERMES_HOME\" {arguments} 2>&1"
    )))
}

impl Agent {
    pub fn new(config: &str) -> Self {
        let model = Mock::new(obedient);
        Self {
            sandbox: Sandbox::new(&format!(
                "model: {{default: m, base_url: '{}', api_key: key-of-the-model}}\n{config}",
                model.url
            )),
            model,
        }
    }

    /// The last request that this message leads to.
    pub fn say(&self, text: &str, flags: &str) -> Value {
        std::fs::write(self.sandbox.dir.path().join("said"), text).unwrap();
        lean_agent(&self.sandbox, &format!("chat -q \"$(cat said)\" {flags}"))
            .exits(0)
            .says("All done.\n");
        body(self.model.take().last().unwrap())
    }

    /// The results of these calls.
    pub fn calls(&self, calls: Value, flags: &str) -> Vec<String> {
        let request = self.say(&format!("do {calls}"), flags);
        let mut results = Vec::new();
        for message in request["messages"].as_array().unwrap() {
            if message["role"] == "tool" {
                results.push(message["content"].as_str().unwrap().to_owned());
            }
        }
        results
    }

    pub fn system(&self) -> String {
        self.say("hello", "")["messages"][0]["content"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

#[test]
fn at_its_fullest_the_prefix_is_under_8_kib_and_prompt_size_reports_exactly_that() {
    let mut config = "mcp_servers:\n".to_owned();
    for number in 0..60 {
        config.push_str(&format!(
            "  a-server-with-a-long-name-{number}: {{command: x}}\n"
        ));
    }
    let agent = Agent::new(&config);

    let description = format!("description: {}", "长".repeat(99));
    let mut usage = json!({});
    for number in 0..500 {
        let name = format!("{number}-{}", "技".repeat(20));
        agent
            .sandbox
            .skill(&format!("skills/{name}"), &description, "b");
        usage[name] = json!({"pinned": number < 20, "recent_uses": vec![Utc::now(); 3]});
    }
    agent.sandbox.write("skills/.usage.json", usage.to_string());
    for file in ["memories/MEMORY.md", "memories/USER.md"] {
        agent.sandbox.write(file, "记一条\n§\n".repeat(300));
    }

    let request = agent.say("hello", "");
    let system = request["messages"][0]["content"].as_str().unwrap();
    let sent = system.len() as u64 + lean_prompt::json_size(&request["tools"]);
    assert!(
        sent <= 8192 && system.matches("    - ").count() == 18,
        "{sent}"
    );
    assert_eq!(
        agent.sandbox.json("prompt-size --agent lean-agent")["prompt"]["cli"]["total"],
        sent
    );
    agent
        .sandbox
        .run("prompt-size --cache-check --agent lean-agent")
        .is_silent();
    lean_agent(&agent.sandbox, "prompt-size").says(&lean_text::exact(sent));
}

#[test]
fn an_archived_skill_is_found_in_either_language_and_three_uses_list_it_for_the_next_conversation()
{
    let agent = Agent::new("platform_toolsets: {cli: [skills, file]}");
    for number in 0..20 {
        let folder = format!("skills/filler-{number}");
        agent.sandbox.skill(&folder, "description: Something", "b");
    }
    agent
        .sandbox
        .skill(
            "skills/work/发票",
            "description: 整理报销单据",
            "See references/a.md",
        )
        .write("skills/work/发票/references/a.md", "Level three");
    agent
        .sandbox
        .skill("skills/restore", "description: Restoring backups", "b");
    agent.sandbox.skill(
        "skills/shell",
        "description: Backups\nmetadata: {hermes: {requires_toolsets: [terminal]}}",
        "b",
    );
    agent.sandbox.skill(
        "skills/spare",
        "description: Backups\nmetadata: {hermes: {fallback_for_toolsets: [file]}}",
        "b",
    );
    let before = agent.system();
    assert!(!before.contains("发票") && agent.system() == before);
    let calls = json!([
        ["skills_list", {"query": "帮我报销"}],
        ["skills_list", {"query": "restore a backup"}],
        ["skill_view", {"name": "发票", "file_path": ""}],
        ["skill_view", {"name": "发票", "file_path": "references/a.md"}],
        ["skill_view", {"name": "发票", "file_path": "../../../SOUL.md"}],
    ]);
    let results = agent.calls(calls, "");
    assert_eq!(
        results[..2],
        ["发票: 整理报销单据", "restore: Restoring backups"]
    );
    assert!(
        results[2].ends_with("See references/a.md\n")
            && results[3] == "Level three"
            && results[4].contains("leads out")
    );
    assert_eq!(agent.system(), before);
    let view = json!(["skill_view", {"name": "发票"}]);
    agent.calls(json!([view, view]), "");
    assert_eq!(
        agent.say("more", "--resume")["messages"][0]["content"],
        before
    );
    assert!(agent.system().contains("    - 发票: 整理报销单据"));
}

#[test]
fn a_skill_is_created_patched_deleted_and_brought_back() {
    let agent = Agent::new("");
    let text = "---\nname: tea\ndescription: Brew\n---\n3 minutes";
    let steps = json!([
        ["skill_manage", {"action": "create", "name": "tea", "content": "no frontmatter"}],
        ["skill_manage", {"action": "create", "name": "tea", "content": text}],
        ["skill_manage", {"action": "create", "name": "tea", "content": text}],
        ["skill_manage", {"action": "patch", "name": "tea", "old_string": "3", "new_string": "4"}],
        ["skill_manage", {"action": "delete", "name": "tea"}],
    ]);
    let results = agent.calls(steps, "--allow skills");
    assert!(
        results[0].contains("valid YAML")
            && results[2].contains("exists already")
            && results[4].contains("Deleted"),
        "{results:?}"
    );
    assert!(!agent.system().contains("tea"));
    lean_agent(&agent.sandbox, "skills restore tea").exits(0);
    assert_eq!(
        agent.sandbox.read("skills/tea/SKILL.md"),
        text.replace('3', "4")
    );
}

/// An agent with a small window, and a file `turns` with 200 messages that each read a file.
fn summarising(is_able: Arc<AtomicBool>) -> Agent {
    let model = Mock::new(move |received| {
        let wants_summary = body(received)["tools"].is_null();
        if !wants_summary {
            obedient(received)
        } else if is_able.load(Ordering::Relaxed) {
            let entry = r#"{"topic": "notes", "decision": "read them all", "refs": ["notes.txt"]}"#;
            streamed(&format!(r#"Here: ```{{"entries": [{entry}]}}```"#), None)
        } else {
            streamed("I would rather not.", None)
        }
    });
    let sandbox = Sandbox::new(&format!(
        "model: {{default: m, base_url: '{}', context_length: 8000}}",
        model.url
    ));
    let filler = "很长的一句话 and more ".repeat(9);
    let mut turns = String::new();
    for turn in 0..200 {
        let offset = 200 - turn % 3;
        let script = format!(r#"[["read_file", {{"path": "turns", "offset": {offset}}}]]"#);
        turns.push_str(&format!("Turn {turn}. {filler} do {script}\n"));
    }
    std::fs::write(sandbox.dir.path().join("turns"), turns).unwrap();
    Agent { sandbox, model }
}

/// How many messages in state.db meet an SQL condition.
fn stored(agent: &Agent, condition: &str) -> u64 {
    agent
        .sandbox
        .database()
        .query_row(
            &format!("SELECT count(*) FROM messages WHERE {condition}"),
            [],
            |row| row.get(0),
        )
        .unwrap()
}

#[test]
fn two_hundred_turns_stay_inside_8000_tokens_and_can_be_resumed() {
    let agent = summarising(Arc::new(AtomicBool::new(true)));
    lean_agent(&agent.sandbox, "chat < turns")
        .exits(0)
        .says("summarised");
    let requests: Vec<_> = agent.model.take().iter().map(body).collect();
    for request in &requests {
        assert!(
            tiktoken::get_encoding("cl100k_base")
                .unwrap()
                .count(&request.to_string())
                < 8000
        );
        let messages = request["messages"].as_array().unwrap();
        assert!(
            messages
                .windows(2)
                .all(|pair| pair[0]["tool_calls"].is_array() == (pair[1]["role"] == "tool"))
        );
        assert!(
            request["tools"].is_null()
                || (&request["tools"], &messages[0])
                    == (&requests[0]["tools"], &requests[0]["messages"][0])
        );
    }
    assert!(stored(&agent, "1") == 800 && stored(&agent, "active") < 100);
    let resumed = agent.say("and then?", "--resume").to_string();
    assert!(
        resumed.contains("read them all")
            && resumed.contains("Turn 199.")
            && !resumed.contains("Turn 100.")
    );
}

#[test]
fn a_failed_summary_loses_nothing() {
    let is_able = Arc::new(AtomicBool::new(false));
    let agent = summarising(is_able.clone());
    lean_agent(&agent.sandbox, "chat < turns")
        .exits(1)
        .says("Nothing is lost");
    assert_eq!(stored(&agent, "NOT active"), 0);
    is_able.store(true, Ordering::Relaxed);
    assert!(
        agent
            .say("again", "--resume")
            .to_string()
            .contains("read them all")
    );
}

#[test]
fn all_five_tools_give_true_findings_on_a_home_that_it_has_lived_in() {
    let agent =
        Agent::new("mcp_servers: {docs: {command: sh, args: [-c, 'echo Error: no token >&2']}}");
    agent
        .sandbox
        .skill("skills/a/tea", "description: d", "b")
        .skill("skills/b/tea", "description: d", "b");
    let calls = json!([
        ["read_file", {"path": "said"}],
        ["skill_view", {"name": "tea"}],
        ["tool_describe", {"name": "docs"}],
    ]);
    agent.calls(calls, "");
    let run = |line: &str| Run::of(&mut agent.sandbox.shell(line));
    agent
        .sandbox
        .write("lean/policy.yaml", "idle: {min_days: 0, min_sessions: 0}");
    run("weekly-checkup --update-baseline")
        .says("cli: ")
        .lacks("cron");
    agent.sandbox.write("SOUL.md", "Be kind. ".repeat(99));
    run("prompt-size").says("1 problem").says("SOUL.md");
    run("skill-audit")
        .says("1 problem")
        .says("2 identical copies");
    run("log-inspect")
        .says("2 problems")
        .says("Error: no token");
    run("weekly-checkup").says("3 problems");
    run("toolsets-sync --json")
        .says("\"memory costs")
        .lacks("\"file costs");
    run("toolsets-sync --drop terminal --apply").says("saves");
    assert!(
        !agent.say("hello", "")["tools"]
            .to_string()
            .contains("terminal")
    );
}
