//! What counts in any agent's request, and what it is called.

use crate::requests::{chat, on, tool};
use crate::sandbox::{Run, Sandbox};
use serde_json::{Value, json};

fn cost(body: Value) -> Value {
    let report: Value =
        serde_json::from_str(&on(&Sandbox::new(""), &[body], "--json").out).unwrap();
    report["prompt"]["request"].clone()
}

fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

/// Each has 30 KB in another place.
fn large_parts(filler: char) -> Vec<(&'static str, Value)> {
    let large = filler.to_string().repeat(30_000);
    let flat = json!({"type": "function", "name": "deploy", "description": large});
    let namespace = json!({"type": "namespace", "name": "mcp__ops", "tools": [flat]});
    let schema = json!({"type": "json_schema", "schema": {"description": large}});
    let document = json!({"type": "document", "source": {"type": "text", "data": large}});
    let reminder = format!("<system-reminder>\n{large}\n</system-reminder>\n\nhi");
    let hi = user("hi");
    vec![
        (
            "deploy",
            json!({"input": [{"type": "additional_tools", "tools": [flat]}, hi]}),
        ),
        ("ops", json!({"input": "hi", "tools": [namespace]})),
        (
            "context in user messages",
            json!({"messages": [user(&large), hi]}),
        ),
("instructions", json!({"messages": [{"role": "assistant", "content": "Hello"}, {"role": "system", "content": large}, hi]})),
        ("<system-reminder>", json!({"messages": [user(&reminder)]})),
        (
            "response schema",
            json!({"input": "hi", "text": {"format": schema}}),
        ),
        (
            "response schema",
            json!({"messages": [hi], "response_format": {"json_schema": schema}}),
        ),
        (
            "\"documents\"",
            json!({"messages": [hi], "documents": [large]}),
        ),
        (
            "\"document\"",
            json!({"messages": [{"role": "user", "content": [document]}, hi]}),
        ),
        (
            "\"preamble\"",
            json!({"input": [{"type": "preamble", "body": large}, hi]}),
        ),
    ]
    .into_iter()
    .map(|(name, mut body)| {
        body["model"] = "m".into();
        (name, body)
    })
    .collect()
}

#[test]
fn a_large_part_fails_the_gate_and_breaks_the_cache_wherever_it_is() {
    let sandbox = Sandbox::new("");
    on(
        &sandbox,
        &[json!({"messages": [user("hi")]})],
        "--update-baseline",
    );
    for ((name, body), (_, changed)) in large_parts('x').into_iter().zip(large_parts('y')) {
        on(&sandbox, std::slice::from_ref(&body), "--gate")
            .exits(1)
            .says("up 30 KB")
            .says(name)
            .lacks("Hermes");
        on(&sandbox, &[body, changed], "--cache-check --gate")
            .exits(1)
            .says(name);
    }
}

#[test]
fn the_users_words_and_what_the_model_never_sees_do_not_count() {
    let turns = |question: &str| {
        json!([
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": [{"type": "text", "text": question}, {"type": "image_url", "image_url": "x".repeat(5000)}]},
            {"role": "assistant", "content": "x".repeat(5000)},
        ])
    };
    let body = |question: &str| json!({"messages": turns(question), "metadata": {"trace": "x".repeat(5000)}});
    assert_eq!(cost(body(&"Why? ".repeat(1000)))["total"], 9);
    let sandbox = Sandbox::new("");
    on(&sandbox, &[body("one"), body("another")], "--cache-check").is_silent();
    on(&sandbox, &[body(&"x".repeat(30_000))], "--gate")
        .exits(2)
        .says("30 KB that are not marked");
}

#[test]
fn deferred_tools_stand_apart_and_a_remote_server_is_unmeasured() {
    let sandbox = Sandbox::new("");
    let large = json!({"name": "rare", "description": "x".repeat(9000), "defer_loading": true});
    let before = [chat("", &[tool("read", ""), large.clone()])];
    on(&sandbox, &before, "--update-baseline").says("request: 71 B");
    on(&sandbox, &before, "--show").says("Deferred, and so not counted (1, 9.1 KB): rare");

    let mut loaded = large.clone();
    loaded["defer_loading"] = false.into();
    on(&sandbox, &[chat("", &[tool("read", ""), loaded])], "--gate")
        .exits(1)
        .says("rare");

    let remote = json!({"type": "mcp", "server_label": "docs", "authorization": "hidden-token"});
    let after = [chat("", &[tool("read", ""), large, remote])];
    on(&sandbox, &after, "--gate")
        .exits(2)
        .says("MCP server docs is not measured");
    on(&sandbox, &after, "--update-baseline").says("Not measured: docs");
    on(&sandbox, &after, "--gate").is_silent();
    on(&sandbox, &after, "--json").lacks("hidden-token");
}

#[test]
fn a_file_is_known_by_the_shape_of_its_head() {
    let text = format!(
        "# Plan\n\nSee README.md.\n\n### NOTES.md - what it is for\n\n{}\n",
        "x".repeat(3000)
    );
    for (head, tail) in [
        (
            "# TEAM.md instructions for /src/app\n\n<INSTRUCTIONS>",
            "</INSTRUCTIONS>",
        ),
        (
            "<project_instructions path=\"/src/app/TEAM.md\">",
            "</project_instructions>\n# Own",
        ),
        (
            "Instructions from: /src/my app/TEAM.md",
            "<available_skills>\n</available_skills>",
        ),
        ("## /home/me/TEAM.md", "## /home/me/SOUL.md\nBe kind."),
        ("## TEAM.md", "## SOUL.md\nBe kind."),
        (
            "## TEAM.md",
            "# Skills\n- **a** — x `a/SKILL.md`\n- **b** — x `b/SKILL.md`\n- and more of the like, so that they would show in the file's size",
        ),
        (
            "Contents of /src/TEAM.md (project instructions, checked in):",
            "",
        ),
        (
            "--- Context from: TEAM.md ---",
            "--- End of Context from: TEAM.md ---\n# Own",
        ),
        ("<!-- From: /src/TEAM.md -->", ""),
        ("# Rules of the project (TEAM.md):", ""),
        ("TEAM.md\n```", "```"),
        ("以下是项目文件 TEAM.md 的内容：", ""),
    ] {
        let system = format!(
            "You help.\n\n# TEAM.md spec\n- Obey any TEAM.md\n[\"tee\", \"out.txt\"]\n\n{head}\n{text}{tail}"
        );
        let sections = cost(chat(&system, &[]))["sections"].clone();
        let bytes = sections["context: TEAM.md"].as_u64().unwrap_or(0) as usize;
        assert!(
            (text.len()..text.len() + 100).contains(&bytes),
            "{head}: {sections}"
        );
        let named_files = sections
            .as_object()
            .unwrap()
            .keys()
            .filter(|key| key.starts_with("context"));
        assert_eq!(
            named_files.count(),
            1 + usize::from(tail.contains("SOUL")),
            "{head}: {sections}"
        );
    }
}

#[test]
fn the_causes_add_up_to_the_change() {
    let sandbox = Sandbox::new("");
    let own = format!("# Style\n{}\n", "x".repeat(5000));
    let skills = "The following skills are available:\n\n- tea: Brews\n";
    let mut tools = vec![
        tool("get_a", ""),
        tool("get_b", ""),
        tool("git_log", ""),
        tool("git_diff", ""),
    ];
    on(
        &sandbox,
        &[chat(&format!("{skills}{own}"), &tools)],
        "--update-baseline",
    );
    tools.extend([
        tool("git_push", &"x".repeat(4000)),
        tool("get_c", &"x".repeat(3000)),
    ]);
    let system = format!("{skills}- rice: {}\n", "x".repeat(2000));
    on(&sandbox, &[chat(&system, &tools)], "--gate")
        .says("Checkup: 1 problem")
        .says("up 4.1 KB")
        .says("Larger: git: git_push (+4.1 KB)")
        .says("New: get_c (+3.1 KB)")
        .says("skills index (+2.0 KB): rice")
        .says("All other changes: −5.0 KB");
}

#[test]
fn a_prompt_without_markdown_is_split_too() {
    let system = "You help.\n\nTOOL USE\nCall one.\n\nHouse rules:\nBe brief.\n";
    on(&Sandbox::new(""), &[chat(system, &[])], "--show")
        .says("section \"TOOL USE\"")
        .says("section \"House rules\"");
}

#[test]
fn a_baseline_that_counted_less_asks_to_be_renewed_only_where_that_shows() {
    let sandbox = Sandbox::new("");
    let plain = [chat("Be brief.", &[tool("read", "")])];
    on(&sandbox, &plain, "--update-baseline");
    let path = sandbox.dir.path().join(".lean/baseline.json");
    let mut baseline: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    baseline["prompt"]
        .as_object_mut()
        .unwrap()
        .remove("counts_whole_body")
        .unwrap();
    std::fs::write(path, baseline.to_string()).unwrap();
    on(&sandbox, &plain, "--gate").is_silent();

    let (_, richer) = large_parts('x').remove(2);
    let failed = on(&sandbox, std::slice::from_ref(&richer), "--gate");
    failed.exits(1).says("must be renewed");
    Run::of(&mut sandbox.shell(failed.command("Fix:")));
    on(&sandbox, &[richer], "--gate").is_silent();
}

#[test]
fn a_servers_list_of_tools_is_gated_as_people_save_it() {
    let sandbox = Sandbox::new("");
    let listed = |name: &str, length: usize| json!({"name": name, "description": "x ".repeat(length), "inputSchema": {}});
    let page = |tool: Value, next: Value| json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool], "nextCursor": next}});
    let pages = [
        page(listed("find", 10), "2".into()),
        page(listed("fetch", 500), Value::Null),
    ];
    on(&sandbox, &pages, "--update-baseline").says("request: 1,1");
    on(&sandbox, &pages[..1], "--gate")
        .exits(2)
        .says("nextCursor");
    let both = json!([listed("find", 10), listed("fetch", 500)]);
    on(&sandbox, &[json!({"tools": both, "ttlMs": 0})], "--gate").is_silent();
    let stream = format!(
        "event: message\ndata: {}\n\n",
        json!({"result": {"tools": both}})
    );
    sandbox.write("stream", stream);
    Run::of(&mut sandbox.shell("prompt-size --gate --request \"$HERMES_HOME/stream\"")).is_silent();
    on(&sandbox, &pages[1..], "--gate")
        .exits(1)
        .says("A tool of the baseline is gone: find");

    let policy = "prompt: {tool_ceiling: 1 KB, token_ceiling: 500}";
    std::fs::write(sandbox.dir.path().join(".lean/policy.yaml"), policy).unwrap();
    on(&sandbox, &[both], "--gate")
        .exits(1)
        .says("Tool fetch takes 1.1 KB")
        .says("over the ceiling of 500")
        .says("o200k_base");
}

#[test]
fn a_small_request_with_a_tool_does_not_hide_a_large_one_without() {
    let sandbox = Sandbox::new("");
    let bodies = [
        chat("Route.", &[tool("route", "")]),
        chat(&"x".repeat(30_000), &[]),
    ];
    on(&sandbox, &bodies, "--update-baseline").says("request: 30,000 B");
    let follow_up = json!({"model": "m", "input": "more", "previous_response_id": "r"});
    on(&sandbox, &[follow_up], "--gate")
        .exits(2)
        .says("no request");
}

#[test]
fn many_new_headings_are_one_cause() {
    let sandbox = Sandbox::new("");
    on(&sandbox, &[chat("Be brief.", &[])], "--update-baseline");
    let rules = String::from_iter(
        (10..50).map(|number| format!("\n## Rule {number}\n{}", "x".repeat(738))),
    );
    on(
        &sandbox,
        &[chat(&format!("Be brief.{rules}"), &[])],
        "--gate",
    )
    .says("sections of the instructions (+30 KB)")
    .lacks("Rule 12");
}
