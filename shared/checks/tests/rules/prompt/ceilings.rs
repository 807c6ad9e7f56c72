use crate::support::*;

const TOOL: &str = "prompt/tool-ceiling";
const TOKENS: &str = "prompt/token-ceiling";
const OLD_BASELINE: &str = "prompt/old-baseline";

fn home_sending(tool_bytes: u64) -> lean_snapshot::Snapshot {
    let mut home = healthy_home();
    set_today(
        &mut home,
        Requests::on("cli").tool("file", "read", tool_bytes),
    );
    home
}

#[test]
fn a_tool_may_reach_its_ceiling() {
    let judged = |bytes| {
        let mut home = home_sending(bytes);
        set_policy(&mut home, "prompt: {tool_ceiling: 998}");
        run(TOOL, &home)
    };
    judged(1000).assert_clean();
    assert_says(&judged(1001).assert_error("read"), "1 B over");
}

#[test]
fn without_a_tokenizer_tokens_are_estimated_and_that_is_said() {
    let judged = |bytes| {
        let mut home = home_sending(bytes);
        set_policy(&mut home, "prompt: {token_ceiling: 100}");
        run(TOKENS, &home)
    };
    judged(400).assert_clean();
    assert_says(&judged(404).assert_error("cli"), "Estimated");
}

#[test]
fn a_baseline_that_counted_less_warns_only_past_the_tolerance() {
    let judged = |bytes| {
        let mut home = home_sending(bytes);
        set_baseline(&mut home, Requests::on("cli").tool("file", "read", 1000));
        prompt_baseline(&mut home).figures.source = lean_snapshot::Source::Request;
        let today = &mut measurement(&mut home).figures;
        today.source = lean_snapshot::Source::Request;
        today.counts_whole_body = true;
        run(OLD_BASELINE, &home)
    };
    judged(1150).assert_note("baseline");
    judged(1151).assert_warning("baseline");
}
