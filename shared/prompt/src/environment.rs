//! The environment that the agent is measured in: the same from a shell, a crontab or Hermes's own
//! cron.

use lean_home::install::{Install, Runtime};
use lean_home::{Home, Settings, owner};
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
/// Variables that begin like this belong to one shell, conversation or worker.
const TRANSIENT_PREFIXES: [&str; 14] = [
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
const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Where the agent and its programs were when the baseline was taken. Cron's PATH rarely has them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Launch {
    pub agent: Option<PathBuf>,
    pub path: String,
}

pub(crate) struct Environment<'a> {
    pub home: &'a Home,
    pub install: &'a Install,
    pub settings: &'a Settings,
    pub launch: &'a Launch,
    /// The variables of the running gateway. Empty if there is none.
    pub gateway: &'a BTreeMap<String, String>,
}

impl Environment<'_> {
    /// What the real agent has in place of the value that keeps ours from installing. Empty if it
    /// is not set.
    pub fn install_switch(&self) -> String {
        let value = if self.gateway.is_empty() {
            std::env::var(INSTALL_SWITCH).ok()
        } else {
            self.gateway.get(INSTALL_SWITCH).cloned()
        };
        value.unwrap_or_default()
    }

    pub fn variables(&self) -> BTreeMap<String, String> {
        let mut variables = if self.gateway.is_empty() {
            self.inherited()
        } else {
            self.gateway.clone()
        };
        variables.retain(|name, _| !is_transient(name));

        let own_path = variables.get("PATH").map_or(DEFAULT_PATH, String::as_str);
        variables.insert("PATH".into(), self.search_path(own_path));
        variables.insert("LANG".into(), "C.UTF-8".into());
        variables.insert("HERMES_HOME".into(), lean_text::path(&self.home.dir));
        // The chat CLI and the gateway both offer `cronjob`, which this switches on.
        variables.insert("HERMES_INTERACTIVE".into(), "1".into());
        variables.insert(INSTALL_SWITCH.into(), "1".into());
        variables
    }

    /// Those of our own variables that the agent would have too, wherever we were started from.
    fn inherited(&self) -> BTreeMap<String, String> {
        let mut variables = BTreeMap::new();
        for (name, value) in std::env::vars_os() {
            // A config is text, so it cannot refer to a variable that is not.
            let Ok(name) = name.into_string() else {
                continue;
            };
            let Ok(value) = value.into_string() else {
                continue;
            };
            if self.is_passed_on(&name) {
                variables.insert(name, value);
            }
        }
        if owner::is_assumed() {
            variables.insert("HOME".into(), lean_text::path(owner::user_dir()));
        }
        variables
    }

    fn is_passed_on(&self, name: &str) -> bool {
        // In a container, all processes are given the same variables.
        if self.install.is_docker_image() || NEUTRAL.contains(&name.to_uppercase().as_str()) {
            return true;
        }
        let config = &self.settings.text;
        config.contains(&format!("${{{name}}}")) || config.contains(&format!("${name}"))
    }

    /// The PATH of the baseline, then `own_path`, then the folder of the agent's Python. Each
    /// folder comes once.
    fn search_path(&self, own_path: &str) -> String {
        let mut joined = format!("{}:{own_path}", self.launch.path);
        if let Runtime::Python(python) = &self.install.runtime
            && let Some(folder) = python.parent()
        {
            joined += &format!(":{}", folder.display());
        }
        let mut folders = Vec::new();
        for folder in joined.split(':') {
            // A relative one would depend on where we were started.
            if folder.starts_with('/') && !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        folders.join(":")
    }
}

fn is_transient(name: &str) -> bool {
    TRANSIENT_PREFIXES
        .iter()
        .any(|prefix| name.starts_with(prefix))
}
