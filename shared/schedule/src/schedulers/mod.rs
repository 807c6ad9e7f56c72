//! The three schedulers that can run the checkup.

mod crontab;
pub(crate) mod hermes_cron;
mod systemd;

use crate::installed::{Installed, Via};
use anyhow::Result;
use lean_report::Report;
use lean_runner::Session;

pub(crate) fn add(installed: &Installed, session: &Session, report: &mut Report) -> Result<()> {
    match installed.via {
        Via::Hermes => hermes_cron::add(session, installed),
        Via::Crontab => crontab::set(&installed.wrapper, Some(&installed.schedule)),
        Via::Systemd => systemd::add(installed, report),
    }
}

pub(crate) fn remove(installed: &Installed, session: &Session) -> Result<()> {
    match installed.via {
        Via::Hermes => hermes_cron::remove(session),
        Via::Crontab => crontab::set(&installed.wrapper, None),
        Via::Systemd => systemd::remove(installed),
    }
}

pub(crate) fn is_active(installed: &Installed, session: &Session) -> Result<bool> {
    match installed.via {
        Via::Hermes => hermes_cron::is_active(session),
        Via::Crontab => crontab::has(&installed.wrapper),
        Via::Systemd => Ok(systemd::is_enabled(installed)),
    }
}
