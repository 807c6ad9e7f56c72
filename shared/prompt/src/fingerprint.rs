//! A digest of all that shapes a measurement, to tell whether a cached one still holds.
//!
//! What cannot be read counts as absent. Hermes could not read it either, and the digest changes
//! once it can.

use crate::job::{COPIED, MODULES};
use crate::probe::Probe;
use lean_home::skills::Scan;
use lean_home::{Home, Settings, files, settings};
use sha2::{Digest, Sha256};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const CONTEXT_FILES: [&str; 8] = [
    ".hermes.md",
    "HERMES.md",
    "AGENTS.md",
    "agents.md",
    "CLAUDE.md",
    "claude.md",
    ".cursorrules",
    ".cursor/rules",
];

#[derive(Clone)]
pub struct Fingerprint {
    hasher: Sha256,
}

impl Fingerprint {
    pub fn of(probe: &Probe, skills: &[Scan]) -> Self {
        let mut fingerprint = Self {
            hasher: Sha256::new(),
        };
        fingerprint.add_job(probe);
        fingerprint.add_copied_files(probe.home);
        fingerprint.add_plugins(probe.home);
        fingerprint.add_server_programs(probe.settings);
        for path in probe.install.watched() {
            fingerprint.add_metadata(&path);
        }
        fingerprint.add_metadata(&settings::managed_path());
        for scan in skills {
            for path in scan.skills.iter().chain(&scan.descriptions) {
                fingerprint.add_metadata(path);
            }
        }
        fingerprint
    }

    /// The digest, given the folder in which the gateway looks for context files. Only a
    /// measurement tells that.
    pub fn key(&self, directory: Option<&Path>) -> String {
        let mut fingerprint = self.clone();
        if let Some(directory) = directory {
            for folder in directory.ancestors() {
                for name in CONTEXT_FILES {
                    fingerprint.add_metadata(&folder.join(name));
                }
            }
        }
        files::hex(&fingerprint.hasher.finalize())
    }

    /// Ends the value, so that two of them cannot run together.
    fn add(&mut self, value: impl AsRef<[u8]>) {
        self.hasher.update(value);
        self.hasher.update([0]);
    }

    fn add_job(&mut self, probe: &Probe) {
        let environment = probe.environment();
        self.add(env!("CARGO_PKG_VERSION"));
        self.add(format!("{:?}", probe.platforms));
        self.add(format!("{:?}", probe.job_shapes));
        self.add(format!("{:?}", probe.not_contacted));
        self.add(format!("{:?}", environment.variables()));
        self.add(environment.install_switch());
        self.add(&probe.settings.text);
        for module in MODULES {
            self.add(module.source);
        }
    }

    /// By content: Hermes rewrites these without changing them.
    fn add_copied_files(&mut self, home: &Home) {
        for name in COPIED {
            // Hermes refreshes its caches all the time.
            if name.contains("cache") {
                continue;
            }
            match files::read(&home.join(name), files::TEXT_LIMIT) {
                Ok(Some(content)) => self.add(content),
                Ok(None) | Err(_) => self.add(""),
            }
        }
    }

    fn add_plugins(&mut self, home: &Home) {
        for plugin in files::children(&home.join("plugins")).unwrap_or_default() {
            for file in files::children(&plugin).unwrap_or_default() {
                self.add_metadata(&file);
            }
        }
    }

    fn add_server_programs(&mut self, settings: &Settings) {
        for server in settings.servers() {
            for word in server.arguments() {
                let path = Path::new(&word);
                if path.is_absolute() && path.is_file() {
                    self.add_metadata(path);
                }
            }
        }
    }

    fn add_metadata(&mut self, path: &Path) {
        self.add(path.as_os_str().as_encoded_bytes());
        if let Ok(metadata) = path.metadata() {
            self.add(metadata.size().to_le_bytes());
            self.add(metadata.mtime().to_le_bytes());
            self.add(metadata.mtime_nsec().to_le_bytes());
            // An installer may set the time of modification back, but cannot set this one.
            self.add(metadata.ctime().to_le_bytes());
            self.add(metadata.ctime_nsec().to_le_bytes());
        }
    }
}
