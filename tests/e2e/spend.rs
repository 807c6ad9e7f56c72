//! The account of `prompt-size --show`.

use crate::spender::{Spender, seconds};
use serde_json::{Value, json};

/// `kind name requests tokens` of each row.
fn rows(spending: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for row in spending["rows"].as_array().unwrap() {
        let words = ["kind", "name", "requests", "tokens"].map(|key| row[key].to_string());
        lines.push(words.join(" ").replace('"', ""));
    }
    lines
}

fn spending(home: &Spender) -> Value {
    home.sandbox.json("prompt-size")["spending"].take()
}

#[test]
fn delegated_work_counts_for_its_starter_and_a_side_task_for_itself() {
    let home = Spender::new("");
    home.sandbox
        .write("cron/jobs.json", r#"[{"id": "a_b", "name": "watch"}]"#);
    let run = home.run_of("a_b", 2.0, 5000, "delegate_task");
    home.session("child", "subagent", 1.9, 300, json!({"parent": run}));
    home.session(
        "grandchild",
        "subagent",
        1.8,
        20,
        json!({"parent": "child"}),
    );
    home.run_of("removed", 2.0, 900, "terminal");
    home.session(
        "chat",
        "telegram",
        3.0,
        700,
        json!({"cache_read_tokens": 70, "output_tokens": 7}),
    );
    home.session(
        "titled",
        "cli",
        3.0,
        60,
        json!({"task": "title_generation"}),
    );
    home.session("old", "cli", 30.1, 1_000_000, Value::Null);

    let spending = spending(&home);
    let expected = [
        "job watch 6 5320",
        "job removed 2 900",
        "platform telegram 2 777",
        "task title_generation 2 60",
    ];
    assert_eq!(rows(&spending), expected);
    assert_eq!(spending["tokens"], 7057);
    for split in ["models", "days", "conversations"] {
        let parts = spending[split].as_array().unwrap();
        let sum: u64 = parts
            .iter()
            .map(|part| part["tokens"].as_u64().unwrap())
            .sum();
        assert_eq!(sum, 7057, "{split}");
    }
}

#[test]
fn a_chat_that_began_long_ago_is_booked_on_the_days_of_its_requests() {
    // Releases before 0.19 have only the session's total.
    for is_itemised in [true, false] {
        let home = Spender::new("");
        if is_itemised {
            let span = json!({"api_call_count": 4, "last_seen": seconds(1.0)});
            home.session("chat", "telegram", 50.0, 4000, span);
        } else {
            let session = json!({
                "id": "chat", "source": "telegram", "started_at": seconds(50.0),
                "api_call_count": 4, "input_tokens": 4000,
            });
            home.insert("sessions", session);
        }
        for days in [50.0, 10.0, 1.01, 1.0] {
            home.reply("chat", days, "Yes.", None);
        }
        let spending = spending(&home);
        assert_eq!(rows(&spending), ["platform telegram 3 3000"]);
        assert_eq!(spending["days"][1]["day"], "2027-02-28");
        assert_eq!(spending["days"][1]["tokens"], 2000);
    }
}

#[test]
fn money_says_where_it_comes_from_and_an_unknown_price_is_never_0() {
    let home = Spender::new("");
    let unknown = json!({"estimated_cost_usd": 0, "cost_status": "unknown"});
    home.session("a", "telegram", 1.0, 3_000_000, unknown);
    assert_eq!(spending(&home)["money"], Value::Null);
    let shown = home.sandbox.run("prompt-size --show");
    shown.says("3.0M tokens have no known price").lacks("0.00");

    home.session(
        "b",
        "cli",
        1.0,
        2_000_000,
        json!({"estimated_cost_usd": 0.5}),
    );
    let listed = json!({"billing_provider": "maker", "model": "maker/Listed"});
    home.session("c", "slack", 1.0, 1_000_000, listed);
    home.sandbox
        .agent(|agent| agent["facts"] = json!({"prices": {"maker": {"listed": {"input": 4}}}}));
    let priced = spending(&home);
    assert_eq!(priced["money"], 4.5);
    assert_eq!(priced["unpriced_tokens"], 3_000_000);
    assert_eq!(priced["price_sources"], json!(["recorded", "hermes-table"]));
    home.sandbox.run("prompt-size --show").says("4.50+?");

    let policy = "prompt: {price: {input: 2, currency: CNY, models: {maker/Listed: {input: 1}}}}";
    home.sandbox.write("lean/policy.yaml", policy);
    assert_eq!(spending(&home)["money"], 11.0);
    home.sandbox
        .run("prompt-size --show")
        .says("at the policy's price. CNY");
}

#[test]
fn prometheus_and_the_history_get_the_same_figures() {
    let home = Spender::new("");
    home.session("a", "cli", 1.0, 12_345, json!({"estimated_cost_usd": 0.25}));
    home.sandbox
        .run("weekly-checkup --format prometheus")
        .says(r#"month_tokens{kind="platform",name="cli",profile="default"} 12345"#)
        .says(r#"month_money{currency="USD",kind="platform",name="cli",profile="default"} 0.25"#);
    home.sandbox.run("weekly-checkup --scheduled");
    let report = home.sandbox.json("weekly-checkup");
    assert_eq!(
        report["history"][0]["spending"]["rows"],
        report["spending"]["rows"]
    );
}

#[test]
fn sessions_without_a_count_are_said_to_be_left_out() {
    let home = Spender::new("");
    let session =
        json!({"id": "a", "source": "cli", "started_at": seconds(1.0), "message_count": 4});
    home.insert("sessions", session);
    home.sandbox
        .run("prompt-size --show")
        .says("no count of tokens for 1 session");
}
