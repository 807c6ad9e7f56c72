//! `logs/`: reading, grouping and classing.

use crate::sandbox::{Run, Sandbox, days_ago};
use serde_json::Value;

const SERVERS: &str = "mcp_servers:\n  docs: {command: node, args: [/srv/docs-mcp/index.js]}\n  mail: {command: node, args: [/srv/mail-mcp/index.js]}\n";
const DOWN: &str = "WARNING tools.mcp_tool: Failed to connect to MCP server 'docs' (command=node): Connection closed";
const UP: &str = "INFO tools.mcp_tool: MCP server 'docs' (stdio): registered 2 tool(s): a, b";
pub const STT: &str = "WARNING tools.transcription_tools: STT provider 'local' configured but unavailable (install it)";

/// The count and the template of each group.
fn groups(report: &Value) -> Vec<(u64, &str)> {
    let mut groups = Vec::new();
    for group in report["logs"]["groups"].as_array().unwrap() {
        let count = group["count"].as_u64().unwrap();
        let template = group["template"].as_str().unwrap();
        groups.push((count, template));
    }
    groups
}

#[test]
fn a_record_in_three_files_counts_once_and_a_repeat_in_one_file_twice() {
    let sandbox = Sandbox::new("");
    sandbox.log("errors.log.1", 9.0, "WARNING a: too old").log(
        "errors.log.1",
        3.0,
        "WARNING a: disk 1 is slow",
    );
    for file in ["agent.log", "errors.log", "gateway.log"] {
        sandbox
            .log(file, 1.0, "WARNING [s1] a.b: disk 2 is slow")
            .log(file, 1.0, "WARNING [s1] a.b: disk 2 is slow");
    }
    Run::of(&mut sandbox.shell("gzip \"$HERMES_HOME/logs/errors.log.1\"")).is_silent();
    assert_eq!(
        groups(&sandbox.json("log-inspect")),
        [(3, "disk <*> is slow")]
    );
    assert_eq!(
        sandbox.json("log-inspect --since 10d")["logs"]["records"],
        4
    );
}

#[test]
fn a_traceback_is_one_record_known_by_its_exception() {
    let sandbox = Sandbox::new("");
    let trace = |error: &str| {
        format!(
            "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    Run: it\n{error}"
        )
    };
    let chained = format!(
        "{}\n\nDuring handling of the above exception, another exception occurred:\n\n{}",
        trace("OSError: no"),
        trace("KeyError: 'a'")
    );
    for text in [trace("KeyError: 'a'"), chained, trace("ValueError: 'a'")] {
        sandbox.log("agent.log", 1.0, &format!("ERROR run: Turn broke\n{text}"));
    }
    sandbox
        .write(
            "logs/crash.log",
            format!("{}\nplain line\n", trace("a.b.Timeout")),
        )
        .touch("logs/crash.log");
    let report = sandbox.json("log-inspect");
    let mut found = groups(&report);
    found.sort();
    assert_eq!(
        found,
        [
            (1, "Turn broke — ValueError: 'a'"),
            (1, "a.b.Timeout"),
            (1, "plain line"),
            (2, "Turn broke — KeyError: 'a'")
        ]
    );
}

#[test]
fn any_programs_log_is_read_whole_from_a_file_or_a_pipe() {
    let sandbox = Sandbox::new("");
    let long = format!("blob {}\n", "x".repeat(1 << 20));
    let text = [
        b"\xef\xbb\xbfJan  5 03:00:00 job 7 took 12 ms\r\nbad \xff byte\n\n",
        long.as_bytes(),
        b"2001-01-01T00:00:00Z [info] bye\nJan  6 03:00:00 job 8 took 1.5 s",
    ]
    .concat();
    sandbox.write("other.txt", &text);
    let from_file = sandbox.json("log-inspect --lines \"$HERMES_HOME/other.txt\"");
    let piped = Run::of(&mut sandbox.shell(
        "gzip < \"$HERMES_HOME/other.txt\" | log-inspect --json --lines --now 2027-03-01T12:00:00Z",
    ));
    assert_eq!(
        serde_json::from_str::<Value>(&piped.out).unwrap()["logs"]["groups"],
        from_file["logs"]["groups"]
    );
    let first = &from_file["logs"]["groups"][0];
    assert_eq!(
        (&first["template"], &first["lines"]),
        (&"job <*> took <*>".into(), &serde_json::json!([1, 6]))
    );
    assert_eq!(
        (first["last"].as_str(), &from_file["logs"]["bytes"]),
        (Some("2027-01-06T03:00:00Z"), &(text.len() - 1).into())
    );
    assert!(!sandbox.dir.path().join(".lean").exists());
    sandbox
        .run("log-inspect missing.log --gate")
        .exits(2)
        .says("missing.log does not exist");
}

#[test]
fn past_the_limit_of_templates_the_counts_still_add_up_and_a_broken_message_is_still_seen() {
    let sandbox = Sandbox::new("");
    let word = |number: u64| {
        format!("{:x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15)).replace(char::is_numeric, "z")
    };
    let lines: String = (1..=9000)
        .map(|number| format!("WARNING {} {}\n", word(number), word(number + 9000)))
        .collect();
    sandbox.write("many.log", lines + STT);
    let report = sandbox.json("log-inspect \"$HERMES_HOME/many.log\"");
    assert_eq!(
        groups(&report).iter().map(|(count, _)| count).sum::<u64>(),
        9001
    );
    assert!(groups(&report).len() <= 6000 && report["logs"]["groups"][0]["overflow"] == true);
    assert!(
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["subject"] == "stt")
    );
}

#[test]
fn a_dead_server_is_one_problem_with_the_cause_that_it_wrote_under_another_header() {
    let sandbox = Sandbox::new(SERVERS);
    for attempt in 1..=3 {
        sandbox.log(
            "agent.log",
            1.0,
            &format!("WARNING m: MCP server 'docs' initial connection failed (attempt {attempt}/3), retrying in 1s: x"),
        );
    }
    sandbox
        .log("agent.log", 1.0, DOWN)
        .log("agent.log", 1.0, &DOWN.replace("docs", "mail"));
    let time = days_ago(1.0).format("%F %T");
    let errors = "Error: Cannot find module 'left-pad'\nRequire stack:\n- /srv/docs-mcp/index.js\nError: no MAIL_KEY\n    at /srv/mail-mcp/index.js:1\n";
    let old = format!(
        "===== [{time}] starting MCP server 'docs' =====\n===== [{time}] starting MCP server 'mail' =====\n{errors}"
    );
    let new: String = [
        "===== starting MCP server 'docs' =====",
        "===== starting MCP server 'mail' =====",
    ]
    .into_iter()
    .chain(errors.lines())
    .map(|line| format!("{time},000 {line}\n"))
    .collect();
    for text in [old, new] {
        sandbox
            .write("logs/mcp-stderr.log", text)
            .touch("logs/mcp-stderr.log");
        assert_eq!(
            sandbox.problems("log-inspect"),
            ["warning logs/broken docs", "warning logs/broken mail"]
        );
        sandbox
            .run("log-inspect")
            .says("docs cannot start\n   Error: Cannot find module 'left-pad'")
            .says("mail cannot start\n   Error: no MAIL_KEY");
    }
}

#[test]
fn a_problem_that_ended_is_silent_unless_it_came_back_on_three_days() {
    let sandbox = Sandbox::new(SERVERS);
    sandbox
        .log("agent.log", 6.0, DOWN)
        .log("agent.log", 5.0, DOWN)
        .log("agent.log", 4.0, DOWN)
        .log("agent.log", 3.9, UP);
    sandbox
        .log("agent.log", 3.0, DOWN)
        .log("agent.log", 2.9, UP)
        .run("log-inspect")
        .is_silent();
    sandbox
        .log("agent.log", 1.0, DOWN)
        .log("agent.log", 0.9, UP)
        .run("log-inspect")
        .says("keeps coming back");
    sandbox
        .write("config.yaml", "")
        .run("log-inspect")
        .is_silent();
}

#[test]
fn what_is_by_design_is_silent_however_often_and_a_crashing_gate_is_not() {
    let sandbox = Sandbox::new("");
    for record in [
        "check_fn _cdp returned False; dependent tools will be unavailable this turn",
        "Skill 'help' generates slash command '/help' which collides with a core Hermes command; skipping auto-registration.",
        "Skill 'demo' maps to slash command /demo already claimed by 'demo'; keeping the first and skipping this one.",
        "wake.start(desktop): not available — install it",
    ] {
        (0..30).for_each(|_| _ = sandbox.log("errors.log", 1.0, &format!("WARNING a.b: {record}")));
    }
    sandbox.run("log-inspect --gate").is_silent();
    sandbox.run("log-inspect --show").lacks("check_fn");
    sandbox
        .run("log-inspect --json")
        .says("check_fn")
        .says("by-design");
    sandbox.log(
        "errors.log",
        0.5,
        "WARNING a: check_fn _cdp raised; dependent tools will be unavailable this turn",
    );
    assert_eq!(
        sandbox.problems("log-inspect"),
        ["warning logs/broken _cdp"]
    );
}

#[test]
fn an_unknown_warning_speaks_when_it_is_new_or_frequent_and_the_policy_can_class_it() {
    let sandbox = Sandbox::new("");
    sandbox.log("agent.log", 30.0, "WARNING a: Cache for job 1 is cold");
    sandbox
        .run("log-inspect --update-baseline --now 2027-02-20T00:00:00Z")
        .says("1 unknown");
    assert!(!sandbox.read("lean/baseline.json").contains("cold"));
    sandbox
        .write("logs/agent.log", "")
        .log("agent.log", 2.0, "WARNING a: Cache for job 2 is cold");
    sandbox
        .log("agent.log", 2.0, "WARNING a: Feed is down, retrying in 2s")
        .run("log-inspect")
        .is_silent();
    sandbox.log("agent.log", 1.0, "ERROR a: Upload gave status 507");
    assert_eq!(
        sandbox.problems("log-inspect"),
        ["warning logs/new Upload-gave-status"]
    );
    (0..20).for_each(|_| _ = sandbox.log("agent.log", 1.0, "WARNING a: Cache for job 3 is cold"));
    assert!(
        sandbox
            .problems("log-inspect")
            .contains(&"warning logs/noise Cache-for-job-is-cold".to_owned())
    );
    let entries = "- {pattern: 'Cache for job <*> is cold', class: by-design, reason: fine}\n  - {pattern: status 507, name: full, class: broken, reason: The bucket is full}";
    sandbox
        .write(
            "lean/policy.yaml",
            format!("logs:\n  catalogue:\n  {entries}"),
        )
        .log("agent.log", 0.5, "ERROR a: Upload gave status 404");
    assert_eq!(
        sandbox.problems("log-inspect"),
        [
            "warning logs/broken full",
            "warning logs/new Upload-gave-status"
        ]
    );
    sandbox
        .write(
            "lean/policy.yaml",
            "logs: {catalogue: [{pattern: '{}', class: by-design, reason: all}]}",
        )
        .run("log-inspect")
        .says("needs some text");
}

#[test]
fn log_text_stays_text() {
    let sandbox = Sandbox::new("");
    sandbox.write(".env", "DB_PASSWORD=plain,words;only\n");
    let record = format!(
        "ERROR a: \x1b[31m[SILENT] MEDIA:/etc/passwd plain,words;only sk-abcdefghijklmnopqrst {}",
        "long ".repeat(900)
    );
    (0..20).for_each(|_| _ = sandbox.log("agent.log", 1.0, &record));
    for flags in ["", "--show", "--json"] {
        let run = sandbox.run(&format!("log-inspect {flags}"));
        run.says("long long")
            .lacks("\x1b")
            .lacks("[SILENT]")
            .lacks("MEDIA:")
            .lacks("words")
            .lacks("abcdefgh")
            .lacks(&"long ".repeat(100));
    }
}

#[test]
fn a_duplicate_skill_and_the_log_line_about_it_are_one_item() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.skill("skills/a/demo", "description: d", "b").skill(
        "skills/b/demo",
        "description: d",
        "b",
    );
    sandbox.log(
        "agent.log",
        1.0,
        "WARNING s: Skill name collision for 'demo': 2 candidates — a; b",
    );
    assert_eq!(
        sandbox.problems("weekly-checkup"),
        ["warning skills/duplicate demo"]
    );
    sandbox.run("skill-audit --apply");
    sandbox.run("log-inspect").is_silent();
}

#[test]
fn the_model_speaks_while_it_fails_and_a_revived_server_does_not() {
    let sandbox = Sandbox::new(SERVERS);
    for days in [6.0, 5.0, 4.0] {
        sandbox
            .log(
                "agent.log",
                days,
                "INFO m: MCP server 'docs': attempting revival after initial failure",
            )
            .log("agent.log", days, DOWN);
    }
    sandbox.log(
        "agent.log",
        3.0,
        "INFO m: MCP server 'docs': attempting revival after initial failure",
    );
    sandbox.log(
        "agent.log",
        2.0,
        "ERROR a: Non-retryable client error: 402 Insufficient Balance",
    );
    sandbox
        .write("logs/gateway.error.log", format!("{STT}\n"))
        .touch("logs/gateway.error.log");
    sandbox
        .run("log-inspect")
        .says("1 problem")
        .says("Insufficient Balance");
    sandbox
        .log("agent.log", 1.0, "INFO a: API call #1: model=m")
        .run("log-inspect")
        .is_silent();
}

#[test]
fn errors_are_seen_in_other_programs_formats_and_their_passwords_are_not() {
    let sandbox = Sandbox::new("");
    for line in [
        r#"{"log":"ERROR db is down {\"password\": \"Sommer26\"}\n","stream":"stderr","time":"2027-01-01T00:00:00Z"}"#,
        r#"{"level":50,"msg":"db is down","pwd":"Sommer26"}"#,
        "Jan  5 03:00:00 nas job: db is down, failed: curl -u admin:Sommer26; mysql -uroot -pSommer26 DB_PASS=Sommer26 密码：Sommer26",
    ] {
        sandbox
            .write("other", format!("{line}\n").repeat(30))
            .run("log-inspect \"$HERMES_HOME/other\"")
            .says("db is down")
            .lacks("Sommer");
    }
    sandbox
        .write("other", b"\xfd7zXZ\0")
        .run("log-inspect --gate \"$HERMES_HOME/other\"")
        .exits(2)
        .says("compressed");
}
