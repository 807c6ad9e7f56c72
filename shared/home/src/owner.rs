//! Root acts on a home as its owner.
//! The owner is the agent, which can plant links and paths in every file there.

use anyhow::{Context, Result, bail};
use lean_text::{path as shown, t};
use nix::unistd::{Gid, Uid, User};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// As many as the kernel follows.
const MOST_LINKS: usize = 40;
/// Root's id as a user, and as a group.
const ROOT_ID: u32 = 0;
/// The bits of a mode that let the group or anyone write.
const WRITABLE_BY_OTHERS: u32 = 0o022;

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
    match ASSUMED_HOME.get() {
        Some(dir) => dir.clone(),
        // A user with neither HOME nor an account has no folder.
        None => std::env::home_dir().unwrap_or_default(),
    }
}

/// Whether the run began as root, and has become a home's owner.
pub fn is_assumed() -> bool {
    ASSUMED_HOME.get().is_some()
}

/// A link that another user than root has made.
struct ForeignLink {
    path: PathBuf,
    maker: u32,
}

/// The first on the way to this path, also behind root's own links.
fn foreign_link(path: &Path) -> Option<ForeignLink> {
    let mut pending = vec![path.to_owned()];
    for _ in 0..MOST_LINKS {
        let path = pending.pop()?;
        for step in path.ancestors() {
            let Ok(target) = step.read_link() else {
                continue;
            };
            let maker = step.symlink_metadata().ok()?.uid();
            if maker != ROOT_ID {
                return Some(ForeignLink {
                    path: step.to_owned(),
                    maker,
                });
            }
            pending.push(step.parent()?.join(target));
        }
    }
    None
}

/// For a home of root's own, in which another user may still have a folder.
pub fn refuse_foreign_link(path: &Path) -> Result<()> {
    if is_root()
        && let Some(link) = foreign_link(path)
    {
        bail!(t!("foreign-link", path = shown(link.path)));
    }
    Ok(())
}

/// The user other than root who decides what is in the folder. A folder that is not there has none.
pub fn uid_of(dir: &Path) -> Option<u32> {
    let folder = dir.metadata().ok()?;
    if folder.uid() != ROOT_ID {
        return Some(folder.uid());
    }
    if let Some(link) = foreign_link(dir) {
        return Some(link.maker);
    }
    // Docker makes a missing volume as root, and the agent is then given leave to write there.
    if folder.mode() & WRITABLE_BY_OTHERS == 0 {
        return None;
    }
    for written_by_agent in ["state.db", "logs"] {
        if let Ok(entry) = dir.join(written_by_agent).symlink_metadata()
            && entry.uid() != ROOT_ID
        {
            return Some(entry.uid());
        }
    }
    None
}

/// Does nothing for any other user than root, or in a home of root's own.
pub fn become_owner_of(dir: &Path, root: Root) -> Result<()> {
    if !is_root() {
        return Ok(());
    }
    let Some(uid) = uid_of(dir) else {
        return Ok(());
    };
    // In a container the owner may have no account, and there may be no list of accounts at all.
    let user = User::from_uid(Uid::from_raw(uid)).ok().flatten();
    let gid = match &user {
        Some(user) => user.gid,
        None => group_without_account(dir, uid),
    };
    switch(Uid::from_raw(uid), gid, user.as_ref(), root)
        .with_context(|| t!("cannot-become-owner", path = shown(dir), uid))?;
    ASSUMED_HOME.get_or_init(|| match user {
        Some(user) => user.dir,
        None => dir.to_owned(),
    });
    Ok(())
}

/// Root's group is never the owner's to have.
fn group_without_account(dir: &Path, uid: u32) -> Gid {
    match dir.metadata() {
        Ok(folder) if folder.gid() != ROOT_ID => Gid::from_raw(folder.gid()),
        _ => Gid::from_raw(uid),
    }
}

#[cfg(target_os = "linux")]
fn switch(uid: Uid, gid: Gid, user: Option<&User>, root: Root) -> Result<()> {
    match user {
        Some(user) => nix::unistd::initgroups(&std::ffi::CString::new(user.name.as_str())?, gid)?,
        None => nix::unistd::setgroups(&[])?,
    }
    nix::unistd::setgid(gid)?;
    let saved = match root {
        Root::Kept => Uid::from_raw(ROOT_ID),
        Root::GivenUp => uid,
    };
    Ok(nix::unistd::setresuid(uid, uid, saved)?)
}

/// Only systemd needs root back, and only Linux has that.
#[cfg(not(target_os = "linux"))]
fn switch(uid: Uid, gid: Gid, _: Option<&User>, _: Root) -> Result<()> {
    nix::unistd::setgid(gid)?;
    Ok(nix::unistd::setuid(uid)?)
}

/// Runs a step as root, if the run began as root and has kept that.
/// The step must touch nothing of the owner's.
pub fn as_root<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    #[cfg(target_os = "linux")]
    if is_assumed() {
        let owner = Uid::current();
        let root = Uid::from_raw(ROOT_ID);
        nix::unistd::setresuid(root, root, root)?;
        // Nothing may go on as root: neither after a panic, nor if the way back is refused.
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(step));
        if nix::unistd::setresuid(owner, owner, root).is_err() {
            std::process::abort();
        }
        return result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    step()
}
