//! The schema of the JSON format follows the types.

use lean_report::Document;
use lean_views::AllSections;
use std::path::Path;

/// `UPDATE=1 cargo test` writes it anew.
#[test]
fn the_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/report.schema.json");
    let schema =
        serde_json::to_string_pretty(&schemars::schema_for!(Document<AllSections>)).unwrap() + "\n";
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema);
}
