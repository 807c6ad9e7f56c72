//! Which model gets which message.

use crate::agent::{body, lean_agent, obedient, streamed};
use crate::agent_models::{NO_OLLAMA, ollama};
use crate::sandbox::{Run, Sandbox};
use crate::server::Mock;
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const MEDIUM: &str = "-q 'Explain my diary'";
const COMPLEX: &str = "-q 'Design a compiler'";

struct Tiers {
    sandbox: Sandbox,
    local: Mock,
    cloud: Mock,
}

impl Tiers {
    fn new(local: Mock, cloud: Mock) -> Self {
        let sandbox = Sandbox::new(&format!(
            "model: {{default: big, base_url: '{}'}}\n\
             models: {{ollama: {{default: chat, base_url: '{}'}}}}\n",
            cloud.url, local.url
        ));
        Self {
            sandbox,
            local,
            cloud,
        }
    }

    fn working() -> Self {
        Self::new(ollama(true), Mock::new(obedient))
    }

    fn chat(&self, flags: &str) -> Run {
        lean_agent(&self.sandbox, &format!("chat {flags}"))
    }

    /// The models that a chat which succeeds has asked, the local one first.
    fn asked_by(&self, flags: &str) -> Vec<String> {
        self.chat(flags).exits(0);
        self.asked()
    }

    fn asked(&self) -> Vec<String> {
        let mut names = Vec::new();
        for received in self.local.take().iter().chain(&self.cloud.take()) {
            if received.path.ends_with("/chat/completions") {
                names.push(body(received)["model"].as_str().unwrap().to_owned());
            }
        }
        names
    }

    fn add_to_config(&self, line: &str) {
        self.sandbox
            .write("config.yaml", self.sandbox.read("config.yaml") + line);
    }
}

/// A server that refuses everything while the switch is on.
fn switchable() -> (Mock, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(true));
    let is_down = switch.clone();
    let server = Mock::new(move |received| {
        if is_down.load(Ordering::Relaxed) {
            (402, "out of credit".into())
        } else {
            obedient(received)
        }
    });
    (server, switch)
}

#[test]
fn a_greeting_binds_nothing_and_a_conversation_never_moves_down() {
    let tiers = Tiers::working();
    assert_eq!(tiers.asked_by("-q 你好"), ["chat"]);
    assert_eq!(tiers.asked_by(&format!("--resume {COMPLEX}")), ["big"]);
    lean_agent(&tiers.sandbox, "model custom bigger").exits(0);
    lean_agent(&tiers.sandbox, "model auto").exits(0);
    assert_eq!(tiers.asked_by("--resume -q thanks"), ["big"]);
    assert_eq!(tiers.asked_by(COMPLEX), ["bigger"]);
}

#[test]
fn local_work_moves_to_the_cloud_only_if_that_is_allowed() {
    let tiers = Tiers::working();
    assert_eq!(tiers.asked_by(MEDIUM), ["chat"]);
    tiers
        .chat(&format!("--resume --allow all {COMPLEX}"))
        .exits(0)
        .says("--allow to-cloud");
    assert_eq!(tiers.asked(), ["chat"]);
    assert_eq!(
        tiers.asked_by(&format!("--resume --allow to-cloud {COMPLEX}")),
        ["big"]
    );

    tiers.add_to_config("routing: {allow_cloud: true}");
    assert_eq!(tiers.asked_by(MEDIUM), ["chat"]);
    assert_eq!(tiers.asked_by(&format!("--resume {COMPLEX}")), ["big"]);
}

#[test]
fn the_cloud_stands_in_for_a_local_model_only_if_allowed_and_while_that_fails() {
    let (local, is_down) = switchable();
    let tiers = Tiers::new(local, Mock::new(obedient));
    tiers
        .chat(MEDIUM)
        .exits(1)
        .says("out of credit")
        .says("--allow to-cloud");
    assert_eq!(tiers.asked(), ["chat"]);
    assert_eq!(
        tiers.asked_by(&format!("--allow to-cloud {MEDIUM}")),
        ["chat", "big"]
    );
    is_down.store(false, Ordering::Relaxed);
    assert_eq!(tiers.asked_by(&format!("--resume {MEDIUM}")), ["chat"]);
}

#[test]
fn a_weaker_model_stands_in_only_while_the_failure_lasts_and_summarises_nothing() {
    let (cloud, is_down) = switchable();
    let tiers = Tiers::new(ollama(true), cloud);
    assert_eq!(tiers.asked_by(COMPLEX), ["chat", "big"]);
    is_down.store(false, Ordering::Relaxed);
    let long = format!("--resume -q '{}'", "word ".repeat(4000));
    assert_eq!(tiers.asked_by(&long), ["big"]);

    is_down.store(true, Ordering::Relaxed);
    tiers
        .chat("--resume -q hi")
        .exits(1)
        .says("Nothing is lost");
    assert_eq!(tiers.asked(), ["big"]);
}

#[test]
fn a_model_without_tools_is_told_so_and_hands_over_when_they_are_needed() {
    let tiers = Tiers::new(ollama(false), Mock::new(obedient));
    tiers
        .chat("-q hi")
        .exits(0)
        .says("chat does not support tools");
    assert!(
        tiers
            .local
            .take()
            .last()
            .unwrap()
            .body
            .contains("You have no tools")
    );
    let flags = "--resume --allow to-cloud -q '看看notes.txt'";
    assert_eq!(tiers.asked_by(flags), ["chat", "big"]);
    assert_eq!(tiers.asked_by("--resume -q thanks"), ["big"]);
}

#[test]
fn a_chosen_model_is_obeyed_even_when_it_fails() {
    let (local, is_down) = switchable();
    let tiers = Tiers::new(local, Mock::new(obedient));
    tiers.add_to_config("routing: {allow_cloud: true}");
    tiers.chat("--model ollama -q hi").exits(1);
    assert_eq!(tiers.asked(), ["chat"]);
    is_down.store(false, Ordering::Relaxed);
    assert_eq!(tiers.asked_by(&format!("--resume {COMPLEX}")), ["chat"]);
    assert_eq!(
        tiers.asked_by(&format!("--resume --model auto {COMPLEX}")),
        ["big"]
    );
    assert_eq!(tiers.asked_by("--model big -q hi"), ["big"]);
    assert_eq!(tiers.asked_by("--model ollama:qwen:7b -q hi"), ["qwen:7b"]);
    tiers
        .chat("--model olama -q hi")
        .exits(1)
        .says("ollama chat, custom big");

    lean_agent(&tiers.sandbox, "model custom big").exits(0);
    assert_eq!(tiers.asked_by("-q hi"), ["big"]);
    lean_agent(&tiers.sandbox, "model ollama").exits(0);
    assert_eq!(tiers.asked_by(COMPLEX), ["chat"]);
    lean_agent(&tiers.sandbox, "model auto").exits(0);
    assert_eq!(tiers.asked_by(COMPLEX), ["big"]);
}

#[test]
fn a_key_alone_does_not_take_a_local_home_to_the_cloud() {
    let (local, _) = switchable();
    let cloud = Mock::new(obedient);
    let sandbox = Sandbox::new(&format!(
        "model: {{provider: ollama, default: chat, base_url: '{}'}}",
        local.url
    ));
    let key = format!("OPENAI_API_KEY=a-key\nOPENAI_BASE_URL={}", cloud.url);
    sandbox.write(".env", format!("{NO_OLLAMA}{key}"));
    lean_agent(&sandbox, "quickstart")
        .exits(1)
        .says("key of openai is left unused");
    lean_agent(&sandbox, &format!("chat {COMPLEX}")).exits(1);
    assert!(cloud.take().is_empty());
}

#[test]
fn what_tools_found_during_small_talk_stays_local() {
    let local = Mock::new(|received| {
        if received.body.contains("tool_call_id") {
            (400, "out of memory".into())
        } else {
            streamed("", Some(&json!(["search_files", {}])))
        }
    });
    let tiers = Tiers::new(local, Mock::new(obedient));
    tiers.chat("-q hi").exits(1).says("--allow to-cloud");
    assert!(tiers.cloud.take().is_empty());
}

#[test]
fn a_slip_in_the_config_or_on_the_command_line_takes_nothing_to_the_cloud() {
    let tiers = Tiers::working();
    let cloud = format!("{{default: big, base_url: '{}'}}", tiers.cloud.url);
    let main = "{provider: ollama, default: chat, extra_body: 'think: false'}";
    tiers.sandbox.write(
        "config.yaml",
        format!("model: {main}\nmodels: {{cloud: {cloud}}}"),
    );
    tiers.chat(MEDIUM).exits(1).says("extra_body");
    tiers
        .sandbox
        .write("config.yaml", format!("model: {cloud}"));
    tiers
        .chat("--model qwen2.5:7b -q hi")
        .exits(1)
        .says("PROVIDER:NAME");
    assert!(tiers.asked().is_empty());

    assert_eq!(tiers.asked_by(MEDIUM), ["big"]);
    let elsewhere = tiers.cloud.url.replace("127.0.0.1", "localhost");
    lean_agent(
        &tiers.sandbox,
        &format!("model custom big --base-url {elsewhere}"),
    )
    .exits(0);
    tiers
        .chat("--resume -q more")
        .exits(1)
        .says("at that address");
    lean_agent(
        &tiers.sandbox,
        &format!("model ollama --base-url {}", tiers.local.url),
    )
    .says("ollama chat");
}

#[test]
fn no_second_answer_follows_half_of_one_and_a_refused_message_blocks_no_later_one() {
    let cloud = Mock::new(|received| {
        let stopped =
            json!({"choices": [{"delta": {"content": "Half"}, "finish_reason": "content_filter"}]});
        if received.body.contains("forbidden") {
            (200, format!("data: {stopped}\n\n").into())
        } else {
            obedient(received)
        }
    });
    let tiers = Tiers::new(ollama(true), cloud);
    tiers
        .chat("-q 'Design something forbidden'")
        .exits(1)
        .says("content_filter");
    assert_eq!(tiers.asked(), ["big"]);
    assert_eq!(tiers.asked_by("--resume -q 'Never mind'"), ["big"]);
}

#[test]
fn auto_forgets_a_named_model_and_a_later_choice_pins_no_earlier_conversation() {
    let tiers = Tiers::working();
    assert_eq!(tiers.asked_by("--model ollama:other -q hi"), ["other"]);
    assert_eq!(tiers.asked_by("--resume --model auto -q hi"), ["chat"]);
    lean_agent(&tiers.sandbox, "model custom big").exits(0);
    assert_eq!(tiers.asked_by(&format!("--resume {COMPLEX}")), ["big"]);
}

#[test]
fn a_model_that_is_named_in_a_conversation_ends_with_it() {
    let tiers = Tiers::working();
    tiers.sandbox.write("lines", "/model cloud\nhi\n/new\nhi\n");
    tiers
        .chat(r#"< "$HERMES_HOME/lines""#)
        .exits(0)
        .says("uses custom big alone");
    assert_eq!(tiers.asked(), ["chat", "big"]);
}
