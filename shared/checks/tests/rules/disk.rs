use crate::support::*;
use lean_snapshot::{DiskUse, Heap, LowestDisk, Part, Snapshot, Space, SpaceBaseline, Weight};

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

/// Each heap by its path and gibibytes, of which those at the top make the whole.
fn space(heaps: &[(&str, u64)]) -> Space {
    let mut space = Space::default();
    for &(path, size) in heaps {
        let bytes = size * GIB;
        space.heaps.push(Heap {
            pattern: path.into(),
            shown: path.into(),
            members: if path.contains('*') { 12 } else { 1 },
            weight: Weight { bytes, files: 12 },
        });
        if !path.contains('/') {
            space.home_bytes += bytes;
        }
    }
    space
}

fn with_heaps(before: &[(&str, u64)], today: &[(&str, u64)]) -> Snapshot {
    let mut home = healthy_home();
    let before = space(before);
    let sizes = before
        .heaps
        .iter()
        .map(|heap| (heap.key(), heap.weight.bytes));
    edit(&mut home.baseline).space = Some(SpaceBaseline {
        heaps: sizes.collect(),
        home_bytes: before.home_bytes,
        ..SpaceBaseline::default()
    });
    home.space = Part::Present(Some(space(today)));
    home
}

#[test]
fn a_heap_is_found_inside_a_folder_that_has_not_doubled() {
    let today = [("work", 12), ("work/out", 2), ("work/out/frame-*.png", 2)];
    let home = with_heaps(&[("work", 10)], &today);
    assert_says(
        &run(RULE, &home).assert_warning("work/out/frame-*.png"),
        "12 alike",
    );
}

#[test]
fn a_heap_is_hidden_neither_by_a_deletion_nor_by_a_known_neighbour() {
    run(RULE, &with_heaps(&[("old", 9)], &[("core.*", 3)])).assert_warning("core.*");
    let today = [("cron", 4), ("cron/mine", 2), ("cron/output", 2)];
    run(RULE, &with_heaps(&[], &today)).assert_warning("cron/mine");
}

#[test]
fn what_was_moved_or_has_a_rule_of_its_own_is_no_heap() {
    run(RULE, &with_heaps(&[("old", 3)], &[("new", 3)])).assert_clean();
    run(RULE, &with_heaps(&[], &[("cron", 3), ("cron/output", 3)])).assert_clean();
    run(RULE, &with_heaps(&[], &[("hermes-agent", 3)])).assert_clean();
}

#[test]
fn without_a_baseline_only_a_huge_heap_of_like_names_speaks() {
    let mut home = healthy_home();
    home.space = Part::Present(Some(space(&[("films", 90), ("core.*", 2), ("dump-*", 1)])));
    run(RULE, &home).assert_warning("core.*");
}
