//! What a day's work with lean-agent needs.

use crate::agent::{Agent, body, lean_agent, streamed};
use crate::sandbox::{Run, Sandbox};
use crate::server::Mock;
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

/// The agent goes by the real clock.
fn days_ago(days: i64) -> DateTime<Utc> {
    Utc::now() - TimeDelta::days(days)
}

fn last_content(request: &Value) -> &str {
    let messages = request["messages"].as_array().unwrap();
    messages.last().unwrap()["content"].as_str().unwrap()
}

fn with_ollamas_window(model: Mock) -> Agent {
    let config = format!(
        "model: {{default: m, base_url: '{}', context_length: 4096}}",
        model.url
    );
    Agent {
        sandbox: Sandbox::new(&config),
        model,
    }
}

/// The offset at which a result says that its text goes on.
fn next_offset(result: &str) -> Option<u64> {
    let (_, rest) = result.rsplit_once("Call again with offset ")?;
    rest.trim_end_matches(']').parse().ok()
}

#[test]
fn a_long_skill_is_read_in_parts_and_no_summary_drops_the_request() {
    const REQUEST: &str = "Follow the skill, and name the file 报告-7.txt";
    let agent = with_ollamas_window(Mock::new(|received| {
        let request = body(received);
        if request["tools"].is_null() {
            return streamed(r#"[{"topic": "t", "decision": "d"}]"#, None);
        }
        let last = last_content(&request);
        match next_offset(last) {
            None if !last.ends_with(REQUEST) => streamed("All done.", None),
            offset => streamed(
                "",
                Some(&json!(["skill_view", {"name": "long", "offset": offset}])),
            ),
        }
    }));
    let steps: String = (0..900)
        .map(|step| format!("第 {step} 步: do this\n"))
        .collect();
    agent.sandbox.skill("skills/long", "description: d", &steps);
    lean_agent(&agent.sandbox, &format!("chat -q '{REQUEST}'"))
        .exits(0)
        .says("summarised");

    let mut read = String::new();
    for request in agent.model.take().iter().map(body) {
        if request["tools"].is_null() {
            continue;
        }
        assert!(
            request["messages"][1]["content"]
                .as_str()
                .unwrap()
                .ends_with(REQUEST)
        );
        let last = last_content(&request);
        if !last.ends_with(REQUEST) {
            read.push_str(last.split("\n[").next().unwrap());
        }
    }
    assert_eq!(read.trim(), steps.trim());
    assert!(
        agent
            .sandbox
            .read("skills/.usage.json")
            .contains(r#""use_count": 1"#)
    );
}

#[test]
fn one_long_note_hides_no_other() {
    let agent = with_ollamas_window(Mock::new(crate::agent::obedient));
    let notes = format!("Likes tea\n§\n{}\n§\nLives in Graz", "长".repeat(2000));
    agent.sandbox.write("memories/MEMORY.md", notes);
    let system = agent.system();
    assert!(system.contains("Likes tea") && system.contains("长…\n- Lives in Graz"));
    let first = agent
        .calls(json!([["memory", {"action": "read"}]]), "")
        .remove(0);
    assert!(next_offset(&first).is_some());
    let rest = agent.calls(json!([["memory", {"action": "read", "offset": 5000}]]), "");
    assert!(rest[0].ends_with("Lives in Graz"));
}

#[test]
fn a_command_gets_only_the_keys_that_the_config_passes_through() {
    let agent = Agent::new("terminal: {env_passthrough: [NOTION_KEY, SHELL_TOKEN]}");
    let wishes = "description: d\nrequired_environment_variables: [{name: NOTION_KEY}, MAIL_KEY]";
    agent
        .sandbox
        .write(
            ".env",
            "NOTION_KEY=notion-secret\nMAIL_KEY=mail-secret\nODD=x7Kq9mP2vL5nR8tW3yB6",
        )
        .skill("skills/notes", wishes, "b");
    let calls = json!([
        ["skill_view", {"name": "notes"}],
        ["terminal", {"command": "env > seen; echo $NOTION_KEY $SHELL_TOKEN"}],
    ]);
    let mut chat = agent
        .sandbox
        .shell(r#"lean-agent --home "$HERMES_HOME" chat --allow all -q "$SAID" 2>&1"#);
    chat.env("SAID", format!("do {calls}")).envs([
        ("SHELL_TOKEN", "shell-secret"),
        ("OTHER_TOKEN", "other-secret"),
        ("DATABASE_URL", "postgres://me:other-secret@db/x"),
        ("ODD", "x7Kq9mP2vL5nR8tW3yB6"),
        ("EDITOR", "vi"),
    ]);
    Run::of(&mut chat).exits(0);

    let seen = std::fs::read_to_string(agent.sandbox.dir.path().join("seen")).unwrap();
    for (value, is_given) in [
        ("notion-secret", true),
        ("shell-secret", true),
        ("EDITOR=vi", true),
        ("mail-secret", false),
        ("other-secret", false),
        ("ODD=", false),
    ] {
        assert_eq!(seen.contains(value), is_given, "{value}");
    }
    let sent = agent.model.take().pop().unwrap().body;
    assert!(
        sent.contains("Commands do not get MAIL_KEY.") && !sent.contains("-secret"),
        "{sent}"
    );
}

#[test]
fn the_date_and_the_folder_stay_outside_the_prefix_and_piped_text_joins_the_query() {
    let agent = Agent::new("");
    let chat = |before: &str, flags: &str| {
        let line = format!(r#"{before} lean-agent --home "$HERMES_HOME" chat {flags} 2>&1"#);
        Run::of(&mut agent.sandbox.shell(&line))
    };
    chat(r"printf '\357\273\277a,b' |", "-q Sum").exits(0);
    let first = body(&agent.model.take()[0]);
    let folder = agent.sandbox.dir.path().display();
    assert!(last_content(&first).starts_with("[Today is "));
    assert!(last_content(&first).ends_with(&format!("{folder}]\n\nSum\n\na,b")));

    assert_eq!(last_content(&agent.say("More", "--resume")), "More");
    chat("cd / &&", "--resume -q Here").exits(0);
    let moved = body(&agent.model.take()[0]);
    assert!(last_content(&moved).ends_with("folder: /]\n\nHere"));
    assert_eq!(
        moved["messages"].as_array().unwrap()[..2],
        first["messages"].as_array().unwrap()[..]
    );

    chat(r"printf 'OggS\000' |", "-q Sum")
        .exits(1)
        .says("not text");
    chat(r"printf '\304\343\272\303' |", "-q Sum")
        .exits(1)
        .says("UTF-8");
    chat(": |", "-q -").exits(1).says("empty");
    assert!(agent.model.take().is_empty());
}

#[test]
fn commands_do_not_go_to_the_model_and_conversations_are_listed() {
    let agent = Agent::new("");
    lean_agent(&agent.sandbox, "sessions").says("no conversations");
    agent.sandbox.write(
        "lines",
        "/help\nEarliest key-of-the-model\n/new\nSecond\n/sessions\n/hlep\n",
    );
    lean_agent(&agent.sandbox, r#"chat < "$HERMES_HOME/lines""#)
        .exits(1)
        .says("/new ")
        .says("no command /hlep");
    let requests: Vec<_> = agent.model.take().iter().map(body).collect();
    assert!(requests.len() == 2 && !requests[1].to_string().contains("Earliest"));

    let listing = agent
        .sandbox
        .shell(r#"lean-agent --home "$HERMES_HOME" sessions"#)
        .output();
    let listing = String::from_utf8(listing.unwrap().stdout).unwrap();
    let lines: Vec<_> = listing.lines().collect();
    assert!(
        lines[0].ends_with("Second") && lines[1].ends_with("Earliest ***"),
        "{listing}"
    );
    let id = lines[1].split(' ').next().unwrap();
    assert!(
        agent
            .say("More", &format!("--resume {id}"))
            .to_string()
            .contains("Earliest")
    );
}

#[test]
fn three_uses_in_a_week_list_a_skill_and_seven_idle_days_end_that() {
    let agent = Agent::new("");
    let cases = [
        ("twice", vec![1, 2], false),
        ("thrice", vec![1, 2, 6], true),
        ("too-slow", vec![1, 5, 9], false),
        ("kept-up", vec![6, 12, 18, 19, 20], true),
        ("idle", vec![8, 9, 10], false),
        ("back-once", vec![1, 10, 11, 12], false),
    ];
    let mut usage = json!({});
    for (name, days, _) in &cases {
        let uses: Vec<_> = days.iter().map(|days| days_ago(*days)).collect();
        usage[name] =
            json!({"use_count": uses.len(), "last_used_at": uses[0], "recent_uses": uses});
        agent
            .sandbox
            .skill(&format!("skills/{name}"), "description: d", "b");
        agent
            .sandbox
            .skill(&format!("skills/unused-{name}"), "description: d", "b");
    }
    agent.sandbox.write("skills/.usage.json", usage.to_string());
    let system = agent.system();
    for (name, _, is_listed) in cases {
        assert_eq!(system.contains(&format!("- {name}:")), is_listed, "{name}");
    }
}

#[test]
fn only_a_long_unused_skill_of_the_agents_own_is_put_up_for_deleting() {
    let agent = Agent::new("");
    let long_ago = days_ago(40);
    let usage = json!({
        "stale": {"created_by": "agent", "created_at": long_ago},
        "used": {"created_by": "agent", "created_at": long_ago, "last_used_at": days_ago(20)},
        "pinned": {"created_by": "agent", "created_at": long_ago, "pinned": true},
        "users": {"last_used_at": long_ago},
    });
    for name in usage.as_object().unwrap().keys() {
        agent
            .sandbox
            .skill(&format!("skills/{name}"), "description: d", "b");
    }
    agent.sandbox.write("skills/.usage.json", usage.to_string());
    lean_agent(&agent.sandbox, "chat -q hi").says("its skills stale for 30 days");
    lean_agent(&agent.sandbox, "skills tidy")
        .says("--yes")
        .lacks("Deleted");
    lean_agent(&agent.sandbox, "skills tidy --yes").says("Deleted stale.");
    assert_eq!(agent.sandbox.tree("skills/.archive").len(), 1);
    lean_agent(&agent.sandbox, "skills restore stale").exits(0);
    lean_agent(&agent.sandbox, "chat -q hi").lacks("stale");
}

#[test]
fn a_long_message_leaves_room_for_a_tool_in_a_small_window() {
    let agent = with_ollamas_window(Mock::new(crate::agent::obedient));
    std::fs::write(agent.sandbox.dir.path().join("long"), "line\n".repeat(5000)).unwrap();
    let call = json!([["read_file", {"path": "long"}]]);
    let request = agent.say(&format!("/data {} do {call}", "word ".repeat(1180)), "");
    assert!(last_content(&request).contains("line\nline"));
}
