//! `install`, `status` and `uninstall`.

mod crontab;
mod hermes;
mod schedule;
mod systemd;
mod target;
mod wrapper;

pub use hermes::own_jobs;

use anyhow::{Result, ensure};
use lean_checks::history::History;
use lean_home::gateway::Gateway;
use lean_home::install::Runtime;
use lean_home::{Time, files, local_time, owner};
use lean_report::{Finding, Report, Severity};
use lean_runner::{Common, Session};
use lean_store::Store;
use lean_text::{Language, path as shown, t};
use schedule::Schedule;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const FILE: &str = "install.json";
const FORMAT: u32 = 1;

/// What is left out stays as the last `install` set it.
#[derive(clap::Args)]
pub struct Options {
    /// The scheduler [default: hermes where there is one, else crontab]
    #[arg(long, value_enum)]
    via: Option<Via>,
    /// Five cron fields [default: 0 9 * * 0]
    #[arg(long, value_name = "CRON")]
    schedule: Option<Schedule>,
    /// A platform, `platform:chat_id`, or `local` for no chat [default: the home's chat channel]
    #[arg(long, value_name = "TARGET")]
    deliver: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Via {
    Hermes,
    Crontab,
    Systemd,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Installed {
    format: u32,
    via: Via,
    schedule: Schedule,
    deliver: String,
    wrapper: PathBuf,
    program: PathBuf,
    since: Time,
    #[serde(default)]
    all_profiles: bool,
}

impl Installed {
    pub fn read(store: &Store) -> Result<Option<Self>> {
        files::versioned(&store.dir.join(FILE), FORMAT)
    }

    /// The chats to which the checkup has to send its message itself.
    pub fn own_targets(&self) -> Vec<String> {
        self.deliver
            .split(',')
            .filter(|target| self.via != Via::Hermes && *target != target::LOCAL)
            .map(str::to_owned)
            .collect()
    }

    /// For a sample, which no scheduler carries.
    pub fn sent_by_ourselves(self) -> Self {
        Self {
            via: Via::Crontab,
            ..self
        }
    }

    fn add(&self, session: &Session, report: &mut Report) -> Result<()> {
        match self.via {
            Via::Hermes => hermes::add(session, self),
            Via::Crontab => crontab::set(&self.wrapper, Some(&self.schedule)),
            Via::Systemd => systemd::add(self, report),
        }
    }

    fn remove(&self, session: &Session) -> Result<()> {
        match self.via {
            Via::Hermes => hermes::remove(session),
            Via::Crontab => crontab::set(&self.wrapper, None),
            Via::Systemd => systemd::remove(self),
        }
    }

    fn is_active(&self, session: &Session) -> Result<bool> {
        match self.via {
            Via::Hermes => Ok(own_jobs(session)?.iter().any(|job| job.is_active)),
            Via::Crontab => crontab::has(&self.wrapper),
            Via::Systemd => Ok(systemd::is_enabled(self)),
        }
    }

    /// Hermes's jobs follow its `timezone` setting.
    fn zone(&self, session: &Session) -> Option<chrono_tz::Tz> {
        let from_config = || {
            session
                .snapshot
                .settings()
                .ok()?
                .at(&["timezone"])
                .str()
                .map(str::to_owned)
        };
        session
            .snapshot
            .variables()
            .ok()?
            .get("HERMES_TIMEZONE")
            .or_else(from_config)?
            .trim()
            .parse()
            .ok()
            .filter(|_| self.via == Via::Hermes)
    }

    fn describe(&self, session: &Session, report: &mut Report) {
        let via = ["Hermes cron", "crontab", "systemd"][self.via as usize];
        report.actions.push(t!(
            "scheduled-with",
            via,
            schedule = self.schedule.to_string(),
            deliver = &self.deliver
        ));
        let next = self
            .schedule
            .after(session.snapshot.now, self.zone(session));
        report.actions.push(t!(
            "next-runs",
            times = lean_text::list(next.iter().map(|(_, spelled)| spelled))
        ));
        if self.via == Via::Hermes && !matches!(session.snapshot.gateway(), Ok(Gateway::Running(_)))
        {
            report.actions.push(t!("needs-gateway"));
        }
    }
}

pub fn install(
    options: &Options,
    common: &Common,
    session: &mut Session,
    report: &mut Report,
) -> Result<()> {
    ensure!(report.gaps.is_empty(), t!("needs-policy"));
    let has_hermes = session
        .snapshot
        .install()
        .is_ok_and(|install| install.runtime != Runtime::LeanAgent);
    let earlier = Installed::read(&session.store)?;
    let common = &Common {
        all_profiles: common.all_profiles
            || earlier.as_ref().is_some_and(|earlier| earlier.all_profiles),
        ..common.clone()
    };
    let schedule = options
        .schedule
        .clone()
        .or(earlier.as_ref().map(|earlier| earlier.schedule.clone()));
    let schedule = schedule.map_or_else(|| "0 9 * * 0".parse().map_err(anyhow::Error::msg), Ok)?;
    let via = options
        .via
        .or(earlier.as_ref().map(|earlier| earlier.via))
        .unwrap_or(if has_hermes {
            Via::Hermes
        } else {
            Via::Crontab
        });
    let deliver = target::choose(
        &session.snapshot,
        options
            .deliver
            .as_deref()
            .or(earlier.as_ref().map(|earlier| earlier.deliver.as_str())),
    )?;
    if via == Via::Hermes || deliver != target::LOCAL {
        session.snapshot.install()?;
    }
    first_baselines(common, session, report)?;
    session.edit_policy(|policy| policy.set(&["lang"], Language::current().code()))?;
    // With `--agent none` there is nothing to remember.
    let _ = session.remember_launch();

    let _lock = session.store.lock()?;
    let folder = if via == Via::Hermes {
        session.snapshot.home.join("scripts")
    } else {
        std::path::absolute(&session.store.dir)?
    };
    let (wrapper, since) = (folder.join(wrapper::NAME), session.snapshot.now);
    let program = wrapper::write(&wrapper, common, session)?;
    let installed = Installed {
        format: FORMAT,
        via,
        schedule,
        deliver,
        wrapper,
        program,
        since,
        all_profiles: common.all_profiles,
    };
    installed.add(session, report)?;
    session
        .store
        .save(FILE, files::pretty_json(&installed)?.as_bytes())?;
    earlier
        .filter(|earlier| earlier.via != via)
        .iter()
        .try_for_each(|earlier| earlier.remove(session))?;
    installed.describe(session, report);
    Ok(())
}

/// Takes the parts that a baseline lacks. What the user has accepted before stays as it is.
fn first_baselines(common: &Common, session: &mut Session, report: &mut Report) -> Result<()> {
    let take = |session: &mut Session, report: &mut Report| -> Result<()> {
        let baseline = session.snapshot.baseline()?;
        let has = [
            baseline.prompt.is_some() || session.snapshot.agent == lean_checks::Agent::None,
            baseline.logs.is_some(),
            baseline.disk.is_some(),
        ];
        let missing: Vec<_> = crate::BASELINE_PARTS
            .into_iter()
            .zip(has)
            .filter(|(_, has)| !has)
            .map(|(part, _)| part)
            .collect();
        if !missing.is_empty() {
            session.update_baseline(&missing, report);
        }
        Ok(())
    };
    take(session, report)?;
    for home in session
        .snapshot
        .home
        .all_profiles()?
        .into_iter()
        .skip(1)
        .filter(|_| common.all_profiles)
    {
        ensure!(
            !owner::is_root() || owner::of(&home.dir).is_none(),
            t!("other-owner", path = shown(&home.dir))
        );
        take(&mut Session::open(common, home, report), report)?;
    }
    Ok(())
}

pub fn status(session: &Session, report: &mut Report) -> Result<()> {
    let problem = |message| {
        Finding::new("schedule/broken", Severity::Warning, "schedule", message)
            .fix(session.snapshot.command("weekly-checkup", &["install"]))
    };
    let Some(installed) = Installed::read(&session.store)? else {
        report.add(problem(t!("not-scheduled")));
        return Ok(());
    };
    installed.describe(session, report);
    let last = History::read(&session.store.dir)?.runs.pop();
    report.actions.push(last.as_ref().map_or_else(
        || t!("never-ran"),
        |run| {
            t!(
                "last-ran",
                time = local_time(run.time),
                count = run.problems + run.gaps
            )
        },
    ));
    let missing = [&installed.wrapper, &installed.program]
        .into_iter()
        .find(|path| !path.exists());
    let due = installed.schedule.after(
        last.map_or(installed.since, |run| run.time.max(installed.since)),
        installed.zone(session),
    );
    let overdue = due
        .first()
        .filter(|(due, _)| (session.snapshot.now - *due).num_hours() >= 2);
    let undelivered = own_jobs(session)?
        .into_iter()
        .filter(|job| !job.was_silent(&session.snapshot.home))
        .find_map(|job| job.delivery_error);
    let messages = [
        (!installed.is_active(session)?).then(|| t!("job-gone")),
        missing.map(|path| t!("no-such-file", path = shown(path))),
        overdue.map(|(_, time)| t!("job-overdue", name = "weekly-checkup", time)),
        undelivered.map(|error| {
            format!(
                "{}: {error}",
                t!("job-undelivered", name = "weekly-checkup")
            )
        }),
    ];
    report
        .findings
        .extend(messages.into_iter().flatten().next().map(problem));
    Ok(())
}

pub fn uninstall(session: &Session, report: &mut Report) -> Result<()> {
    let (installed, had_job) = (
        Installed::read(&session.store)?,
        !own_jobs(session)?.is_empty(),
    );
    hermes::remove(session)?;
    if let Some(installed) = &installed {
        installed.remove(session)?;
        for path in [&installed.wrapper, &session.store.dir.join(FILE)] {
            files::if_present(std::fs::remove_file(path), path)?;
        }
    }
    report.actions.push(if installed.is_some() || had_job {
        t!("uninstalled", path = shown(&session.store.dir))
    } else {
        t!("not-scheduled")
    });
    Ok(())
}
