//! The variables that lead the usual clients to the stand-in server, and to no other.

use std::process::Command;

const BASE_URLS: [&str; 5] = [
    "OPENAI_BASE_URL",
    "OPENAI_API_BASE",
    "OPENROUTER_BASE_URL",
    "DEEPSEEK_BASE_URL",
    "CUSTOM_BASE_URL",
];
/// Anthropic's clients add `/v1` themselves.
const ROOT_URLS: [&str; 3] = [
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_API_URL",
    "ANTHROPIC_API_BASE",
];
const KEYS: [&str; 2] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
const PROXIES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];
const LOOPBACK: &str = "127.0.0.1,localhost,::1";
/// Among the hosts that may be contacted, it stands for all.
const ANY_HOST: &str = "*";

pub(super) fn lead_to(url: &str, command: &mut Command, may_contact: &[String]) {
    for name in BASE_URLS {
        command.env(name, format!("{url}/v1"));
    }
    for name in ROOT_URLS {
        command.env(name, url);
    }
    for name in KEYS {
        command.env(name, "sk-stand-in");
    }
    command.env_remove("ANTHROPIC_AUTH_TOKEN");

    if may_contact.iter().any(|host| host == ANY_HOST) {
        for name in ["NO_PROXY", "no_proxy"] {
            let other_hosts = std::env::var(name).unwrap_or_default();
            command.env(name, format!("{LOOPBACK},{other_hosts}"));
        }
        return;
    }
    // An agent that takes the dummy key and ignores the URL would send its prompt to the real
    // provider. As its proxy, the server hears of that and refuses.
    let mut set_in_both_cases = |name: &str, value: &str| {
        command.env(name, value).env(name.to_lowercase(), value);
    };
    for name in PROXIES {
        set_in_both_cases(name, url);
    }
    let mut direct = vec![LOOPBACK.to_owned()];
    direct.extend_from_slice(may_contact);
    set_in_both_cases("NO_PROXY", &direct.join(","));
    // Without it, Node.js ignores the others.
    command.env("NODE_USE_ENV_PROXY", "1");
}
