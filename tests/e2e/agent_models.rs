//! Providers, quickstart, routing and downloads.

use crate::agent::{body, lean_agent, obedient};
use crate::sandbox::Sandbox;
use crate::server::Mock;
use std::io::{BufRead, BufReader, Write};

/// Nothing listens on this port, so a machine's own Ollama is left alone.
const NO_OLLAMA: &str = "OLLAMA_HOST=127.0.0.1:1\n";

fn ollama(has_tools: bool) -> Mock {
    Mock::new(move |received| {
        match received.path.as_str() {
        "/api/tags" => (200, br#"{"models": [{"name": "embed", "size": 9}, {"name": "big:cloud", "size": 9}, {"name": "chat", "size": 2}, {"name": "tiny", "size": 1}]}"#.into()),
        _ if !has_tools && body(received)["tools"].is_array() => (400, br#"{"error": {"message": "chat does not support tools"}}"#.into()),
        _ => obedient(received),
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
    let (refusing, cloud, local) = (
        Mock::new(|_| (401, "bad key first-key-1".into())),
        Mock::new(obedient),
        ollama(true),
    );
    let variables = format!(
        "DEEPSEEK_API_KEY=first-key-1\nDEEPSEEK_BASE_URL={}\nOPENAI_API_KEY=second-key-2\nOPENAI_BASE_URL={}\nOLLAMA_HOST={}",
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
        "model: {{default: big, base_url: '{}'}}\nmodels: {{ollama: {{default: chat, base_url: '{}'}}}}",
        cloud.url, local.url
    ))
}

#[test]
fn the_first_message_chooses_the_tier_for_the_whole_conversation() {
    let (local, cloud) = (ollama(true), Mock::new(obedient));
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
    let (local, cloud) = (ollama(false), Mock::new(obedient));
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
        answers
            .next()
            .map(|(status, text)| (status, text.into()))
            .unwrap()
    });
    let sandbox = Sandbox::new(&format!("model: {{default: m, base_url: '{}'}}", model.url));
    lean_agent(&sandbox, "chat -q hi")
        .exits(1)
        .says("Half")
        .lacks("\x1b")
        .says("broke off");
}

/// Gives at most 4,000 bytes before it hangs up.
fn flaky_hub(file: Vec<u8>, sha256: String) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let from = head
                .iter()
                .find_map(|line| {
                    line.strip_prefix("range: bytes=")?
                        .trim_end_matches('-')
                        .parse()
                        .ok()
                })
                .unwrap_or(0);
            let listing =
                serde_json::json!({"Data": {"Files": [{"Path": "c.gguf", "Sha256": sha256}]}})
                    .to_string();
            let (status, rest) = match head[0].split(' ').collect::<Vec<_>>()[..] {
                ["HEAD", ..] => (format!("302 Found\r\nx-linked-etag: \"{sha256}\""), &[][..]),
                [_, path, _] if path.starts_with("/api/") => {
                    ("200 OK".to_owned(), listing.as_bytes())
                }
                _ => ("206 Partial Content".to_owned(), &file[from..]),
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                rest.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), &rest[..rest.len().min(4000)]].concat());
        }
    });
    url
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
    let (sandbox, file) = (Sandbox::new(""), format!("GGUF{}", "0123456".repeat(3000)));
    let hub = flaky_hub(
        file.clone().into(),
        lean_home::files::digest(file.as_bytes()),
    );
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
