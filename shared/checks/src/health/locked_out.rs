//! Files that the gateway's user cannot read or write, usually after something ran as root.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Offer, Severity};
use lean_snapshot::{LockedOut, Need, Owner};
use lean_text::{list, path as shown, t};

const RULE: &str = "files/locked-out";
pub const CHECK: Check = Check::new("files", &[RULE], judge).needs(&[Need::Access]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(LockedOut { owner, paths }) = snapshot.locked_out.get()? else {
        return Ok(());
    };
    let Owner { user, group } = *owner;
    let names = list(paths.iter().map(|path| snapshot.home.relative(path)));
    // With `-h`, a link that the owner has put in a file's place gives away nothing of root's.
    let mut words = vec![
        "chown".to_owned(),
        "-hR".to_owned(),
        format!("{user}:{group}"),
    ];
    words.extend(paths.iter().map(shown));
    let command = input.shell.other_command(words.iter().map(String::as_str));
    verdict.add(
        Finding::new(
            RULE,
            Severity::Error,
            "owner",
            t!("locked-out", user, names),
        )
        .detail(t!("locked-out-cause"))
        .fix(Offer::to_type(command)),
    );
    Ok(())
}
