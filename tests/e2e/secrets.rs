//! A value is secret because of where it is stored, whatever its name.

use crate::sandbox::{OF_0_19, Sandbox};

/// The home's report of a log that quotes this text, as text and then as JSON.
fn report(sandbox: &Sandbox, text: &str) -> String {
    for _ in 0..30 {
        sandbox.log(
            "agent.log",
            1.0,
            &format!("ERROR app: refused {text} today"),
        );
    }
    let shown = sandbox.run("log-inspect --show --agent none");
    shown.says("refused");
    let json = sandbox.json("log-inspect");
    format!("{}{json}", shown.out)
}

#[test]
fn each_place_that_holds_secrets_is_masked() {
    for (file, content) in [
        (".env", "ANYTHING=plumtart"),
        ("profiles/other/.env", "ANYTHING=plumtart"),
        (".env", "DSN=\"host=db password=plumtart\""),
        (".env", "CAMERA=me:plumtart"),
        (
            "config.yaml",
            r#"mcp_servers: {a: {command: x, args: [--config, '{"apiKey":"plumtart"}']}}"#,
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {command: x, args: [-pplumtart]}}",
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {url: 'http://h', headers: {X-Mine: Token plumtart}}}",
        ),
        (
            "auth.json",
            r#"{"providers": {"x": {"whatever": "plumtart"}}}"#,
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {command: x, env: {ANYTHING: plumtart}}}",
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {url: 'http://h', headers: {X-Mine: plumtart}}}",
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {url: 'http://me:plumtart@h/'}}",
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {url: 'http://h/?k=plumtart'}}",
        ),
        (
            "config.yaml",
            "mcp_servers: {a: {command: x, args: [--password, plumtart]}}",
        ),
        (
            "config.yaml",
            "broken: [\nmcp_servers:\n  a:\n    env:\n      ANYTHING: plumtart",
        ),
    ] {
        let sandbox = Sandbox::new("");
        sandbox.write(file, content);
        assert!(
            !report(&sandbox, "plumtart").contains("plumtart"),
            "{content}"
        );
    }
}

#[test]
fn so_are_its_escaped_forms() {
    for spelled in ["plum%2Ftart%22%C3%A9", r#"plum/tart\"\u00e9"#] {
        let sandbox = Sandbox::new("");
        sandbox.write(".env", "ANYTHING='plum/tart\"é'");
        assert!(!report(&sandbox, spelled).contains("tart"), "{spelled}");
    }
}

#[test]
fn what_is_plainly_harmless_stays_readable() {
    let sandbox = Sandbox::new("mcp_servers: {calendar: {command: x}}");
    sandbox.write(
        ".env",
        "PORT=8080\nDEBUG=false\nDIR=/srv/data\nSERVER=calendar",
    );
    assert!(
        report(&sandbox, "8080 false /srv/data calendar").contains("8080 false /srv/data calendar")
    );
}

#[test]
fn a_diff_shows_no_secret_of_its_context() {
    let config = format!(
        "{OF_0_19}mcp_servers:\n  a: {{command: x, env: {{ANYTHING: plumtart, PIN: 004711}}}}\n"
    );
    Sandbox::new(&config)
        .run("toolsets-sync --drop a --diff --agent none")
        .says("ANYTHING")
        .lacks("plumtart")
        .lacks("4711");
}

#[test]
fn an_everyday_word_garbles_no_message_and_no_command() {
    let sandbox = Sandbox::new(&format!("{OF_0_19}platform_toolsets: {{cli: [termnial]}}"));
    sandbox.write(
        ".env",
        "AGENT_NAME=Hermes\nTOOL=terminal\nDB_PASSWORD=apply",
    );
    sandbox
        .skill("skills/a/x", "description: d", "b")
        .skill("skills/b/x", "description: d", "b");
    sandbox
        .run("weekly-checkup --agent none")
        .says("Hermes knows no")
        .says("mean terminal?")
        .says("skill-audit --apply");
}
