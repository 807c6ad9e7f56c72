//! The forms in which other programs log, and the limits of reading them.

use crate::sandbox::{Run, Sandbox};
use serde_json::json;

/// Each is an error at 2027-03-01 10:00:00 UTC.
const FORMS: [&str; 29] = [
    "2027-03-01 10:00:00,123 - my app - CRITICAL - refused",
    "Mon 2027-03-01 10:00:00 UTC nas hermes[7]: ERROR refused",
    r#"{"__REALTIME_TIMESTAMP":"1803895200000000","PRIORITY":"3","MESSAGE":"refused"}"#,
    "2027-03-01 10:00:00,123 \x1b[1;31mERROR\x1b[0m app: refused",
    "\x1b[2m2027-03-01T10:00:00.1Z\x1b[0m \x1b[31mERROR\x1b[0m refused",
    "2027-03-01 10:00:00,123 - app.db - ERROR - refused",
    "2027-03-01 10:00:00,123 - worker - CRITICAL - refused",
    "2027-03-01 10:00:00.123 | ERROR    | app:run:12 - refused",
    "2027-03-01 10:00:00.123 [main] ERROR com.example.App - refused",
    "2027-03-01 10:00:00 [error    ] refused",
    "2027-03-01T10:00:00.000Z error: refused",
    "2027-03-01T10:00:00.000Z\terror\tapp/main.go:12\trefused",
    "2027-03-01 10:00:00.123 UTC [77] ERROR:  refused",
    "2027/03/01 10:00:00 [error] 7#7: refused",
    "[2027-03-01 18:00:00 +0800] [7] [ERROR] refused",
    "[2027-03-01 10:00:00,123: ERROR/MainProcess] refused",
    "[2027-03-01T10:00:00Z ERROR app] refused",
    "[2027-03-01 10:00:00] production.ERROR: refused",
    "[ERROR] 2027-03-01 10:00:00 refused",
    "E, [2027-03-01T10:00:00.123456 #7] ERROR -- : refused",
    "E0301 10:00:00.123456       7 main.go:12] refused",
    "Mar 01 10:00:00 nas hermes[7]: ERROR gateway.run: refused",
    "2027-03-01T10:00:09+0000 nas hermes[7]: 2027-03-01 10:00:00,123 ERROR gateway.run: refused",
    "hermes-1  | 2027-03-01 10:00:00,123 ERROR gateway.run: refused",
    "2027-03-01T10:00:00.123456789Z stderr F {\"level\":\"error\",\"msg\":\"refused\"}",
    "time=\"2027-03-01T10:00:00Z\" level=error msg=\"refused\"",
    "{\"level\":50,\"time\":1803895200000,\"msg\":\"refused\"}",
    "{\"asctime\": \"2027-03-01 10:00:00,123\", \"levelname\": \"ERROR\", \"message\": \"refused\"}",
    "{\"severity\":\"Error\",\"ts\":1803895200.25,\"msg\":\"refused\"}",
];

#[test]
fn each_form_has_its_level_and_time_read() {
    let sandbox = Sandbox::new("");
    for form in FORMS {
        sandbox
            .write("logs/a.log", format!("{form}\n").repeat(3))
            .touch("logs/a.log");
        let group = &sandbox.json("log-inspect")["logs"]["groups"][0];
        assert_eq!(
            (&group["level"], &group["count"]),
            (&json!("error"), &json!(3)),
            "{form}"
        );
        assert!(
            group["last"]
                .as_str()
                .unwrap()
                .replace(' ', "T")
                .starts_with("2027-03-01T10:00"),
            "{form}: {group}"
        );
        assert_eq!(
            sandbox.json("log-inspect --since 1h")["logs"]["records"],
            0,
            "{form}"
        );
    }
}

#[test]
fn a_level_in_a_sentence_is_only_a_word() {
    let sandbox = Sandbox::new("");
    sandbox
        .log("a.log", 1.0, "retried after an ERROR")
        .log("a.log", 1.0, "error rate is low");
    let groups = sandbox.json("log-inspect")["logs"]["groups"].clone();
    assert_eq!([&groups[0]["level"], &groups[1]["level"]], ["none", "none"]);
}

#[test]
fn a_pipe_is_read_however_late_it_starts() {
    let line = "(sleep 2; yes 'ERROR app: late refusal' | head -n 99) | log-inspect --agent none";
    Run::of(&mut Sandbox::new("").shell(line)).says("late refusal");
}

/// Words without digits, so that no two messages share a template.
fn sentence(number: u32) -> String {
    let mut words = Vec::new();
    for salt in 0..5 {
        let digits = (number * 7 + salt).to_string();
        let mut word = String::new();
        for digit in digits.bytes() {
            word.push(char::from(b'g' + (digit - b'0')));
        }
        words.push(word);
    }
    words.join(" ")
}

#[test]
fn a_frequent_error_behind_more_templates_than_the_limit_is_named() {
    let sandbox = Sandbox::new("");
    let mut log: String = (0..7000)
        .map(|number| format!("WARNING app: {}\n", sentence(number)))
        .collect();
    log += &"ERROR app: the disk has gone\n".repeat(99);
    sandbox.write("logs/a.log", log).touch("logs/a.log");
    sandbox
        .run("log-inspect --gate")
        .says("the disk has gone")
        .says("counted and not examined")
        .exits(2);
}

#[test]
fn the_last_of_300_broken_servers_is_named_and_so_is_one_with_a_quote() {
    let sandbox = Sandbox::new("mcp_servers: {s299: {command: x}, \"bob's\": {command: x}}");
    let names = (0..300)
        .map(|number| format!("s{number}"))
        .chain(["bob's".to_owned()]);
    let log: String = names
        .map(|name| format!("WARNING m: Failed to connect to MCP server '{name}': gone\n"))
        .collect();
    sandbox.write("logs/agent.log", log).touch("logs/agent.log");
    let mut problems = sandbox.problems("log-inspect");
    problems.sort();
    assert_eq!(
        problems,
        ["warning logs/broken bob's", "warning logs/broken s299"]
    );
}

#[test]
fn findings_beyond_the_tenth_are_counted() {
    let sandbox = Sandbox::new("");
    let log: String = (0..13)
        .map(|number| format!("ERROR app: {}\n", sentence(number)).repeat(99))
        .collect();
    sandbox
        .write("logs/a.log", log)
        .touch("logs/a.log")
        .run("log-inspect")
        .says("3 more kinds");
}

#[test]
fn what_cannot_be_read_is_not_clean() {
    let sandbox = Sandbox::new("");
    std::os::unix::fs::symlink("/nowhere", sandbox.home.join("logs")).unwrap();
    sandbox.run("log-inspect --gate").says("logs").exits(2);
    std::fs::remove_file(sandbox.home.join("logs")).unwrap();
    sandbox
        .write("logs/a.log.1.xz", b"\xfd7zXZ\0")
        .touch("logs/a.log.1.xz");
    sandbox
        .run("log-inspect --gate")
        .says("a.log.1.xz")
        .exits(2);
    std::os::unix::fs::symlink("/nowhere", sandbox.home.join("logs/agent.log")).unwrap();
    sandbox
        .run("log-inspect --gate")
        .says("agent.log is a link");
    sandbox.write("cron/jobs.json", b"{\"jobs\": [{\"name\": \"\xb1\xb8\"}]}");
    assert!(
        sandbox
            .problems("log-inspect")
            .contains(&"error cron/unloadable jobs.json".to_owned())
    );
}

#[test]
fn structured_lines_are_grouped_by_their_message() {
    for form in [
        r#"level=error msg="TEXT""#,
        r#"{"level":"error","msg":"TEXT"}"#,
    ] {
        let sandbox = Sandbox::new("");
        let log = ["the disk has gone", "no route to the host"]
            .map(|text| form.replace("TEXT", text) + "\n");
        let report = sandbox
            .write("logs/a.log", log.concat())
            .touch("logs/a.log")
            .json("log-inspect");
        assert_eq!(
            report["logs"]["groups"].as_array().unwrap().len(),
            2,
            "{form}"
        );
    }
}
