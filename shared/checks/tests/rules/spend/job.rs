use crate::support::*;
use lean_snapshot::{Habits, JobUse, Prediction, Snapshot};

const RULE: &str = "spend/job";

/// The job sends 100 KB of tools, of which it calls 4 KB, in requests of 30,000 tokens.
fn home_with_watcher() -> Snapshot {
    let mut home = healthy_home();
    let requests = Requests::on("cron")
        .tool("terminal", "terminal", 4_000)
        .tool("web", "web_search", 96_000);
    set_today(&mut home, requests);
    add_job(&mut home, "watch");
    let history = JobUse {
        runs: 10,
        tools: names(&["terminal"]),
    };
    edit(&mut home.usage)
        .jobs
        .insert("id-of-watch".to_owned(), history);
    spend(&mut home, by_job("watch"), 0, 3 * MILLION);
    home
}

fn history(home: &mut Snapshot) -> &mut JobUse {
    edit(&mut home.usage).jobs.get_mut("id-of-watch").unwrap()
}

fn set_habits(home: &mut Snapshot, silent: u64, same_command: u64) {
    let habits = Habits {
        runs: 100,
        silent,
        same_command,
    };
    edit(&mut home.habits).insert("id-of-watch".to_owned(), habits);
}

#[test]
fn tools_that_a_large_job_never_calls_are_avoidable() {
    let finding = run(RULE, &home_with_watcher()).assert_warning("watch");
    assert_eq!(fix(&finding), Some("toolsets-sync --job watch --apply"));
    assert_says(&finding, "leaves it terminal.");
    assert_eq!(finding.monthly.unwrap().tokens, 2_400_000 * 30 / 7);
}

#[test]
fn a_job_is_large_from_a_fifth_of_the_week() {
    let mut home = home_with_watcher();
    spend(&mut home, by_platform("cli"), 0, 12 * MILLION);
    run(RULE, &home).assert_warning("watch");

    spend(&mut home, by_platform("cli"), 0, 1000);
    run(RULE, &home).assert_clean();
}

#[test]
fn where_jobs_take_most_a_twentieth_is_large() {
    let mut home = home_with_watcher();
    add_job(&mut home, "other");
    spend(&mut home, by_job("other"), 0, 57 * MILLION);
    run(RULE, &home).assert_warning("watch");

    spend(&mut home, by_job("other"), 0, 1000);
    run(RULE, &home).assert_clean();
}

#[test]
fn a_heavy_job_that_uses_what_it_carries_is_no_news() {
    let mut home = home_with_watcher();
    history(&mut home).tools.insert("web_search".to_owned());
    set_habits(&mut home, 50, 0);
    spend(&mut home, by_job("watch"), 0, 100 * MILLION);
    run(RULE, &home).assert_clean();
}

#[test]
fn silence_and_one_repeated_command_get_advice_and_no_fix() {
    let mut home = home_with_watcher();
    history(&mut home).tools.insert("web_search".to_owned());
    spend(&mut home, by_job("watch"), 0, 3 * MILLION);
    set_habits(&mut home, 51, 0);
    let finding = run(RULE, &home).assert_warning("watch");
    assert_says(&finding, "wake gate");
    assert_eq!(fix(&finding), None);

    set_habits(&mut home, 0, 51);
    assert_says(&run(RULE, &home).assert_warning("watch"), "no_agent");
}

#[test]
fn nine_runs_are_too_few_to_tell_what_it_needs() {
    let mut home = home_with_watcher();
    history(&mut home).runs = 9;
    run(RULE, &home).assert_clean();
}

#[test]
fn what_its_skill_requires_is_needed() {
    let mut home = home_with_watcher();
    edit(&mut home.jobs)[0].skills = strings(&["study/research"]);
    let mut research = skill("study/research");
    research.conditions.requires_toolsets = strings(&["web"]);
    edit(&mut home.reliance).used_skills.push(research);
    run(RULE, &home).assert_clean();
}

#[test]
fn a_cheap_or_a_paused_job_is_no_news() {
    let mut home = home_with_watcher();
    set_policy(&mut home, "prompt: {price: {input: 0.4}}");
    run(RULE, &home).assert_clean();

    set_policy(&mut home, "prompt: {price: {input: 0.5}}");
    assert_says(
        &run(RULE, &home).assert_warning("watch"),
        "100% of your bill",
    );

    edit(&mut home.jobs)[0].is_active = false;
    run(RULE, &home).assert_clean();
}

#[test]
fn after_a_repair_the_week_counts_at_the_new_size() {
    let mut home = home_with_watcher();
    set_today(
        &mut home,
        Requests::on("cron").tool("terminal", "terminal", 4_000),
    );
    set_habits(&mut home, 100, 0);
    run(RULE, &home).assert_warning("watch");

    add_change(&mut home, HOUR).predictions.push(Prediction {
        starter: by_job("watch"),
        bytes: 96_000,
        requests_a_month: 400,
        tokens_a_request: 30_000,
    });
    run(RULE, &home).assert_clean();
}

#[test]
fn namesakes_are_told_apart_by_their_id() {
    let mut home = home_with_watcher();
    add_job(&mut home, "watch").id = "other".to_owned();
    let finding = run(RULE, &home).assert_warning("watch");
    assert_eq!(
        fix(&finding),
        Some("toolsets-sync --job id-of-watch --apply")
    );
}

#[test]
fn unreadable_records_are_a_gap() {
    let mut home = home_with_watcher();
    home.jobs = unreadable();
    run(RULE, &home).assert_gap("spend", DENIED);
    home.spend = unreadable();
    run(RULE, &home).assert_gap("spend", DENIED);
}
