use crate::support::*;
use lean_snapshot::{Part, Source};

const RULE: &str = "prompt/unmeasured";

fn github_up() -> Requests {
    Requests::on("cli").tool("mcp-github", "mcp__github__search", 100)
}

fn github_down() -> Requests {
    Requests::on("cli").server_down("github")
}

#[test]
fn measuring_no_agent_is_a_note() {
    let mut home = healthy_home();
    home.measurement = Part::Present(None);
    run(RULE, &home).assert_note("agent");
}

#[test]
fn a_server_that_is_down_is_a_note_if_the_baseline_knows_it() {
    for before in [github_up(), github_down()] {
        let mut home = healthy_home();
        set_baseline(&mut home, before);
        set_today(&mut home, github_down());
        run(RULE, &home).assert_note("github");
    }
}

#[test]
fn a_server_that_is_new_and_down_is_a_gap_too() {
    let mut home = healthy_home();
    set_today(&mut home, github_down());
    run(RULE, &home)
        .take_gap("prompt", "github")
        .assert_note("github");
}

#[test]
fn a_server_that_no_platform_asks_for_may_be_down() {
    let mut home = healthy_home();
    // Starting the platform anew leaves the server down, and asked for by none.
    set_today(&mut home, github_down().and_on("cli"));
    run(RULE, &home).assert_clean();
}

#[test]
fn a_server_that_has_returned_can_join_the_baseline() {
    let mut home = healthy_home();
    set_baseline(&mut home, github_down());
    set_today(&mut home, github_up());
    let finding = run(RULE, &home).assert_note("github");
    assert_eq!(keep(&finding), Some("prompt-size --update-baseline"));
}

#[test]
fn recorded_figures_are_a_note_and_a_platform_without_any_is_a_gap() {
    let mut home = healthy_home();
    set_today(&mut home, Requests::on("cli"));
    measurement(&mut home).figures.source = Source::Recorded;
    measurement(&mut home).fallback_cause = Some("no Python".to_owned());
    assert_says(&run(RULE, &home).assert_note("agent"), "no Python");

    home.platforms = Part::Present(names(&["cli", "telegram"]));
    run(RULE, &home)
        .take_gap("prompt", "telegram")
        .assert_note("agent");
}
