//! Whatever the text, the loader and the editor answer without a panic, and an edit reads back as
//! planned.

use lean_config::{Document, Edit};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;
use std::cell::RefCell;

const USUAL_CASES: u32 = 12_000;
/// Refusing is always safe, so the test also demands that the editor does its work.
const LEAST_PERCENT_MADE: u32 = 85;

const STARTS: &[&str] = &["", "a:", "a:\n  b:", "a:\n  b:\n  - x\n  - ", "a: {b: [x, "];
const PIECES: &[&str] = &[
    "a",
    "b",
    "a:",
    "b:",
    "a: ",
    "b: ",
    "\n",
    "\n",
    "\n  ",
    "\n    ",
    "\r\n",
    "\r",
    "- ",
    "-",
    "[",
    "]",
    "{",
    "}",
    ", ",
    ",",
    " ",
    "\t",
    "# 字",
    "'",
    "\"",
    "&x ",
    "*x",
    "<<: ",
    "|",
    ">-",
    "? ",
    ": ",
    "!!str ",
    "!",
    "---",
    "...",
    "%",
    "\u{feff}",
    "字",
    "\u{85}",
    "\u{2028}",
    "\\",
    "~",
    "1:30",
    "2027-1-1 ",
    "2026-01-0",
    "x",
    "  ",
    " #",
    "0x",
    "-.",
];

/// The edits that had a place in their document and something to change there.
#[derive(Debug, Default)]
struct Outcomes {
    made: u32,
    refused: u32,
}

/// `FUZZ_CASES` asks for a longer run.
fn config() -> ProptestConfig {
    let cases = match std::env::var("FUZZ_CASES") {
        Ok(cases) => cases.parse().unwrap(),
        Err(_) => USUAL_CASES,
    };
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

fn texts() -> impl Strategy<Value = String> {
    let start = prop::sample::select(STARTS);
    let pieces = prop::collection::vec(prop::sample::select(PIECES), 0..14);
    (start, pieces).prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

fn edits() -> Vec<Edit> {
    let mut edits = Vec::new();
    for value in [
        json!([]),
        json!(["x", "字"]),
        json!(false),
        json!({"c": ["on"]}),
    ] {
        edits.push(Edit::new(&["a"], value.clone()));
        edits.push(Edit::new(&["a", "b"], value));
    }
    edits
}

/// No key can be set within a list or a scalar.
fn has_a_place(edit: &Edit, document: &Document) -> bool {
    (0..edit.path.len()).all(|depth| {
        let parent = document.root.at(&edit.path[..depth]);
        parent.is_map() || parent.is_null()
    })
}

fn check(edit: &Edit, text: &str, outcomes: &mut Outcomes) -> Result<(), TestCaseError> {
    let result = edit.apply(text);
    let Ok(before) = Document::parse(text) else {
        prop_assert!(result.is_err(), "what is not YAML is never edited");
        return Ok(());
    };
    let Ok(edited) = result else {
        if has_a_place(edit, &before) {
            outcomes.refused += 1;
        }
        return Ok(());
    };
    let after = Document::parse(&edited).unwrap();
    prop_assert_eq!(&after.root.at(&edit.path).to_json(), &edit.value);
    prop_assert_eq!(
        after.root.get("b").to_json(),
        before.root.get("b").to_json()
    );
    if edited != text {
        outcomes.made += 1;
    }
    Ok(())
}

#[test]
fn any_text_is_edited_as_planned_or_refused() {
    let edits = edits();
    let outcomes = RefCell::new(Outcomes::default());
    let result = TestRunner::new(config()).run(&texts(), |text| {
        for edit in &edits {
            check(edit, &text, &mut outcomes.borrow_mut())?;
        }
        Ok(())
    });
    result.unwrap();

    let outcomes = outcomes.into_inner();
    let tried = outcomes.made + outcomes.refused;
    assert!(
        outcomes.made * 100 > tried * LEAST_PERCENT_MADE,
        "{outcomes:?}"
    );
}
