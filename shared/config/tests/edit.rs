use lean_config::{Edit, Refusal};
use serde_json::{Value, json};

fn set(text: &str, path: &str, value: Value) -> Result<String, Refusal> {
    Edit::new(&path.split('.').collect::<Vec<_>>(), value).apply(text)
}

#[test]
fn only_the_target_changes() {
    for (before, path, value, after) in [
        (
            "a: [x, 'y', z]  # why\n",
            "a",
            json!(["y", "z"]),
            "a: ['y', z]  # why\n",
        ),
        (
            "a: [x, y, z]\n",
            "a",
            json!(["x", "off", "12306"]),
            "a: [x, \"off\", \"12306\"]\n",
        ),
        ("a: [x, y]\n", "a", json!([]), "a: []\n"),
        (
            "a: [\n  x,\n  y,  # 真\n  z\n]\n",
            "a",
            json!(["y"]),
            "a: [\n  y,  # 真\n]\n",
        ),
        (
            "a:\n- x\n- y # why\n# end\nb: 1\n",
            "a",
            json!(["z"]),
            "a:\n# - y # why\n- z\n# end\nb: 1\n",
        ),
        ("a: # why\n    - x\n    - y", "a", json!([]), "a: [] # why"),
        (
            "\u{feff}a:\r\n    b: 1\r\n\r\nc: 2\r\n",
            "a.d",
            json!(false),
            "\u{feff}a:\r\n    b: 1\r\n    d: false\r\n\r\nc: 2\r\n",
        ),
        (
            "a:   # later\nb: 1\n",
            "a.c.d",
            json!(["x"]),
            "a:   # later\n  c:\n    d: [x]\nb: 1\n",
        ),
        (
            "a: {b: 1}\n",
            "a.c.d",
            json!(true),
            "a: {b: 1, c: {d: true}}\n",
        ),
        ("a: {b: ~}\n", "a.b.c", json!(1), "a: {b: {c: 1}}\n"),
        ("a: '[\"x\"]' # why\n", "a", json!(["x"]), "a: [x] # why\n"),
        ("a: [x]\na: [y]\n", "a", json!(["z"]), "a: [x]\na: [z]\n"),
        (
            "a:\n  b: |\n    text\n\nc: 1\n",
            "a.d",
            json!(1),
            "a:\n  b: |\n    text\n  d: 1\n\nc: 1\n",
        ),
        ("# nothing yet", "a", json!(1), "# nothing yet\na: 1"),
        (
            "",
            "a.b",
            json!("two\nlines"),
            "a:\n  b: \"two\\u000alines\"\n",
        ),
    ] {
        assert_eq!(
            set(before, path, value.clone()).as_deref(),
            Ok(after),
            "{before}"
        );
        assert_eq!(
            set(after, path, value).as_deref(),
            Ok(after),
            "a second edit changes nothing"
        );
    }
}

#[test]
fn what_would_change_more_than_planned_is_refused() {
    let shared = "a: &tools [x, y]\nb: *tools\nc: &base {d: 1}\ne: {<<: *base}\n";
    for path in ["a", "b", "e.d"] {
        assert_eq!(
            set(shared, path, json!(["x"])),
            Err(Refusal::Shared),
            "{path}"
        );
    }
    assert_eq!(
        set("a: |\n  no final newline", "b", json!(1)),
        Err(Refusal::Unsafe)
    );
    assert_eq!(set("a: text\n", "a.b", json!(1)), Err(Refusal::Unsafe));
}
