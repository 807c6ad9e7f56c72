//! The files that Hermes needs, and that belong to somebody else who keeps it out.

use anyhow::{Context, Result};
use lean_home::{Home, files};
use lean_snapshot::{LockedOut, Owner};
use rustix::fs::{Access, AtFlags, CWD};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Hermes replaces these whole, so it has only to read them. config.yaml has a rule of its own.
const READ: [&str; 8] = [
    ".env",
    "auth.json",
    "SOUL.md",
    "cron/jobs.json",
    "memories/MEMORY.md",
    "memories/USER.md",
    "sessions/sessions.json",
    "skills/.usage.json",
];
const WRITTEN_IN_PLACE: [&str; 15] = [
    "state.db",
    "state.db-wal",
    "state.db-shm",
    "kanban.db",
    "gateway.lock",
    "cron/executions.db",
    "cron/.tick.lock",
    "logs/agent.log",
    "logs/errors.log",
    "logs/gateway.log",
    "cron",
    "cron/output",
    "logs",
    "memories",
    "sessions",
];

/// `None` if there are none. The system is asked, since a NAS may grant access by lists of its own.
/// So only the owner can tell, or root, which has become the owner.
pub(crate) fn locked_out(home: &Home) -> Result<Option<LockedOut>> {
    let dir = home
        .dir
        .metadata()
        .with_context(|| files::cannot_read(&home.dir))?;
    if dir.uid() != rustix::process::geteuid().as_raw() {
        return Ok(None);
    }
    let mut paths = Vec::new();
    for name in READ.into_iter().chain(WRITTEN_IN_PLACE) {
        let path = home.join(name);
        let mut needed = Access::READ_OK;
        if WRITTEN_IN_PLACE.contains(&name) {
            needed |= Access::WRITE_OK;
        }
        // What is absent keeps nobody out, and what lies in a closed folder shows as that folder.
        let is_anothers = path.metadata().is_ok_and(|about| about.uid() != dir.uid());
        if is_anothers && is_denied(&path, needed) {
            paths.push(path);
        }
    }
    let owner = Owner {
        user: dir.uid(),
        group: dir.gid(),
    };
    Ok((!paths.is_empty()).then_some(LockedOut { owner, paths }))
}

/// A mount that is read-only for the checkup alone gives another error.
fn is_denied(path: &Path, needed: Access) -> bool {
    rustix::fs::accessat(CWD, path, needed, AtFlags::EACCESS) == Err(rustix::io::Errno::ACCESS)
}
