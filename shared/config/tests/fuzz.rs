//! Whatever the text, the loader and the editor answer without a panic, and an edit reads back as planned.

use lean_config::{Document, Edit};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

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
    "0x",
    "-.",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(std::env::var("FUZZ_CASES").map_or(5000, |cases| cases.parse().unwrap())) })]

    #[test]
    fn any_text(start in prop::sample::select(&["", "a:", "a:\n  b:", "a:\n  b:\n  - x\n  - ", "a: {b: [x, "][..]), pieces in prop::collection::vec(prop::sample::select(PIECES), 0..12)) {
        let text = start.to_owned() + &pieces.concat();
        let is_yaml = Document::parse(&text).is_ok();
        for value in [json!([]), json!(["x", "字"]), json!(false), json!({"c": ["on"]})] {
            for path in [&["a"][..], &["a", "b"]] {
                if let Ok(edited) = Edit::new(path, value.clone()).apply(&text) {
                    prop_assert!(is_yaml);
                    prop_assert_eq!(Document::parse(&edited).unwrap().root.at(path).to_json(), value.clone());
                }
            }
        }
    }
}
