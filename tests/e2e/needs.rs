//! Parts pile up in one snapshot, so an earlier check can hide that a later one does not declare
//! what it reads. Here each check, view and repair gets a session of its own.

use crate::sandbox::{AGENT, days_ago};
use crate::troubled::TroubledHome;
use lean_analysis::Tool;
use lean_home::Home;
use lean_report::Report;
use lean_runner::{Common, Format, Session, Setup};
use lean_task::{BaselinePart, Exceptions, Removals, Restoring, Task};

fn every_task() -> Vec<Task> {
    let removals = |idle| Removals {
        names: vec!["browser".into(), "docs".into()],
        platforms: Vec::new(),
        idle,
    };
    let exceptions = Exceptions {
        rule: "logs/broken".into(),
        subjects: vec!["stt".into()],
    };
    let mut tasks = vec![
        Task::SyncAll,
        Task::SyncUnasked,
        Task::SyncPlatforms(vec!["telegram".into()]),
        Task::MendLists,
        Task::Drop(removals(false)),
        Task::Drop(removals(true)),
        Task::Drop(Removals {
            platforms: vec!["cli".into()],
            ..removals(true)
        }),
        Task::DeferIdle,
        Task::FitJobs(vec!["backup".into()]),
        Task::Restore(Restoring {
            names: vec!["docs".into()],
            platforms: Vec::new(),
            jobs: Vec::new(),
        }),
        Task::InitPolicy,
        Task::TidySkills,
        Task::WakeSkills(vec!["deploy".into()]),
        Task::RetireCopies(vec!["deploy".into()]),
        Task::TrimLogs {
            only: None,
            keep_tail: None,
        },
        Task::SwitchOff(vec!["stt".into()]),
        Task::Accept(exceptions.clone()),
        Task::RemoveExceptions(exceptions),
    ];
    tasks.extend(BaselinePart::ALL.map(Task::UpdateBaseline));
    tasks
}

/// Gives the findings and gaps of all checks and views. A repair that reads too much panics.
fn run_each_alone(home: &TroubledHome) -> Report {
    let flags = Common {
        agent: Some(AGENT.into()),
        now: Some(days_ago(0.0)),
        format: Format::Html,
        ..Common::default()
    };
    let mut setup = Setup::new(Tool::WeeklyCheckup, flags);
    setup.candidate = Some(AGENT.into());
    let open = || Session::open(&setup, Home::at(&home.sandbox.home), &mut Report::default());

    let mut report = Report::default();
    for check in lean_checks::all() {
        open().run_checks(&[check], &mut report);
    }
    for view in [&lean_views::weekly(), lean_views::UPGRADE].concat() {
        open().draw(&[view], &mut report);
    }
    for task in every_task() {
        let mut session = open();
        let needs = lean_repair::needs(&task, &session.snapshot().policy);
        let input = session.input(&needs);
        if let Ok(mut plan) = lean_repair::plan(&task, input, false) {
            plan.note_pending(input.snapshot).unwrap();
        }
    }
    for gap in &report.gaps {
        assert!(!gap.cause.contains("not declared"), "{gap:?}");
    }
    report
}

#[test]
fn nothing_reads_a_part_that_it_has_not_declared() {
    let home = TroubledHome::new();
    let policy = home.sandbox.read("lean/policy.yaml") + "skills: {tiers: {}}\n";
    home.sandbox.write("lean/policy.yaml", policy);
    let report = run_each_alone(&home);
    for family in [
        "config/",
        "prompt/",
        "toolsets/",
        "skills/",
        "logs/",
        "cron/",
        "disk/",
    ] {
        assert!(
            report
                .problems()
                .any(|finding| finding.rule.starts_with(family)),
            "{family}"
        );
    }

    for file in [
        "config.yaml",
        "state.db",
        "cron/jobs.json",
        "lean/baseline.json",
    ] {
        home.sandbox.write(file, "{ [ damaged");
    }
    assert!(
        run_each_alone(&home)
            .problems()
            .any(|finding| finding.rule == "config/unparsable")
    );
}
