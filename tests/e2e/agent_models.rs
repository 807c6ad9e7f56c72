//! Quickstart, and a provider that fails.

use crate::agent::{lean_agent, obedient};
use crate::sandbox::Sandbox;
use crate::server::Mock;
use serde_json::json;

/// Nothing listens on this port, so a machine's own Ollama is left alone.
pub const NO_OLLAMA: &str = "OLLAMA_HOST=127.0.0.1:1\n";

pub fn ollama(has_tools: bool) -> Mock {
    Mock::new(move |received| {
        if received.path == "/api/tags" {
            let listing = json!({"models": [
                {"name": "embed", "size": 9},
                {"name": "big:cloud", "size": 9},
                {"name": "chat", "size": 2},
                {"name": "tiny", "size": 1},
            ]});
            (200, listing.to_string().into())
        } else if !has_tools && received.body.contains(r#""tools":["#) {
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
