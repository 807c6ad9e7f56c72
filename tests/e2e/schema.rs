//! What `--json` prints, against the published schema.

use crate::troubled::TroubledHome;
use serde_json::{Value, json};

const TOOLS: [&str; 5] = [
    "prompt-size",
    "toolsets-sync",
    "skill-audit",
    "log-inspect",
    "weekly-checkup",
];

struct Schema {
    compiled: boon::Schemas,
    root: boon::SchemaIndex,
}

impl Schema {
    fn published() -> Self {
        const NAME: &str = "urn:hermes-lean:report";
        let source = serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
        let mut compiler = boon::Compiler::new();
        compiler.enable_format_assertions();
        compiler.add_resource(NAME, source).unwrap();
        let mut compiled = boon::Schemas::new();
        let root = compiler.compile(NAME, &mut compiled).unwrap();
        Self { compiled, root }
    }

    fn validate(&self, report: &Value) -> Result<(), String> {
        let outcome = self.compiled.validate(report, self.root);
        outcome.map_err(|error| format!("{error:#}"))
    }

    #[track_caller]
    fn valid_report(&self, home: &TroubledHome, line: &str) -> Value {
        let run = home.run(&format!("{line} --json"));
        let report = serde_json::from_str(&run.out).unwrap();
        if let Err(error) = self.validate(&report) {
            panic!("{line}: {error}");
        }
        report
    }
}

#[test]
fn every_tools_json_fits_the_schema_and_a_wrong_type_does_not() {
    let schema = Schema::published();
    let home = TroubledHome::new();
    // A profile that cannot be checked brings gaps into the reports.
    home.sandbox.write("profiles/work/config.yaml", "a: [");

    for tool in TOOLS {
        let plain = schema.valid_report(&home, tool);
        assert!(plain["findings"][0].is_object(), "{tool}");
        schema.valid_report(&home, &format!("{tool} --show"));
        let all = schema.valid_report(&home, &format!("{tool} --all-profiles"));
        assert!(all["profiles"].is_object(), "{tool}");
    }
    let logs = schema.valid_report(&home, "log-inspect --lines");
    assert!(logs["logs"]["groups"][0]["lines"][0].is_u64());
    let preview = schema.valid_report(&home, "toolsets-sync --drop docs --diff");
    assert!(preview["diff"][0].is_string());
    let repair = schema.valid_report(&home, "toolsets-sync --drop docs --apply");
    assert!(repair["saving"]["cli"].is_i64());

    for (report, place, wrong) in [
        (&logs, "/findings/0/subject", json!(7)),
        (&logs, "/logs/groups/0/lines/0", json!("7")),
        (&repair, "/saving/cli", json!("3 KB")),
    ] {
        let mut spoiled = report.clone();
        *spoiled.pointer_mut(place).unwrap() = wrong;
        let error = schema.validate(&spoiled).unwrap_err();
        assert!(error.contains(place), "{error}");
    }
}
