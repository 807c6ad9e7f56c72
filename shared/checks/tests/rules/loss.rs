use crate::support::*;
use lean_snapshot::{Inventory, Names, Record, Snapshot, Spare, SpareContent};

const JOBS: &str = "loss/jobs";
const SKILLS: &str = "loss/skills";
const CONFIG: &str = "loss/config";
const TEXT: &str = "loss/text";
const PLUGIN: &str = "loss/plugin";
const RETURNED: &str = "skills/returned";

fn before(home: &mut Snapshot) -> &mut Inventory {
    edit(&mut home.baseline).inventory.get_or_insert_default()
}

fn today(home: &mut Snapshot) -> &mut Inventory {
    &mut edit(&mut home.belongings).inventory
}

fn numbered(count: usize) -> Names {
    (0..count).map(|number| format!("n{number}")).collect()
}

fn home_with_jobs(had: usize, has: usize) -> Snapshot {
    let mut home = healthy_home();
    let jobs = |count| {
        numbered(count)
            .into_iter()
            .map(|id| (id.clone(), format!("job-{id}")))
    };
    before(&mut home).jobs = jobs(had).collect();
    today(&mut home).jobs = jobs(has).collect();
    home
}

fn home_with_skills(had: usize, has: usize) -> Snapshot {
    let mut home = healthy_home();
    before(&mut home).skills = numbered(had);
    today(&mut home).skills = numbered(has);
    home
}

#[test]
fn much_at_once_is_a_loss() {
    for (had, has) in [(1, 0), (6, 4), (7, 4), (100, 91)] {
        run(JOBS, &home_with_jobs(had, has)).assert_clean();
    }
    for (had, has) in [(2, 0), (6, 3), (100, 90)] {
        run(JOBS, &home_with_jobs(had, has)).assert_warning("jobs.json");
    }
}

#[test]
fn the_copy_that_has_most_is_named() {
    let mut home = home_with_jobs(4, 0);
    for (path, count) in [("newest", 0), ("newer", 4), ("older", 4)] {
        edit(&mut home.spares).push(Spare {
            path: format!("/hermes/{path}/jobs.json").into(),
            content: SpareContent::Jobs(numbered(count)),
        });
    }
    let finding = run(JOBS, &home).assert_warning("jobs.json");
    assert_says(&finding, "4 of them: newer/jobs.json");
}

#[test]
fn one_skill_is_a_loss_if_it_was_used_lately() {
    let mut home = home_with_skills(30, 29);
    let used = |ago| Record {
        last_used: Some(now() - ago),
        ..Record::default()
    };
    edit(&mut home.skill_records)
        .usage
        .insert("n29".to_owned(), used(DAY * 14));
    run(SKILLS, &home).assert_clean();

    edit(&mut home.skill_records)
        .usage
        .insert("n29".to_owned(), used(DAY));
    assert_says(
        &run(SKILLS, &home).assert_warning("skills"),
        "In use lately: n29",
    );
}

#[test]
fn skills_that_were_archived_or_opted_out_of_are_not_lost() {
    let mut home = home_with_skills(30, 0);
    run(SKILLS, &home).assert_warning("skills");
    edit(&mut home.skill_records).archived = numbered(30);
    run(SKILLS, &home).assert_clean();

    let mut home = home_with_skills(30, 0);
    today(&mut home).refuses_bundled_skills = true;
    run(SKILLS, &home).assert_clean();
}

#[test]
fn a_skill_that_came_back_is_told_until_it_is_disabled() {
    let mut home = home_with_skills(3, 4);
    before(&mut home).deleted_skills = names(&["n3", "other"]);
    assert_eq!(
        run(RETURNED, &home).assert_warning("skills").details,
        ["n3"]
    );

    set_config(&mut home, "skills: {disabled: [n3]}");
    run(RETURNED, &home).assert_clean();
}

#[test]
fn a_migration_may_drop_sections_but_not_the_model() {
    let mut home = healthy_home();
    before(&mut home).config.sections = names(&["model", "a", "b", "c"]);
    today(&mut home).config.sections = names(&["model"]);
    run(CONFIG, &home).assert_error("sections");

    today(&mut home).config.version = Some(40);
    run(CONFIG, &home).assert_clean();
    today(&mut home).config.sections = names(&["a", "b", "c"]);
    run(CONFIG, &home).assert_error("sections");
}

#[test]
fn one_server_is_a_loss_if_it_was_used_lately() {
    let mut home = healthy_home();
    before(&mut home).config.servers = names(&["docs"]);
    run(CONFIG, &home).assert_clean();

    add_call(&mut home, "mcp__docs__find", "cli", DAY);
    run(CONFIG, &home).assert_warning("mcp_servers");
}

#[test]
fn memory_may_shrink_to_a_fifth_and_the_soul_to_anything_but_nothing() {
    for (name, least) in [("memories/USER.md", 200), (Inventory::SOUL, 1)] {
        let mut home = healthy_home();
        before(&mut home).texts.insert(name.to_owned(), 1000);
        today(&mut home).texts.insert(name.to_owned(), least);
        run(TEXT, &home).assert_clean();

        today(&mut home).texts.insert(name.to_owned(), least - 1);
        run(TEXT, &home).assert_warning(name);
    }
}

#[test]
fn a_plugin_that_went_is_lost_only_while_the_config_asks_for_it() {
    let mut home = home_with_config("plugins: {enabled: [bundled]}");
    before(&mut home).plugins = names(&["mine"]);
    run(PLUGIN, &home).assert_clean();

    set_config(&mut home, "plugins: {enabled: [bundled, mine]}");
    run(PLUGIN, &home).assert_warning("mine");
}

#[test]
fn hermes_tells_which_memory_providers_it_has() {
    let mut home = home_with_config("memory: {provider: honcho}");
    run(PLUGIN, &home).assert_clean();

    let facts = &mut edit(&mut home.measurement).as_mut().unwrap().facts;
    facts.memory_providers = Some(names(&["byterover"]));
    run(PLUGIN, &home).assert_warning("honcho");

    for provider in ["byterover", "Builtin"] {
        set_config(&mut home, &format!("memory: {{provider: {provider}}}"));
        run(PLUGIN, &home).assert_clean();
    }
}

#[test]
fn one_platforms_variables_may_go_but_not_most_of_the_file() {
    let mut home = healthy_home();
    before(&mut home).variables = numbered(2);
    run(CONFIG, &home).assert_clean();
    before(&mut home).variables = numbered(3);
    run(CONFIG, &home).assert_warning(".env");
}
