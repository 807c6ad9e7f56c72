use lean_config::{Document, Duplicate};
use serde_json::{Value, json};

fn read(text: &str) -> Value {
    Document::parse(text).unwrap().root.to_json()
}

#[test]
fn scalars_have_the_types_of_yaml_1_1() {
    let cases = json!({
        "off": false, "Yes": true, "oN": "oN", "y": "y", "'off'": "off", "~": null, "": null,
        "010": 8, "0o10": "0o10", "09": "09", "0x1F": 31, "-1_000": -1000, "12:30": 750, "12:75": "12:75",
        "1e3": "1e3", "1.0e3": "1.0e3", "1.0e+3": 1000.0, ".5": 0.5, "-.5": "-.5", "1.2.3": "1.2.3",
        "2026-01-01": "2026-01-01", "2026-13": "2026-13", "!!str 12": "12",
    });
    for (text, expected) in cases.as_object().unwrap() {
        assert_eq!(&read(&format!("key: {text}\n"))["key"], expected, "{text}");
    }
}

#[test]
fn a_caller_gets_only_its_sections() {
    let text = "\u{feff}agent:\r\n  toolsets: [decoy]\r\nkey: secret\r\ntoolsets: [真]\r\n";
    let document = Document::sections(text, &["toolsets"]).unwrap();
    assert_eq!(document.root.to_json(), json!({"toolsets": ["真"]}));
    assert_eq!(document.root.get("toolsets").line, 4);
    assert!(
        Document::sections("agent:\n  toolsets: [decoy]\n", &["toolsets"])
            .unwrap()
            .root
            .get("toolsets")
            .is_null()
    );
}

#[test]
fn the_last_of_a_repeated_key_wins_and_both_lines_are_kept() {
    let document = Document::parse("a: {x: 1}\nb: 2\na: {y: 2}\n").unwrap();
    assert_eq!(document.root.to_json(), json!({"a": {"y": 2}, "b": 2}));
    assert_eq!(
        document.duplicates,
        [Duplicate {
            path: vec!["a".into()],
            ignored_line: 1,
            line: 3
        }]
    );
}

#[test]
fn anchors_reach_across_sections_and_own_keys_beat_merged_ones() {
    let text =
        "one: &one {a: 1, b: 1}\ntwo: &two {b: 2, c: 2}\nmine:\n  a: 0\n  <<: [*one, *two]\n";
    let document = Document::sections(text, &["mine"]).unwrap();
    assert_eq!(
        document.root.to_json(),
        json!({"mine": {"a": 0, "b": 1, "c": 2}})
    );
}

#[test]
fn what_pyyaml_rejects_is_rejected_with_its_line_and_without_its_text() {
    for bad in [
        "b: [hunter2",
        "b: hunter2: x",
        "b: *hunter2",
        "b: !hunter2 x",
        "b: !!python/name:hunter2 x",
        "b: [--port, :8080]",
        "b: [!hunter2, x]",
        "b: =",
        "b: 2026-13-45",
        "b: [${hunter2}]",
        "b: [&hunter2 1, &hunter2 2]",
        "b: hunter2\u{7}",
        "---\nb: hunter2",
    ] {
        let error = Document::parse(&format!("a: 1\n{bad}")).unwrap_err();
        assert_eq!(error.line, 2, "{bad}: {error}");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused() {
    let mut nested = "a0: &a0 [x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..12 {
        nested += &format!(
            "a{level}: &a{level} [{}]\n",
            vec![format!("*a{}", level - 1); 8].join(",")
        );
    }
    let flat = format!("a: &a {}\nb: [{}]", "x".repeat(25_000), "*a,".repeat(8_000));
    for bomb in [nested, flat, "[".repeat(50_000), "- ".repeat(200)] {
        assert!(Document::parse(&bomb).is_err());
    }
}

#[test]
fn only_tabs_between_tokens_are_noted() {
    let document = Document::parse("a: 1\t# x\nb: 'x\ty'\nc: |\n  x\ty\n# x\ty\n").unwrap();
    assert_eq!(document.tab_lines, [1]);
}
