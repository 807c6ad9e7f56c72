//! Root acts on a home as its owner. The owner is the agent, which can plant links and paths in every file there.

use anyhow::{Context, Result, bail};
use lean_text::{path as shown, t};
use nix::unistd::{Gid, Uid, User};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// As many as the kernel follows.
const MOST_LINKS: usize = 40;

/// What `HOME` would be for the user that root has become.
static ASSUMED_HOME: OnceLock<PathBuf> = OnceLock::new();

/// Whether root can be had back, for one step that needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    GivenUp,
    Kept,
}

pub fn is_root() -> bool {
    Uid::effective().is_root()
}

/// The user's own folder, as `~` means it.
pub fn user_dir() -> PathBuf {
    ASSUMED_HOME
        .get()
        .cloned()
        .or_else(std::env::home_dir)
        .unwrap_or_default()
}

pub fn is_assumed() -> bool {
    ASSUMED_HOME.get().is_some()
}

/// A link on the way to this path that another user than root has made, and that user.
fn foreign_link(path: &Path) -> Option<(PathBuf, u32)> {
    let mut pending = vec![path.to_owned()];
    for _ in 0..MOST_LINKS {
        let path = pending.pop()?;
        for step in path.ancestors() {
            let Ok(target) = step.read_link() else {
                continue;
            };
            match step.symlink_metadata().ok()?.uid() {
                0 => pending.push(step.parent()?.join(target)),
                uid => return Some((step.to_owned(), uid)),
            }
        }
    }
    None
}

/// For a home of root's own, in which another user may still have a folder.
pub fn refuse_foreign_link(path: &Path) -> Result<()> {
    if is_root()
        && let Some((link, _)) = foreign_link(path)
    {
        bail!(t!("foreign-link", path = shown(link)));
    }
    Ok(())
}

/// The user other than root who decides what is in the folder.
pub fn of(dir: &Path) -> Option<u32> {
    let about = dir.metadata().ok()?;
    if about.uid() != 0 {
        return Some(about.uid());
    }
    if let Some((_, maker)) = foreign_link(dir) {
        return Some(maker);
    }
    // Docker makes a missing volume as root, and the agent is then given leave to write there.
    let is_shared = about.mode() & 0o022 != 0;
    let agents_files = ["state.db", "logs"]
        .iter()
        .filter_map(|name| dir.join(name).symlink_metadata().ok());
    agents_files
        .map(|about| about.uid())
        .find(|uid| is_shared && *uid != 0)
}

/// Does nothing for any other user than root, or in a home of root's own.
pub fn become_owner_of(dir: &Path, root: Root) -> Result<()> {
    if !is_root() {
        return Ok(());
    }
    let Some(uid) = of(dir) else { return Ok(()) };
    let user = User::from_uid(Uid::from_raw(uid)).ok().flatten();
    // In a container the owner may have no account. Root's group is never the owner's to have.
    let folder_group = dir
        .metadata()
        .map(|about| about.gid())
        .ok()
        .filter(|gid| *gid != 0);
    let gid = user
        .as_ref()
        .map_or(Gid::from_raw(folder_group.unwrap_or(uid)), |user| user.gid);
    switch(Uid::from_raw(uid), gid, user.as_ref(), root)
        .with_context(|| t!("cannot-become-owner", path = shown(dir), uid))?;
    ASSUMED_HOME.get_or_init(|| user.map_or_else(|| dir.to_owned(), |user| user.dir));
    Ok(())
}

#[cfg(target_os = "linux")]
fn switch(uid: Uid, gid: Gid, user: Option<&User>, root: Root) -> Result<()> {
    match user {
        Some(user) => nix::unistd::initgroups(&std::ffi::CString::new(user.name.as_str())?, gid)?,
        None => nix::unistd::setgroups(&[])?,
    }
    nix::unistd::setgid(gid)?;
    let saved = if root == Root::Kept {
        Uid::from_raw(0)
    } else {
        uid
    };
    Ok(nix::unistd::setresuid(uid, uid, saved)?)
}

/// Only systemd needs root back, and only Linux has that.
#[cfg(not(target_os = "linux"))]
fn switch(uid: Uid, gid: Gid, _: Option<&User>, _: Root) -> Result<()> {
    nix::unistd::setgid(gid)?;
    Ok(nix::unistd::setuid(uid)?)
}

/// Runs a step as root, if the run began as root and has kept that. The step must touch nothing of the owner's.
pub fn as_root<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    #[cfg(target_os = "linux")]
    if is_assumed() {
        let owner = Uid::current();
        let root = Uid::from_raw(0);
        nix::unistd::setresuid(root, root, root)?;
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(step));
        if nix::unistd::setresuid(owner, owner, root).is_err() {
            std::process::abort();
        }
        return result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    step()
}
