use crate::support::*;
use lean_snapshot::{DiskUse, LowestDisk, Part, Snapshot, Weight};

const RULE: &str = "disk/growth";
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

fn database(bytes: u64) -> DiskUse {
    DiskUse::from([("state.db".to_owned(), Weight { bytes, files: 1 })])
}

fn small_files(part: &str, files: u64) -> DiskUse {
    DiskUse::from([(part.to_owned(), Weight { bytes: MIB, files })])
}

fn grown(before: DiskUse, today: DiskUse) -> Snapshot {
    let mut home = healthy_home();
    edit(&mut home.baseline).disk = Some(before);
    home.disk = Part::Present(today);
    home
}

#[test]
fn without_a_baseline_a_part_speaks_from_two_gibibytes() {
    let mut home = healthy_home();
    home.disk = Part::Present(database(2 * GIB - 1));
    run(RULE, &home).assert_clean();

    home.disk = Part::Present(database(2 * GIB));
    run(RULE, &home).assert_warning("state.db");
}

#[test]
fn a_large_part_may_double() {
    run(RULE, &grown(database(GIB), database(2 * GIB))).assert_clean();

    let home = grown(database(GIB), database(2 * GIB + 1));
    let finding = run(RULE, &home).assert_warning("state.db");
    assert_eq!(keep(&finding), Some("log-inspect --update-baseline"));
}

#[test]
fn a_small_part_speaks_from_256_mebibytes_of_growth() {
    run(RULE, &grown(database(MIB), database(257 * MIB - 1))).assert_clean();
    run(RULE, &grown(database(MIB), database(257 * MIB))).assert_warning("state.db");
}

#[test]
fn the_policy_sets_both_limits() {
    let mut home = grown(database(100 * MIB), database(111 * MIB));
    set_policy(&mut home, "disk: {tolerance: 10%, min_growth: 1 MiB}");
    run(RULE, &home).assert_warning("state.db");
}

#[test]
fn cron_output_speaks_from_a_thousand_more_files() {
    let before = small_files("cron/output", 10);
    let home = grown(before.clone(), small_files("cron/output", 1009));
    run(RULE, &home).assert_clean();

    let home = grown(before, small_files("cron/output", 1010));
    run(RULE, &home).assert_warning("cron/output");
}

#[test]
fn the_files_of_other_parts_are_not_counted() {
    let home = grown(small_files("cache", 10), small_files("cache", 5000));
    run(RULE, &home).assert_clean();
}

#[test]
fn growth_counts_from_the_lowest_point_since_the_baseline() {
    let mut home = grown(database(GIB), database(GIB));
    edit(&mut home.history).lowest_disk = Some(LowestDisk {
        baseline: database(GIB),
        lowest: database(MIB),
    });
    run(RULE, &home).assert_warning("state.db");
}

#[test]
fn an_unreadable_disk_is_a_gap() {
    let mut home = healthy_home();
    home.disk = unreadable();
    run(RULE, &home).assert_gap("disk", DENIED);
}

#[test]
fn an_unreadable_history_is_a_gap_and_the_baseline_still_counts() {
    let mut home = grown(database(MIB), database(GIB));
    home.history = unreadable();
    run(RULE, &home)
        .take_gap("history", DENIED)
        .assert_warning("state.db");
}
