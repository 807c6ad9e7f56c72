use crate::support::*;
use lean_snapshot::{Snapshot, SpaceBaseline, Volume};

const RULE: &str = "disk/full";
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

fn home_with_volume(total: u64, free: u64) -> Snapshot {
    let mut home = healthy_home();
    edit(&mut home.space).get_or_insert_default().volume = Volume { total, free };
    home
}

fn set_ten_days_ago(home: &mut Snapshot, total: u64, free: u64) {
    edit(&mut home.baseline).space = Some(SpaceBaseline {
        taken: now() - DAY * 10,
        volume: Volume { total, free },
        ..SpaceBaseline::default()
    });
}

#[test]
fn a_volume_is_full_with_little_room_by_share_and_by_size() {
    run(RULE, &home_with_volume(GIB, 200 * MIB)).assert_clean();
    run(RULE, &home_with_volume(8000 * GIB, 100 * GIB)).assert_clean();
    run(RULE, &home_with_volume(GIB, 100 * MIB)).assert_warning("volume");
    run(RULE, &home_with_volume(GIB, 10 * MIB)).assert_error("volume");
}

#[test]
fn a_volume_with_no_room_for_more_files_is_full_too() {
    let mut home = home_with_volume(GIB, GIB);
    edit(&mut home.space).get_or_insert_default().files_left = Some(12);
    assert_says(&run(RULE, &home).assert_warning("volume"), "12 more files");
}

#[test]
fn the_pace_tells_when_it_will_be_full() {
    let mut home = home_with_volume(100 * GIB, 21 * GIB);
    set_ten_days_ago(&mut home, 100 * GIB, 31 * GIB);
    assert_says(&run(RULE, &home).assert_warning("volume"), "about 21 days");

    set_ten_days_ago(&mut home, 100 * GIB, 30 * GIB);
    run(RULE, &home).assert_clean();
}

#[test]
fn one_large_download_is_no_pace_once_a_week_has_been_flat() {
    let mut home = home_with_volume(100 * GIB, 21 * GIB);
    set_ten_days_ago(&mut home, 100 * GIB, 60 * GIB);
    edit(&mut home.history).runs.push(lean_snapshot::Run {
        time: now() - DAY * 7,
        problems: 0,
        gaps: 0,
        totals: Default::default(),
        disk: None,
        volume: Some(Volume {
            total: 100 * GIB,
            free: 21 * GIB,
        }),
        spending: None,
    });
    run(RULE, &home).assert_clean();
}

#[test]
fn another_volume_gives_no_pace() {
    let mut home = home_with_volume(100 * GIB, 21 * GIB);
    set_ten_days_ago(&mut home, 900 * GIB, 800 * GIB);
    run(RULE, &home).assert_clean();
}
