//! The manual against the tools. The live tests run its commands.

use crate::sandbox::{Run, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{name}")).unwrap()
}

fn first_text_block(page: &str) -> String {
    let (_, rest) = page.split_once("```text\n").unwrap();
    let (block, _) = rest.split_once("```").unwrap();
    block.to_owned()
}

/// The long flags that fish's completions offer.
fn long_flags(completions: &str) -> Vec<&str> {
    let mut flags = Vec::new();
    for line in completions.lines() {
        if line.starts_with("complete ")
            && let Some((_, rest)) = line.split_once(" -l ")
        {
            flags.extend(rest.split_whitespace().next());
        }
    }
    flags
}

#[test]
fn the_readmes_show_the_real_report_of_the_sample() {
    let sandbox = Sandbox::new("");
    for (readme, language) in [("README.md", "en"), ("README.zh-CN.md", "zh")] {
        let run = Run::of(
            sandbox
                .shell("weekly-checkup --home docs/sample-home")
                .current_dir(ROOT)
                .env("LANG", language),
        );
        let shown = first_text_block(&page(readme));
        let printed = run
            .out
            .replace(&format!(" --home {ROOT}/docs/sample-home"), "");
        let printed: Vec<_> = printed.lines().collect();
        assert!(
            shown
                .lines()
                .all(|line| line == "…" || printed.contains(&line)),
            "{}",
            run.out
        );
    }
}

#[test]
fn the_sample_passes_the_gate_against_its_baseline() {
    let line = "prompt-size --gate --home docs/sample-home --baseline baselines/sample-home.json";
    Run::of(Sandbox::new("").shell(line).current_dir(ROOT)).is_silent();
}

#[test]
fn every_rule_and_flag_is_in_the_reference() {
    let sandbox = Sandbox::new("");
    let rules = page("docs/rules.md");
    let commands = page("docs/commands.md") + &page("docs/lean-agent.md");
    for rule in lean_checks::all().iter().flat_map(|check| check.rules) {
        assert!(rules.contains(&format!("`{rule}`")), "{rule}");
    }
    for tool in [
        "prompt-size",
        "toolsets-sync",
        "skill-audit",
        "log-inspect",
        "weekly-checkup",
        "lean-agent",
    ] {
        let completions = Run::of(&mut sandbox.shell(&format!("{tool} --generate fish"))).out;
        let flags = long_flags(&completions);
        assert!(flags.contains(&"home"));
        for flag in flags {
            if ["now", "config"].contains(&flag) {
                continue;
            }
            assert!(commands.contains(&format!("--{flag}")), "{tool} --{flag}");
        }
    }
}
