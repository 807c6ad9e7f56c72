//! The schema and the commented sample follow the types.

use lean_policy::Policy;
use std::path::{Path, PathBuf};

fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(name)
}

/// `UPDATE=1 cargo test` writes it anew.
#[test]
fn the_schema_is_current() {
    let path = in_repository("docs/policy.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Policy)).unwrap() + "\n";
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema);
}

#[test]
fn the_sample_is_valid_and_has_every_key() {
    let sample = std::fs::read_to_string(in_repository("baselines/policy.yaml")).unwrap();
    Policy::parse(&sample, Path::new("sample")).unwrap();
    let schema = schemars::schema_for!(Policy).to_value();
    for section in schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema])
    {
        for (key, _) in section["properties"].as_object().into_iter().flatten() {
            assert!(sample.contains(&format!("{key}:")), "{key}");
        }
    }
}
