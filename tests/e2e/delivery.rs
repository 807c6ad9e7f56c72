//! The webhook and the heartbeat. Mail needs TLS, and is among the live tests.

use crate::sandbox::Sandbox;
use crate::server::Mock;
use crate::weeks::failing_jobs;
use serde_json::Value;
use std::io::Read;
use std::net::TcpListener;

const WEBHOOK: &str = "notify:\n  webhook:\n    url: {env: HOOK}\n    headers: {Authorization: {env: HOOK_AUTH}}\n    body: {n: [1], content: {text: '{title}|{text}'}}\n    expect: {errcode: 0}\n";

#[test]
fn a_webhook_that_fails_with_status_200_is_said_and_tried_again_next_time() {
    let sandbox = Sandbox::new("").with_baseline();
    let mut replies = [
        (
            200,
            r#"{"errcode": 93000, "errmsg": "bad key hiddenkeyofthehook"}"#,
        ),
        (503, ""),
    ]
    .into_iter();
    let mock = Mock::new(move |_| {
        let (status, body) = replies.next().unwrap_or((200, r#"{"errcode": 0}"#));
        (status, body.into())
    });
    sandbox
        .write(
            ".env",
            format!(
                "HOOK={}/send?k=hiddenkeyofthehook\nHOOK_AUTH=Bearer open\n",
                mock.url
            ),
        )
        .write("lean/policy.yaml", WEBHOOK);
    failing_jobs(&sandbox, &["\"}<!channel>{title}"]);
    sandbox.run("weekly-checkup");
    assert!(mock.take().is_empty());
    sandbox
        .run("weekly-checkup --scheduled")
        .says("93000")
        .says("tries again")
        .lacks("hiddenkey");
    assert_eq!(mock.take().len(), 1);
    sandbox.run("weekly-checkup --scheduled").is_silent();
    let received = mock.take();
    let body: Value = serde_json::from_str(&received[1].body).unwrap();
    assert!(
        body["content"]["text"]
            .as_str()
            .unwrap()
            .contains("Cron job \"}‹!channel>{title} fails")
    );
    assert!(body["n"][0] == 1 && received[1].headers.contains("authorization: Bearer open"));
    sandbox.run("weekly-checkup --scheduled").is_silent();
    assert!(mock.take().is_empty());
    sandbox
        .run("weekly-checkup --test-delivery")
        .says("Sent a sample: webhook");
}

#[test]
fn the_heartbeat_brackets_a_silent_run_too_and_fails_on_a_gap() {
    let sandbox = Sandbox::new("").with_baseline();
    let mock = Mock::new(|_| (200, "OK".into()));
    sandbox
        .write("ping", format!("{}/id?rid=1\n", mock.url))
        .write(
            "lean/policy.yaml",
            "notify: {heartbeat: {file: $HERMES_HOME/ping}}",
        );
    let pings = || {
        mock.take()
            .into_iter()
            .map(|received| received.path)
            .collect::<Vec<_>>()
    };
    sandbox.run("weekly-checkup --scheduled").is_silent();
    assert_eq!(pings(), ["/id/start?rid=1", "/id?rid=1"]);
    sandbox
        .write("cron/jobs.json", "{")
        .run("weekly-checkup --scheduled")
        .says("jobs.json");
    assert_eq!(pings(), ["/id/start?rid=1", "/id/fail?rid=1"]);
}

#[test]
fn a_secret_in_the_policy_is_refused_without_being_repeated() {
    let sandbox = Sandbox::new("");
    sandbox.write(
        "lean/policy.yaml",
        "notify:\n  heartbeat: http://127.0.0.1:9/private\n",
    );
    sandbox
        .run("weekly-checkup --test-delivery")
        .says("policy.yaml:2")
        .says("{env: NAME}")
        .lacks("private");
}

#[test]
fn a_socks_proxy_is_not_passed_by() {
    let sandbox = Sandbox::new("");
    let mock = Mock::new(|_| (200, "OK".into()));
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = proxy.local_addr().unwrap().port();
    let greeting = std::thread::spawn(move || {
        let mut version = [0];
        proxy.accept().unwrap().0.read_exact(&mut version).unwrap();
        version
    });
    sandbox
        .write(".env", format!("PING={}/id", mock.url))
        .write("lean/policy.yaml", "notify: {heartbeat: {env: PING}}");
    sandbox
        .run(&format!(
            "env all_proxy=socks5://127.0.0.1:{port} weekly-checkup --test-delivery"
        ))
        .says("Could not finish");
    assert!(mock.take().is_empty());
    assert_eq!(greeting.join().unwrap(), [5]);
}

#[test]
fn a_signed_message_has_the_signature_and_not_the_secret() {
    let sandbox = Sandbox::new("");
    let mock = Mock::new(|_| (200, r#"{"errcode": 0}"#.into()));
    sandbox.write(
        ".env",
        format!("HOOK={}/send?k=1\nHOOK_AUTH=a\nSIGN=SECplain", mock.url),
    );
    for service in ["feishu", "dingtalk"] {
        let policy = format!("{WEBHOOK}    {service}_secret: {{env: SIGN}}\n");
        sandbox
            .write("lean/policy.yaml", policy)
            .run("weekly-checkup --test-delivery")
            .says("Sent");
    }
    let received = mock.take();
    assert!(received[0].body.contains(r#""sign":"#) && received[1].path.contains("&sign="));
    assert!(!format!("{received:?}").contains("SECplain"));
}
