//! A file as an editor on any system saves it gives the result of the clean one.

use crate::sandbox::{Sandbox, TELEGRAM};

const FORMS: [fn(&str) -> Vec<u8>; 4] = [
    |text| format!("\u{feff}{text}").into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| format!("{}\n\n\n", text.replace('\n', "  \n")).into(),
    |text| text.trim_end().into(),
];

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn each_form_gives_the_same_report_or_says_what_hermes_would_misread() {
    let sandbox = Sandbox::new("platform_toolsets:\n  cli:\n    - file\n");
    sandbox
        .write(".env", TELEGRAM)
        .skill("skills/a", "description: 字\nplatforms: [any]", "b");
    let sandbox = sandbox.with_baseline();
    sandbox.write("lean/policy.yaml", "prompt:\n  ceiling: 1 KB\n");
    crate::weeks::failing_jobs(&sandbox, &["备份"]);
    let clean = sandbox.run("weekly-checkup").out;
    assert!(
        ["4 problems", "telegram has", "ceiling", "备份"]
            .iter()
            .all(|part| clean.contains(part)),
        "{clean}"
    );
    for name in [
        "config.yaml",
        ".env",
        "lean/policy.yaml",
        "lean/baseline.json",
        "cron/jobs.json",
        "skills/a/SKILL.md",
    ] {
        let text = sandbox.read(name);
        for form in FORMS {
            assert_eq!(
                sandbox.write(name, form(&text)).run("weekly-checkup").out,
                clean,
                "{name}"
            );
        }
        let wide = sandbox.write(name, utf16(&text)).run("weekly-checkup");
        assert!(
            wide.out == clean
                || ["config.yaml", "cron/jobs.json", "skills/a/SKILL.md"].contains(&name)
                    && wide.out.contains("UTF-8"),
            "{name}"
        );
        sandbox.write(name, text);
    }
}

#[test]
fn so_does_a_saved_request() {
    let sandbox = Sandbox::new("");
    let text = "{\n\"system\": \"字\",\n\"messages\": []\n}\n";
    let mut bodies = FORMS.map(|form| form(text)).to_vec();
    bodies.push(utf16(text));
    for bytes in bodies {
        let mut command = sandbox
            .write("body", bytes)
            .shell("prompt-size --update-baseline --request \"$HERMES_HOME/body\"");
        crate::sandbox::Run::of(&mut command).says("request: 3 B");
    }
}
