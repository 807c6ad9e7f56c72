//! A child process that cannot outlive the agent, even when the agent is killed.

use crate::AgentHome;
use anyhow::{Context, Result};
use lean_home::dotenv::names_a_secret;
use lean_text::{path as shown, t};
use rustix::process::{Pid, Signal, kill_process_group};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use tokio::process::{Child, Command};

pub(crate) struct Tethered {
    pub child: Child,
    group: Option<Pid>,
    /// Waits on a pipe that only the agent holds, and kills the child's group when it closes.
    watcher: std::process::Child,
}

impl AgentHome {
    /// A command that does not inherit the keys.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| names_a_secret(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        command.stdin(Stdio::null());
        command
    }
}

impl Tethered {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let child = command
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .with_context(|| t!("cannot-start", program = shown(command.as_std().get_program())))?;
        let id = child.id().unwrap_or_default();
        let mut watcher = std::process::Command::new("/bin/sh");
        watcher.args(["-c", "read -r _; kill -s KILL -- \"-$0\"", &id.to_string()]).process_group(0);
        let watcher = watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { child, group: Pid::from_raw(id as i32), watcher })
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        let _ = self.group.map(|group| kill_process_group(group, Signal::KILL));
        let _ = self.watcher.kill().and_then(|()| self.watcher.wait());
    }
}
