//! Any agent's request: saved, captured and compared.

use crate::sandbox::{Run, Sandbox};
use serde_json::{Value, json};

pub fn tool(name: &str, description: &str) -> Value {
    json!({"type": "function", "function": {"name": name, "description": description}})
}

pub fn chat(system: &str, tools: &[Value]) -> Value {
    json!({
        "model": "m",
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": "hi"}],
        "tools": tools,
    })
}

/// Runs `prompt-size` on a file of these requests, one in each line.
pub fn on(sandbox: &Sandbox, bodies: &[Value], flags: &str) -> Run {
    let mut lines = String::new();
    for body in bodies {
        lines += &format!("{body}\n");
    }
    std::fs::write(sandbox.dir.path().join("body.json"), lines).unwrap();
    Run::of(&mut sandbox.shell(&format!("prompt-size --request body.json {flags}")))
}

#[test]
fn the_three_apis_are_counted_alike() {
    let sandbox = Sandbox::new("");
    let flat = json!([{"name": "a", "description": "字"}]);
    let parts = json!([{"type": "text", "text": "Be "}, {"type": "text", "text": "brief 字"}]);
    let later = [
        json!({"role": "assistant", "content": "x"}),
        json!({"role": "system", "content": "a reminder"}),
    ];
    for body in [
        json!({"messages": [{"role": "developer", "content": parts}, later[0], later[1]], "functions": flat}),
        json!({"model": "m", "instructions": "Be ", "input": [{"role": "system", "content": "brief 字"}], "tools": flat}),
        json!({"custom_id": "1", "params": {"system": parts, "messages": [], "tools": flat}}),
    ] {
        let report: Value = serde_json::from_str(
            &on(
                &sandbox,
                &[chat(&"Title? ".repeat(99), &[]), body],
                "--json",
            )
            .out,
        )
        .unwrap();
        let cost = &report["prompt"]["request"];
        assert_eq!(
            (&cost["system_prompt"], &cost["tools"]),
            (
                &12.into(),
                &r#"[{"name": "a", "description": "字"}]"#.len().into()
            )
        );
    }
    on(&sandbox, &[json!({"contents": []})], "--gate")
        .exits(2)
        .says("no request");
    on(
        &sandbox,
        &[json!({"messages": [], "tools": "all"})],
        "--gate",
    )
    .exits(2);
}

#[test]
fn the_gate_names_a_large_new_tool_and_the_diff_shows_changed_text() {
    let sandbox = Sandbox::new("");
    let before = [chat(
        "# Rules\nBe brief.",
        &[tool("read", "Reads a file. Any file."), tool("old", "")],
    )];
    on(&sandbox, &before, "--gate").exits(1).says("no baseline");
    on(&sandbox, &before, "--update-baseline").says(".lean/baseline.json");
    on(&sandbox, &before, "--gate").is_silent();
    let after = [chat(
        "# Rules\nBe briefer.",
        &[
            tool("read", "Reads a file. Text only."),
            tool("deploy", &"x".repeat(5000)),
        ],
    )];
    let failed = on(&sandbox, &after, "--gate");
    failed
        .exits(1)
        .says("New: deploy")
        .says("over the tolerance");
    on(&sandbox, &after, "--diff")
        .says("+ tool deploy: 5,")
        .says("- tool old")
        .says("~ section \"Rules\": 17 B → 19 B")
        .says("-Any file.\n+Text only.");
    Run::of(&mut sandbox.shell(failed.command("Keep:"))).says("Saved");
    on(&sandbox, &after, "--gate").is_silent();
    Run::of(&mut sandbox.shell("prompt-size --request gone.json --gate"))
        .exits(2)
        .says("gone.json does not exist");
}

#[test]
fn the_cache_check_names_the_part_and_the_bytes_after_it() {
    let sandbox = Sandbox::new("");
    let tools = [tool("a", ""), tool("b", "")];
    let at = |time: &str| chat(&format!("Hello\n# Now\n{time}{}", "x".repeat(999)), &tools);
    on(&sandbox, &[at("1"), at("1")], "--cache-check").is_silent();
    on(&sandbox, &[at("1"), at("2")], "--cache-check --gate")
        .exits(1)
        .says("section \"Now\"")
        .says("1,000 B");
    on(
        &sandbox,
        &[
            chat("", &tools),
            chat("", &[tools[1].clone(), tools[0].clone()]),
        ],
        "--cache-check",
    )
    .says("the order of the tools");
    on(&sandbox, &[at("1")], "--cache-check --gate")
        .exits(2)
        .says("two requests");
}

#[test]
fn a_command_is_captured_without_its_key_and_one_that_sends_nothing_is_a_gap() {
    let sandbox = Sandbox::new("");
    let script = r#"
import json, os, time, urllib.request
assert os.environ["OPENAI_API_KEY"] != "real"
body = {"messages": [{"role": "system", "content": f"At {time.time():.1f}"}], "tools": [{"name": "a"}], "stream": True}
assert b"[DONE]" in urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode()).read()
"#;
    sandbox.write("agent.py", script);
    let run = |flags: &str| {
        Run::of(
            sandbox
                .shell(&format!(
                    "prompt-size {flags} -- python3 \"$HERMES_HOME/agent.py\""
                ))
                .env("OPENAI_API_KEY", "real"),
        )
    };
    run("--update-baseline").says("request: 30 B");
    run("--gate").is_silent();
    run("--cache-check").says("instructions");
    Run::of(&mut sandbox.shell("prompt-size --gate -- sh -c 'echo no key >&2'"))
        .exits(2)
        .says("sent no request")
        .says("no key");
}
