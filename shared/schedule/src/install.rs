//! `weekly-checkup install` and `uninstall`.

use crate::chat::owner::OwnerChat;
use crate::chat::plugin;
use crate::cron_line::CronLine;
use crate::installed::{FILE, FORMAT, Installed, LOCAL, Via};
use crate::own_job::own_jobs;
use crate::{schedulers, status, target, wrapper};
use anyhow::Result;
use lean_home::files;
use lean_home::install::Runtime;
use lean_report::Report;
use lean_runner::{Session, edit_policy, remember_launch, require_own, update_baseline};
use lean_snapshot::Need;
use lean_text::{Language, path as shown, t};

/// What is left out stays as the last `install` set it.
#[derive(Clone, clap::Args)]
pub struct InstallOptions {
    /// The scheduler [default: hermes where there is one, else crontab]
    #[arg(long, value_enum)]
    via: Option<Via>,
    /// Five cron fields [default: 0 9 * * 0]
    #[arg(long, value_name = "CRON")]
    schedule: Option<CronLine>,
    /// A platform, `platform:chat_id`, or `local` for no chat [default: the home's chat channel]
    #[arg(long, value_name = "TARGET")]
    deliver: Option<String>,
    /// The user id that may use /lean, where the report goes to a group
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = clap::builder::NonEmptyStringValueParser::new())]
    owner: Vec<String>,
}

pub(crate) fn install(
    options: &InstallOptions,
    session: &mut Session,
    report: &mut Report,
) -> Result<()> {
    session.require_sound_policy()?;
    let earlier = Installed::read(&session.store)?;
    let names_the_target = options.deliver.is_some();
    let mut options = options.clone();
    let mut all_profiles = session.setup.flags.all_profiles;
    if let Some(earlier) = earlier.clone() {
        options.via.get_or_insert(earlier.via);
        options.schedule.get_or_insert(earlier.schedule);
        options.deliver.get_or_insert(earlier.deliver);
        all_profiles |= earlier.all_profiles;
        if options.owner.is_empty() {
            options.owner = earlier.owners;
        }
    }
    let deliver = target::choose(session.snapshot(), options.deliver.as_deref())?;
    let via = options.via.unwrap_or(default_scheduler(session));
    if via == Via::Hermes || deliver != LOCAL {
        session.install()?;
    }

    // Before the baseline, to which the copy would otherwise be growth.
    let program = wrapper::lasting_program(session)?;
    take_missing_baseline(session, report)?;
    if all_profiles {
        take_baselines_of_others(session, report)?;
    }
    edit_policy(session, |policy| {
        policy.set(&["lang"], Language::current().code())
    })?;
    // With `--agent none` there is nothing to remember.
    let _ = remember_launch(session);

    let lock = session.store.lock()?;
    let mut owner_chats = owner_chats(&deliver, session)?;
    if let Some(earlier) = &earlier
        && !names_the_target
    {
        keep_chats(&mut owner_chats, earlier);
    }
    let wrapper_dir = match via {
        Via::Hermes => session.snapshot().home.join("scripts"),
        Via::Crontab | Via::Systemd => std::path::absolute(&session.store.dir)?,
    };
    let installed = Installed {
        format: FORMAT,
        via,
        schedule: options.schedule.unwrap_or_default(),
        deliver,
        wrapper: wrapper_dir.join(wrapper::NAME),
        program,
        since: session.snapshot().now,
        all_profiles,
        owner_chats,
        owners: options.owner,
    };
    wrapper::write(&installed, session)?;
    schedulers::add(&installed, session, report)?;
    installed.save(&session.store)?;
    if let Some(earlier) = earlier
        && earlier.via != via
    {
        schedulers::remove(&earlier, session)?;
    }
    drop(lock);
    // The schedule stands without it.
    if let Err(error) = set_chat_command(&installed, session) {
        report.gap(
            "install",
            t!("lean-not-added", cause = format!("{error:#}")),
        );
    }
    report.actions.extend(status::describe(
        &installed,
        session.gather(&[Need::GatewayState]),
    ));
    Ok(())
}

fn owner_chats(deliver: &str, session: &Session) -> Result<Vec<OwnerChat>> {
    let variables = session.snapshot().variables.get()?;
    Ok(deliver
        .split(',')
        .filter_map(|target| OwnerChat::of(target, variables))
        .collect())
}

/// An update must not hand `/lean` to whoever has sent `/sethome` since.
fn keep_chats(chats: &mut [OwnerChat], earlier: &Installed) {
    for now in chats {
        let then = earlier
            .owner_chats
            .iter()
            .find(|then| then.target == now.target);
        if let Some(then) = then {
            *now = then.clone();
        }
    }
}

fn set_chat_command(installed: &Installed, session: &mut Session) -> Result<()> {
    if installed.owner_chats.is_empty() {
        plugin::remove(session)?;
        return Ok(());
    }
    let command = wrapper::command(installed, "chat", session)?;
    plugin::add(session, command)
}

fn default_scheduler(session: &Session) -> Via {
    match session.install() {
        Ok(install) if install.runtime != Runtime::LeanAgent => Via::Hermes,
        _ => Via::Crontab,
    }
}

/// What the user has accepted before stays as it is.
fn take_missing_baseline(session: &mut Session, report: &mut Report) -> Result<()> {
    let mut missing = session.setup.baseline_parts();
    let baseline = session.gather(&[Need::Baseline]).baseline.get()?;
    missing.retain(|part| !lean_repair::baseline::has(baseline, *part));
    if !missing.is_empty() {
        update_baseline(session, &missing, report);
    }
    Ok(())
}

fn take_baselines_of_others(session: &Session, report: &mut Report) -> Result<()> {
    let mut setup = session.setup.clone();
    setup.flags.all_profiles = true;
    for home in session.snapshot().home.all_profiles()?.into_iter().skip(1) {
        require_own(&home)?;
        take_missing_baseline(&mut Session::open(&setup, home, report), report)?;
    }
    Ok(())
}

pub(crate) fn uninstall(session: &mut Session, report: &mut Report) -> Result<()> {
    let installed = Installed::read(&session.store)?;
    // A job may have outlived install.json.
    let had_job = !own_jobs(&session.snapshot().home)?.is_empty();
    schedulers::hermes_cron::remove(session)?;
    if let Some(installed) = &installed {
        schedulers::remove(installed, session)?;
        for path in [&installed.wrapper, &session.store.dir.join(FILE)] {
            files::if_present(std::fs::remove_file(path), path)?;
        }
    }
    let had_plugin = plugin::remove(session)?;
    if installed.is_some() || had_job || had_plugin {
        report
            .actions
            .push(t!("uninstalled", path = shown(&session.store.dir)));
    } else {
        report.actions.push(t!("not-scheduled"));
    }
    Ok(())
}
