//! `weekly-checkup --scheduled`: check, tell each channel its news, and remember what got through.

use crate::channels::{self, Channel, chat_room, failure};
use crate::install::{Installed, own_jobs};
use crate::memory::{Memory, Told};
use anyhow::{Context, Result};
use lean_home::{Home, files};
use lean_notify::Beat;
use lean_report::{Report, Status, TextOptions};
use lean_runner::{Common, Format, Session, exit_code, isolated, print};
use lean_text::t;
use std::cell::OnceCell;
use std::process::ExitCode;

const STDOUT: &str = "stdout";
const REPORTS: &str = "reports";
const REPORTS_KEPT: usize = 30;

pub fn run(common: &Common) -> ExitCode {
    let home = common.enter_home().ok().map(|home| {
        if common.all_profiles {
            Home::at(&home.root)
        } else {
            home
        }
    });
    // The checks report a policy that cannot be read.
    let session = home
        .filter(|home| home.require().is_ok())
        .map(|home| Session::open(common, home, &mut Report::default()));
    // The last ping tells of a failure.
    let _ = session
        .as_ref()
        .map(|session| channels::heartbeat(session, Beat::Start));
    let report = lean_runner::collect(common, &|session, report| {
        session.check(&lean_checks::all(), report);
        isolated("history", report, |report| session.record(report));
        Ok(())
    });
    match session {
        Some(session) => deliver(common, &session, report),
        None => lean_runner::finish(common, report),
    }
}

/// Gives the line that names the saved report.
fn save(session: &Session, report: &Report) -> Result<String> {
    let number =
        |path: &std::path::PathBuf| files::name(path).strip_suffix(".txt")?.parse::<u32>().ok();
    let mut saved: Vec<_> = files::children(&session.store.folder(REPORTS)?)?
        .into_iter()
        .filter_map(|path| Some((number(&path)?, path)))
        .collect();
    saved.sort();
    let name = format!(
        "{REPORTS}/{}.txt",
        saved.last().map_or(1, |(last, _)| last + 1)
    );
    let text = format!(
        "{}\n\n{}",
        lean_home::local_time(session.snapshot.now),
        report.to_text(TextOptions {
            show: true,
            width: 100
        })
    );
    session.store.save(&name, text.as_bytes())?;
    saved
        .iter()
        .rev()
        .skip(REPORTS_KEPT - 1)
        .try_for_each(|(_, old)| std::fs::remove_file(old))?;
    Ok(t!(
        "full-report",
        path = lean_text::path(std::path::absolute(session.store.dir.join(name))?)
    ))
}

fn deliver(common: &Common, session: &Session, mut report: Report) -> ExitCode {
    let (now, _lock) = (session.snapshot.now, session.store.lock());
    let (mut memory, mut installed) = (Memory::default(), None);
    let remembers = isolated("memory", &mut report, |_| {
        Memory::read(&session.store).map(|read| memory = read)
    });
    isolated("schedule", &mut report, |_| {
        Installed::read(&session.store).map(|read| installed = read)
    });
    let job = own_jobs(session)
        .ok()
        .and_then(|jobs| jobs.into_iter().next());
    let is_unheard = memory.before_last.is_some()
        && job
            .as_ref()
            .is_some_and(|job| job.delivery_error.is_some() || job.has_failed);
    if let Some(before) = memory.before_last.take().filter(|_| is_unheard) {
        memory.channels.insert(STDOUT.to_owned(), before);
    }

    let saved = OnceCell::new();
    let mut tell = |name: &str,
                    report: &mut Report,
                    room,
                    send: &dyn Fn(&Report, &lean_report::Message, &str) -> Result<()>|
     -> Result<Option<Told>> {
        let told = memory.channels.entry(name.to_owned()).or_default();
        told.mark(report, now);
        let has_news = report.items().iter().any(|item| !item.is_told());
        let footer = if has_news {
            saved
                .get_or_init(|| save(session, report).unwrap_or_else(|error| format!("{error:#}")))
                .as_str()
        } else {
            ""
        };
        let (before, message) = (told.clone(), report.to_message(room, footer));
        message
            .iter()
            .try_for_each(|message| send(report, message, footer))?;
        told.update(
            report,
            message.as_ref().map_or(&[], |message| &message.named),
            now,
        );
        Ok(message.map(|_| before))
    };
    let mut failures = Vec::new();
    for channel in Channel::all(session, installed.as_ref()) {
        let sent = tell(
            channel.name(),
            &mut report,
            channel.room(),
            &|report, message, footer| channel.send(session, report, message, footer),
        );
        failures.extend(sent.err().map(|error| {
            t!(
                "tried-again",
                cause = failure(session, channel.name(), &error)
            )
        }));
    }
    failures
        .into_iter()
        .for_each(|cause| report.gap("delivery", cause));
    if let Err(error) = channels::heartbeat(
        session,
        if report.status() == Status::Incomplete || is_unheard {
            Beat::Failure
        } else {
            Beat::Success
        },
    ) {
        report.gap("delivery", failure(session, "heartbeat", &error));
    }

    let status = report.status();
    let mut printed = true;
    if common.format() == Format::Text && !common.show {
        let room = chat_room(job.and_then(|job| job.deliver).as_deref().unwrap_or(""));
        let told = tell(STDOUT, &mut report, room, &|_, message, _| {
            print(&message.text).then_some(()).context(STDOUT)
        });
        (printed, memory.before_last) = (told.is_ok(), told.ok().flatten());
    } else {
        printed &= print(&lean_runner::render(common, report));
    }
    if let Some(error) = remembers
        .then(|| memory.save(&session.store).err())
        .flatten()
        .filter(|_| common.format() == Format::Text)
    {
        printed = false;
        // A state folder that cannot be written has been reported with the history.
        if status != Status::Incomplete {
            print(&format!("{error:#}\n"));
        }
    }
    exit_code(common, status, printed)
}
