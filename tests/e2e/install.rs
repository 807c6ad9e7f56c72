//! `install`, `status` and `uninstall`, with a stand-in for crontab. The real schedulers are among
//! the live tests.

use crate::sandbox::{Run, Sandbox};

pub const KEEPS_TABLE: &str =
    r#"if [ "$1" = -l ]; then cat "$HERMES_HOME/table"; else cat > "$HERMES_HOME/table"; fi"#;

pub fn with_crontab(script: &str) -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox
        .write("path/crontab", format!("#!/bin/sh\n{script}\n"))
        .write("table", "1 2 3 4 5 mine\n");
    Run::of(&mut sandbox.shell("chmod +x \"$HERMES_HOME/path/crontab\"")).is_silent();
    sandbox
}

pub fn checkup(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(&format!(
        "env PATH=\"$HERMES_HOME/path:$PATH\" weekly-checkup {arguments}"
    ))
}

#[test]
fn installing_twice_leaves_one_line_and_status_notices_silence() {
    let sandbox = with_crontab(KEEPS_TABLE);
    checkup(&sandbox, "install --via crontab").says("nobody would be told");
    checkup(&sandbox, "install --via crontab --deliver telegram")
        .says("not a chat platform in use");
    checkup(&sandbox, "install --via crontab --deliver local")
        .says("Saved the baseline")
        .says("2027-03-07 09:00");
    checkup(
        &sandbox,
        "install --via crontab --deliver local --schedule '30 8 * * MON' --lang zh",
    )
    .lacks("基线")
    .says("2027-03-08 08:30");
    let table = sandbox.read("table");
    let [mine, ours] = table.lines().collect::<Vec<_>>()[..] else {
        panic!("{table}")
    };
    assert_eq!(mine, "1 2 3 4 5 mine");
    checkup(&sandbox, "status --gate").exits(0);
    checkup(
        &sandbox,
        "status --gate --lang en --now 2027-03-09T00:00:00Z",
    )
    .exits(1)
    .says("was due on 2027-03-08");
    crate::weeks::failing_jobs(&sandbox, &["backup"]);
    Run::of(
        sandbox
            .shell(ours.strip_prefix("30 8 * * 1").unwrap())
            .env_remove("HERMES_HOME"),
    )
    .says("定时任务 backup");
    checkup(&sandbox, "uninstall");
    assert_eq!(sandbox.read("table"), "1 2 3 4 5 mine\n");
}

#[test]
fn a_crontab_that_cannot_be_read_is_not_replaced() {
    let sandbox = with_crontab(
        r#"if [ "$1" = -l ]; then echo denied >&2; exit 1; else cat > "$HERMES_HOME/table"; fi"#,
    );
    checkup(&sandbox, "install --via crontab --deliver local")
        .says("Could not finish")
        .says("denied");
    assert_eq!(sandbox.read("table"), "1 2 3 4 5 mine\n");
}

#[test]
fn the_wrapper_explains_a_missing_program() {
    let wrapper = concat!(
        "PATH=/nowhere /bin/bash '",
        env!("CARGO_MANIFEST_DIR"),
        "/cron/weekly-checkup.sh'"
    );
    Run::of(&mut Sandbox::new("").shell(wrapper))
        .exits(0)
        .says("weekly-checkup is missing");
}
