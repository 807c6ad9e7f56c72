//! `local-models`, with stand-ins for the hub, the engine and the package manager.

use crate::agent::lean_agent;
use crate::sandbox::{Run, Sandbox};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

const ENGINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/llama-server");

fn with_engine() -> Sandbox {
    Sandbox::new(&format!("models:\n  embedded:\n    server: {ENGINE}\n"))
}

/// A hub that has one file, and hangs up after 4,000 bytes of any response.
struct FlakyHub {
    file: Vec<u8>,
    sha256: String,
}

impl FlakyHub {
    /// Gives its URL.
    fn start(file: &[u8]) -> String {
        let hub = Self {
            file: file.to_vec(),
            sha256: lean_home::files::digest(file),
        };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let _ = hub.serve(stream);
            }
        });
        url
    }

    fn serve(&self, mut stream: TcpStream) -> std::io::Result<()> {
        let mut reader = BufReader::new(&stream);
        let mut request_line = String::new();
        reader.read_line(&mut request_line)?;
        let mut range_start = 0;
        for header in reader.lines() {
            let header = header?;
            if header.is_empty() {
                break;
            }
            if let Some(range) = header.strip_prefix("range: bytes=") {
                range_start = range.trim_end_matches('-').parse().unwrap();
            }
        }

        let response = if request_line.starts_with("HEAD ") {
            let status = format!("302 Found\r\nx-linked-etag: \"{}\"", self.sha256);
            cut_response(&status, b"")
        } else if request_line.starts_with("GET /api/") {
            let listing = json!({"Data": {"Files": [{"Path": "c.gguf", "Sha256": self.sha256}]}});
            cut_response("200 OK", listing.to_string().as_bytes())
        } else {
            cut_response("206 Partial Content", &self.file[range_start..])
        };
        stream.write_all(&response)
    }
}

/// Announces the whole body, and holds at most 4,000 bytes of it.
fn cut_response(status: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n");
    [head.as_bytes(), &body[..length.min(4000)]].concat()
}

#[test]
fn an_installed_model_is_checked_and_outlives_a_stale_part() {
    let sandbox = with_engine();
    sandbox
        .write("models/c.gguf", "GGUF whole")
        .write("models/c.gguf.part", "GGUF wh");
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --no-speech --yes").exits(0);
    lean_agent(
        &sandbox,
        &format!(
            "local-models setup a/b/c.gguf --no-speech --sha256 {}",
            "0".repeat(64)
        ),
    )
    .exits(1)
    .says("checksum");
    assert_eq!(sandbox.read("models/c.gguf"), "GGUF whole");
}

#[test]
fn a_download_resumes_and_is_checked() {
    let sandbox = with_engine();
    let file = format!("GGUF{}", "0123456".repeat(3000));
    let hub = FlakyHub::start(file.as_bytes());
    sandbox.write(
        ".env",
        format!("HF_ENDPOINT={hub}\nMODELSCOPE_ENDPOINT={hub}"),
    );
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --no-speech")
        .exits(1)
        .says("--yes");
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --no-speech --yes")
        .exits(1)
        .says("resumes it");
    assert_eq!(sandbox.read("models/c.gguf.part").len(), 16_000);
    lean_agent(&sandbox, "local-models list").is_silent();
    lean_agent(
        &sandbox,
        "local-models setup a/b/c.gguf --no-speech --yes --hub modelscope",
    )
    .exits(0)
    .says("Installed");
    assert!(
        sandbox.read("models/c.gguf") == file
            && sandbox.read("config.yaml").contains("default: c.gguf")
    );
    lean_agent(&sandbox, "model embedded").exits(0);
    lean_agent(&sandbox, "local-models remove c").exits(0);
    assert!(sandbox.read("config.yaml").contains("model: auto"));
    lean_agent(&sandbox, "chat -q hi")
        .exits(1)
        .says("No model is configured");

    sandbox.write("models/c.gguf.part", "GGUF".repeat(5000));
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --no-speech --yes")
        .exits(1)
        .says("SHA-256");
    assert!(sandbox.tree("models").is_empty());
}

fn add_program(sandbox: &Sandbox, name: &str, script: &str) {
    sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    let path = sandbox.home.join("bin").join(name);
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
}

/// With no programs but those of `add_program`.
fn set_up(sandbox: &Sandbox, arguments: &str) -> Run {
    let line = format!(
        r#"agent=$(command -v lean-agent); cd "$HERMES_HOME"
        PATH="$HERMES_HOME/bin" "$agent" --home . local-models setup {arguments} 2>&1"#
    );
    Run::of(&mut sandbox.shell(&line))
}

#[test]
fn a_package_manager_that_fails_stops_the_setup_before_the_download() {
    let sandbox = Sandbox::new("");
    sandbox.write(".env", format!("HF_ENDPOINT={}", FlakyHub::start(b"GGUF")));
    add_program(&sandbox, "brew", "exit 1");
    set_up(&sandbox, "a/b/c.gguf --yes")
        .exits(1)
        .says("brew install llama.cpp");
    add_program(&sandbox, "conda", "echo No route to host; exit 1");
    set_up(&sandbox, "a/b/c.gguf --no-speech")
        .exits(1)
        .says("--yes");
    assert!(sandbox.tree("logs").is_empty());
    set_up(&sandbox, "a/b/c.gguf --no-speech --yes")
        .exits(1)
        .says("engines.log");
    assert!(
        sandbox.read("logs/engines.log").contains("No route") && sandbox.tree("models").is_empty()
    );
}

#[test]
fn a_program_that_is_only_named_piper_is_not_taken_for_it() {
    let sandbox = Sandbox::new("");
    sandbox.write("voice.onnx", "\x08");
    add_program(&sandbox, "piper", "echo Configures gaming mice");
    set_up(&sandbox, "voice.onnx --yes")
        .exits(1)
        .says("piper is missing");
    add_program(&sandbox, "piper", "echo --model");
    set_up(&sandbox, "voice.onnx --yes")
        .exits(1)
        .says("voice.onnx.json");
}

#[test]
fn a_chat_model_is_set_up_although_speech_cannot_be_had() {
    let sandbox = with_engine();
    sandbox
        .write(".env", "HF_ENDPOINT=http://127.0.0.1:1")
        .write("mine", "GGUF");
    lean_agent(&sandbox, r#"local-models setup "$HERMES_HOME/mine" --yes"#)
        .exits(0)
        .says("--audio is not set up")
        .says("--speak is not set up")
        .says("Works: embedded mine.gguf");
    lean_agent(&sandbox, "chat -q hi").exits(0).says("OK");
}
