//! Tells a redundant copy from someone's notes, and keeps the skills index small.

use clap::Parser;
use lean_checks::{Draft, config, skills};
use lean_runner::{Common, Measuring, Repair, Repairing};
use std::path::PathBuf;
use std::process::ExitCode;

/// Finds skills that are duplicated, cannot load or are never used, and removes redundant copies.
#[derive(Parser)]
#[command(name = "skill-audit", version)]
struct Cli {
    /// Audit these folders instead of a home
    #[arg(value_name = "DIR", conflicts_with_all = ["home", "profile", "all_profiles", "apply", "rollback", "wake"])]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    repairing: Repairing,
    /// List an archived skill again
    #[arg(
        long,
        value_name = "NAME",
        allow_hyphen_values = true,
        conflicts_with = "rollback"
    )]
    wake: Vec<String>,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let mut cli = lean_runner::parse::<Cli>();
    cli.common.inputs = cli.folders;
    cli.repairing.diff |= !cli.repairing.apply && !cli.wake.is_empty();
    lean_runner::run(&cli.common, &|session, report| {
        // A gate's answer must not depend on what another tool has left in the cache.
        if cli.common.gate && !cli.common.inputs.is_empty() {
            session.set_measuring(Measuring::Never);
        } else if cli.common.fresh || cli.common.gate {
            session.set_measuring(Measuring::Fresh);
        } else if !skills::needs_dialect(&session.snapshot).unwrap_or(false) {
            // Skills that cannot be read are reported by the checks.
            session.set_measuring(Measuring::CachedOnly);
        }
        let plan = |draft: &mut Draft| skills::repair(draft, &cli.wake);
        session.repair(
            &cli.repairing,
            &Repair {
                tool: "skill-audit",
                grant: false,
                plans: &[&plan],
            },
            report,
        );
        if cli.common.wants_findings(&cli.repairing, report) {
            session.check(
                &[&[config::unparsable::CHECK], skills::CHECKS].concat(),
                report,
            );
        }
        Ok(())
    })
}
