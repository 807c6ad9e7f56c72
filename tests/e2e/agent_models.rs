//! Providers, quickstart, routing and downloads.

use crate::agent::{body, lean_agent, obedient};
use crate::sandbox::Sandbox;
use crate::server::Mock;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

/// Nothing listens on this port, so a machine's own Ollama is left alone.
const NO_OLLAMA: &str = "OLLAMA_HOST=127.0.0.1:1\n";

fn ollama(has_tools: bool) -> Mock {
    Mock::new(move |received| {
        if received.path == "/api/tags" {
            let listing = json!({"models": [
                {"name": "embed", "size": 9},
                {"name": "big:cloud", "size": 9},
                {"name": "chat", "size": 2},
                {"name": "tiny", "size": 1},
            ]});
            (200, listing.to_string().into())
        } else if !has_tools && body(received)["tools"].is_array() {
            let refusal = json!({"error": {"message": "chat does not support tools"}});
            (400, refusal.to_string().into())
        } else {
            obedient(received)
        }
    })
}

#[test]
fn quickstart_tests_each_key_on_its_own_provider_and_keeps_the_config() {
    let sandbox = Sandbox::new("# mine\nregion: cn\n");
    lean_agent(sandbox.write(".env", NO_OLLAMA), "quickstart")
        .exits(1)
        .says("local-models setup --yes");
    lean_agent(&sandbox, "model")
        .says("deepseek")
        .lacks("openrouter");
    let refusing = Mock::new(|_| (401, "bad key first-key-1".into()));
    let cloud = Mock::new(obedient);
    let local = ollama(true);
    let variables = format!(
        "DEEPSEEK_API_KEY=first-key-1\nDEEPSEEK_BASE_URL={}\n\
         OPENAI_API_KEY=second-key-2\nOPENAI_BASE_URL={}\n\
         OLLAMA_HOST={}",
        refusing.url, cloud.url, local.url
    );
    lean_agent(sandbox.write(".env", variables), "quickstart")
        .exits(0)
        .says("401")
        .lacks("first-key")
        .says("Works: openai")
        .says("Works: ollama chat");
    for (mock, key) in [
        (&refusing, Some("first-key-1")),
        (&cloud, Some("second-key-2")),
        (&local, None),
    ] {
        assert_eq!(
            mock.take()
                .last()
                .unwrap()
                .headers
                .lines()
                .find_map(|line| line.strip_prefix("authorization: Bearer ")),
            key
        );
    }
    let config = sandbox.read("config.yaml");
    assert!(config.starts_with("# mine\nregion: cn\n") && !config.contains("key"));
    lean_agent(&sandbox, "quickstart").exits(0);
    assert_eq!(sandbox.read("config.yaml"), config);

    lean_agent(
        &sandbox,
        &format!("model openai other --base-url {}", local.url),
    )
    .exits(0);
    lean_agent(&sandbox, "chat -q 'Design a compiler'").says("[openai other]");
    assert!(
        !local
            .take()
            .last()
            .unwrap()
            .headers
            .contains("authorization")
    );
}

fn two_tiers(local: &Mock, cloud: &Mock) -> Sandbox {
    Sandbox::new(&format!(
        "model: {{default: big, base_url: '{}'}}\n\
         models: {{ollama: {{default: chat, base_url: '{}'}}}}",
        cloud.url, local.url
    ))
}

#[test]
fn the_first_message_chooses_the_tier_for_the_whole_conversation() {
    let local = ollama(true);
    let cloud = Mock::new(obedient);
    let sandbox = two_tiers(&local, &cloud);
    lean_agent(&sandbox, "chat -q 你好").says("[ollama chat]");
    lean_agent(&sandbox, "chat --resume -q 'Now refactor the architecture'").exits(0);
    assert_eq!((local.take().len(), cloud.take().len()), (2, 0));
    lean_agent(&sandbox, "chat -q 'Now refactor the architecture'").says("[custom big]");
    lean_agent(&sandbox, "model custom bigger").exits(0);
    lean_agent(&sandbox, "chat --resume -q hi").exits(0);
    assert!(
        local.take().is_empty()
            && cloud
                .take()
                .iter()
                .all(|received| body(received)["model"] == "big")
    );
}

#[test]
fn the_tier_changes_when_tools_are_needed_or_the_model_fails() {
    let local = ollama(false);
    let cloud = Mock::new(obedient);
    let sandbox = two_tiers(&local, &cloud);
    lean_agent(&sandbox, "chat -q hi")
        .exits(0)
        .says("cannot call tools")
        .lacks("custom big");
    lean_agent(&sandbox, "chat --resume -q 'List the files here'")
        .exits(0)
        .says("[custom big]");
    let failing = Mock::new(|_| (404, "no such model".into()));
    lean_agent(&two_tiers(&failing, &cloud), "chat -q hi")
        .exits(0)
        .says("no such model")
        .says("[custom big]");

    cloud.take();
    let sandbox = Sandbox::new(&format!(
        "model: {{provider: ollama, default: chat, base_url: '{}'}}",
        failing.url
    ));
    sandbox.write(
        ".env",
        format!(
            "{NO_OLLAMA}OPENAI_API_KEY=a-key\nOPENAI_BASE_URL={}",
            cloud.url
        ),
    );
    lean_agent(&sandbox, "quickstart").exits(1);
    lean_agent(&sandbox, "chat -q 'Design a compiler'").exits(1);
    assert!(cloud.take().is_empty());
}

#[test]
fn a_busy_provider_is_asked_again_and_a_broken_answer_is_an_error() {
    let mut answers = [
        (503, ""),
        (
            200,
            "data: {\"choices\": [{\"delta\": {\"content\": \"Half \\u001b[2J\"}}]}\n\n",
        ),
    ]
    .into_iter();
    let model = Mock::new(move |_| {
        let (status, text) = answers.next().unwrap();
        (status, text.into())
    });
    let sandbox = Sandbox::new(&format!("model: {{default: m, base_url: '{}'}}", model.url));
    lean_agent(&sandbox, "chat -q hi")
        .exits(1)
        .says("Half")
        .lacks("\x1b")
        .says("broke off");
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
    let sandbox = Sandbox::new("");
    sandbox
        .write("models/c.gguf", "GGUF whole")
        .write("models/c.gguf.part", "GGUF wh");
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --yes").exits(0);
    lean_agent(
        &sandbox,
        &format!("local-models setup a/b/c.gguf --sha256 {}", "0".repeat(64)),
    )
    .exits(1)
    .says("checksum");
    assert_eq!(sandbox.read("models/c.gguf"), "GGUF whole");
}

#[test]
fn a_download_resumes_and_is_checked() {
    let sandbox = Sandbox::new("");
    let file = format!("GGUF{}", "0123456".repeat(3000));
    let hub = FlakyHub::start(file.as_bytes());
    sandbox.write(
        ".env",
        format!("HF_ENDPOINT={hub}\nMODELSCOPE_ENDPOINT={hub}"),
    );
    lean_agent(&sandbox, "local-models setup a/b/c.gguf")
        .exits(1)
        .says("--yes");
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --yes")
        .exits(1)
        .says("resumes it");
    assert_eq!(sandbox.read("models/c.gguf.part").len(), 16_000);
    lean_agent(&sandbox, "local-models list").is_silent();
    lean_agent(
        &sandbox,
        "local-models setup a/b/c.gguf --yes --hub modelscope",
    )
    .exits(0)
    .says("Installed");
    assert!(
        sandbox.read("models/c.gguf") == file
            && sandbox.read("config.yaml").contains("default: c.gguf")
    );
    lean_agent(&sandbox, "local-models remove c").exits(0);
    lean_agent(&sandbox, "chat -q hi")
        .exits(1)
        .says("No model is configured");

    sandbox.write("models/c.gguf.part", "GGUF".repeat(5000));
    lean_agent(&sandbox, "local-models setup a/b/c.gguf --yes")
        .exits(1)
        .says("SHA-256");
    assert!(sandbox.tree("models").is_empty());
}
