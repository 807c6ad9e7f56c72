//! The environment that the agent is measured in: the same from a shell, a crontab or Hermes's own cron.

use crate::Probe;
use lean_home::install::Runtime;
use lean_home::owner;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Says where things are and how to reach remote MCP servers, and opens no gate.
const NEUTRAL: [&str; 16] = [
    "HOME",
    "PATH",
    "TMPDIR",
    "TZ",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "LD_LIBRARY_PATH",
    "HERMES_BUNDLED_SKILLS",
    "HERMES_OPTIONAL_SKILLS",
    "HERMES_MANAGED_DIR",
    "HERMES_RUNTIME_DIR",
    "HERMES_LAZY_INSTALL_TARGET",
];
/// Belongs to one shell, conversation or worker.
const PASSING: [&str; 14] = [
    "HERMES_SESSION",
    "HERMES_KANBAN",
    "HERMES_CRON",
    "HERMES_DESKTOP",
    "HERMES_PLATFORM",
    "HERMES_EXEC_ASK",
    "HERMES_GATEWAY_SESSION",
    "TERM",
    "PYTHON",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "COLUMNS",
    "_",
];

const INSTALL_SWITCH: &str = "HERMES_DISABLE_LAZY_INSTALLS";

/// Where the agent and its programs were when the baseline was taken. Cron's PATH rarely has them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Launch {
    pub agent: Option<PathBuf>,
    pub path: String,
}

impl Probe<'_> {
    /// What the real agent has in place of the value that keeps ours from installing.
    pub(crate) fn install_switch(&self) -> String {
        match &self.variables.gateway {
            gateway if gateway.is_empty() => std::env::var(INSTALL_SWITCH).unwrap_or_default(),
            gateway => gateway.get(INSTALL_SWITCH).cloned().unwrap_or_default(),
        }
    }

    pub(crate) fn environment(&self) -> BTreeMap<String, String> {
        let caller = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut variables = self.variables.gateway.clone();
        if variables.is_empty() {
            let is_used = |name: &str| {
                NEUTRAL.contains(&name.to_uppercase().as_str())
                    || [format!("${{{name}}}"), format!("${name}")]
                        .iter()
                        .any(|form| self.settings.text.contains(form))
            };
            variables = caller
                .filter(|(name, _)| self.install.is_docker_image() || is_used(name))
                .collect();
            if owner::is_assumed() {
                variables.insert("HOME".to_owned(), lean_text::path(owner::user_dir()));
            }
        }
        variables.retain(|name, _| !PASSING.iter().any(|prefix| name.starts_with(prefix)));
        let own = variables
            .remove("PATH")
            .unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".to_owned());
        let python = if let Runtime::Python(python) = &self.install.runtime {
            python.parent()
        } else {
            None
        };
        let python = python.map(lean_text::path).unwrap_or_default();
        let mut dirs: Vec<&str> = Vec::new();
        for dir in [&self.launch.path, &own, &python]
            .into_iter()
            .flat_map(|path| path.split(':'))
        {
            if dir.starts_with('/') && !dirs.contains(&dir) {
                dirs.push(dir);
            }
        }
        let fixed = [
            ("PATH", dirs.join(":")),
            ("LANG", "C.UTF-8".to_owned()),
            ("HERMES_HOME", lean_text::path(&self.home.dir)),
            // The chat CLI and the gateway both offer `cronjob`, which this switches on.
            ("HERMES_INTERACTIVE", "1".to_owned()),
            (INSTALL_SWITCH, "1".to_owned()),
        ];
        variables.extend(fixed.map(|(name, value)| (name.to_owned(), value)));
        variables
    }
}
