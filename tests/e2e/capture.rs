//! `prompt-size -- COMMAND`, with small programs for agents. The real ones are among the live tests.

use crate::sandbox::{Run, Sandbox};

const PRELUDE: &str = r#"
import json, os, time, urllib.request
def ask(path, body=None, **headers):
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + path, data, headers)
    return json.load(urllib.request.urlopen(request))
def say(*turns):
    return ask("/chat/completions", {"messages": [{"role": role, "content": text} for role, text in turns]})
"#;

fn capture(sandbox: &Sandbox, flags: &str, script: &str) -> Run {
    sandbox.write("agent.py", format!("{PRELUDE}{script}"));
    Run::of(&mut sandbox.shell(&format!(
        "prompt-size {flags} -- python3 \"$HERMES_HOME/agent.py\""
    )))
}

#[test]
fn each_failure_has_its_own_cause() {
    let sandbox = Sandbox::new("");
    sandbox.write("policy.yaml", "prompt: {time_limit: 2}");
    for (script, cause) in [
        ("time.sleep(60)", "timed out"),
        (
            "ask('/responses', Upgrade='websocket')",
            "opened a websocket",
        ),
        // The request for a title must not pass for the main one.
        (
            "say(('user', 'Title?')); ask('/responses', b'x', Content_Encoding='zstd')",
            "compressed with zstd",
        ),
        (
            "ask('/responses', {'model': 'm', 'prompt': {'id': 'p'}})",
            "stored with the provider",
        ),
        (
            "ask('/models/m:generateContent?key=hidden', {})",
            "/v1/models/m:generateContent,",
        ),
        (
            "urllib.request.urlopen('https://provider.invalid/v1')",
            "kept from contacting provider.invalid",
        ),
    ] {
        capture(
            &sandbox,
            "--gate --policy \"$HERMES_HOME/policy.yaml\"",
            script,
        )
        .exits(2)
        .says(cause)
        .lacks("hidden");
    }
}

#[test]
fn what_an_sdk_asks_first_is_answered() {
    let script = "
assert ask('/models/gpt-5')['id'] == 'gpt-5' and ask('/models')['data']
assert len(ask('/embeddings', {'input': ['a', 'b']})['data']) == 2
assert ask('/responses/input_tokens', {})['input_tokens']
say(('system', 'Be brief.'), ('user', 'hi'))";
    capture(&Sandbox::new(""), "--update-baseline", script).says("request: 9 B");
}

#[test]
fn made_up_turns_count_and_the_real_conversation_does_not() {
    let script = "
turns = [('user', 'x' * 2000), ('assistant', 'OK.'), ('user', 'hi')]
answer = say(*turns)['choices'][0]['message']['content']
say(*turns, ('assistant', answer), ('user', 'x' * 5000))";
    capture(&Sandbox::new(""), "--update-baseline", script).says("request: 2,003 B");
}

#[test]
fn a_file_of_the_folder_is_named_also_where_the_prompt_does_not_name_it() {
    let sandbox = Sandbox::new("");
    let write = |text: String| _ = sandbox.write("AGENTS.md", text);
    let script = "say(('user', 'You help.\\n' + open(os.environ['HERMES_HOME'] + '/AGENTS.md').read() + '\\nhi'))";
    write(String::new());
    capture(&sandbox, "--update-baseline", script);
    write("## Rule\nBe brief.\n".repeat(1000));
    capture(&sandbox, "--gate", script)
        .exits(1)
        .says("New: AGENTS.md (+18 KB)")
        .lacks("Rule");
}

#[test]
fn a_longer_path_to_the_checkout_is_no_growth() {
    let sandbox = Sandbox::new("");
    let script = "say(('system', f'<available_skills>\\n- tea: {os.getcwd()}/SKILL.md\\n</available_skills>'))";
    capture(&sandbox, "--update-baseline", script);
    let line = format!(
        "mkdir {0} && cp -R .lean {0} && cd {0} && prompt-size --gate -- python3 \"$HERMES_HOME/agent.py\"",
        "long".repeat(50)
    );
    Run::of(&mut sandbox.shell(&line)).is_silent();
}
