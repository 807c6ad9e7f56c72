//! A child process that cannot outlive the agent, even when the agent is killed.

use crate::AgentHome;
use anyhow::{Context, Result};
use lean_home::secrets::names_a_secret;
use lean_text::{path as shown, t};
use rustix::process::{Pid, Signal, kill_process_group};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use tokio::process::{Child, Command};

pub(crate) struct Tethered {
    pub child: Child,
    _watcher: Watcher,
}

/// Leads the child's process group. It waits on a pipe that only the agent holds, and kills the group when that closes.
struct Watcher(std::process::Child);

impl AgentHome {
    /// A command that does not inherit the keys.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| names_a_secret(&name.to_string_lossy()))
        {
            command.env_remove(name);
        }
        command.stdin(Stdio::null());
        command
    }
}

impl Tethered {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let mut watcher = std::process::Command::new("/bin/sh");
        watcher
            .args(["-c", "trap '' INT TERM HUP; read -r _; kill -s KILL 0"])
            .process_group(0);
        let watcher = Watcher(
            watcher
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?,
        );
        let child = command
            .process_group(watcher.0.id() as i32)
            .kill_on_drop(true)
            .spawn();
        Ok(Self {
            child: child.with_context(|| {
                t!(
                    "cannot-start",
                    program = shown(command.as_std().get_program())
                )
            })?,
            _watcher: watcher,
        })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
