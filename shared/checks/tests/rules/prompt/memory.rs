use crate::support::*;
use lean_snapshot::{MemoryFile, Part, Snapshot};

const RULE: &str = "prompt/memory-full";

fn memory(characters: u64) -> MemoryFile {
    MemoryFile {
        name: "MEMORY.md",
        cap_setting: "memory_char_limit",
        characters,
        cap: 1000,
    }
}

fn home_with(file: MemoryFile) -> Snapshot {
    let mut home = healthy_home();
    home.memory = Part::Present(vec![file]);
    home
}

#[test]
fn memory_is_a_note_from_85_percent_of_its_cap() {
    run(RULE, &home_with(memory(849))).assert_clean();
    run(RULE, &home_with(memory(850))).assert_note("MEMORY.md");
}

#[test]
fn one_refused_write_makes_it_a_warning() {
    let mut home = home_with(memory(850));
    home.refused_writes = Part::Present(1);
    assert_says(
        &run(RULE, &home).assert_warning("MEMORY.md"),
        "memory_char_limit",
    );
}

#[test]
fn an_empty_file_with_no_room_is_not_full() {
    run(
        RULE,
        &home_with(MemoryFile {
            cap: 0,
            ..memory(0)
        }),
    )
    .assert_clean();
}

#[test]
fn unreadable_memory_is_a_gap() {
    let mut home = healthy_home();
    home.memory = unreadable();
    run(RULE, &home).assert_gap("prompt", DENIED);
}
