//! Tells a redundant copy from someone's notes, and keeps the skills index small.

use clap::Parser;
use lean_analysis::Tool;
use lean_checks::{config, skills};
use lean_gather::Measuring;
use lean_runner::{Common, Mode, Repairing, Setup, Work};
use lean_task::Task;
use lean_text::t;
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
    let cli = lean_runner::parse::<Cli>();
    let mut setup = Setup::new(Tool::SkillAudit, cli.common);
    setup.inputs = cli.folders;
    if !setup.inputs.is_empty() {
        setup.caveat = Some(|| t!("judged-for-hermes"));
    }
    if setup.flags.gate && !setup.inputs.is_empty() {
        setup.measuring = Measuring::Never;
    } else if setup.measuring == Measuring::CachedOrFresh {
        setup.measuring = Measuring::IfSkillsNeedIt;
    }
    let is_waking = !cli.wake.is_empty();
    let unasked_mode = if is_waking {
        Mode::Preview
    } else {
        Mode::Check
    };
    let task = if is_waking {
        Task::WakeSkills(cli.wake)
    } else {
        Task::TidySkills
    };
    let work = Work {
        mode: Mode::of(&cli.repairing).unwrap_or(unasked_mode),
        checks: [&[config::unparsable::CHECK], skills::CHECKS].concat(),
        views: lean_views::SKILLS.to_vec(),
        repairs: vec![task],
        ..Work::default()
    };
    lean_runner::run(setup, &work)
}
