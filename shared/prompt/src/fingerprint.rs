//! A digest of all that shapes a measurement, to tell whether a cached one still holds.

use crate::Probe;
use crate::probe::{COPIED, MODULES};
use lean_home::skills::Scan;
use lean_home::{files, settings};
use sha2::{Digest, Sha256};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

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
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn of(probe: &Probe, skills: &[Scan]) -> Self {
        let mut print = Self(Sha256::new());
        let inputs = (
            env!("CARGO_PKG_VERSION"),
            probe.platforms,
            probe.not_contacted,
            probe.environment(),
        );
        print.0.update(format!(
            "{inputs:?}{}{}",
            probe.install_switch(),
            probe.settings.text
        ));
        MODULES
            .iter()
            .for_each(|(_, source)| print.0.update(source));
        // By content: Hermes rewrites these without changing them.
        for name in COPIED.iter().filter(|name| !name.contains("cache")) {
            print.0.update(
                files::read(&probe.home.join(name), files::TEXT_LIMIT)
                    .ok()
                    .flatten()
                    .unwrap_or_default(),
            );
            print.0.update([0]);
        }
        let plugins = files::children(&probe.home.join("plugins")).unwrap_or_default();
        let plugin_files = plugins
            .iter()
            .flat_map(|dir| files::children(dir).unwrap_or_default());
        let servers = probe
            .settings
            .servers()
            .flat_map(|server| server.arguments())
            .map(PathBuf::from);
        let programs = servers.filter(|path| path.is_absolute() && path.is_file());
        let others = probe
            .install
            .watched()
            .into_iter()
            .chain([settings::managed_path()]);
        plugin_files
            .chain(programs)
            .chain(others)
            .for_each(|path| print.stamp(&path));
        skills
            .iter()
            .flat_map(|scan| scan.skills.iter().chain(&scan.descriptions))
            .for_each(|path| print.stamp(path));
        print
    }

    fn stamp(&mut self, path: &Path) {
        self.0.update(path.as_os_str().as_encoded_bytes());
        if let Ok(file) = path.metadata() {
            for number in [
                file.size() as i64,
                file.mtime(),
                file.mtime_nsec(),
                file.ctime(),
                file.ctime_nsec(),
            ] {
                self.0.update(number.to_le_bytes());
            }
        }
    }

    /// The digest, given the folder in which the gateway looks for context files. Only a measurement tells that.
    pub fn key(&self, directory: Option<&Path>) -> String {
        let mut print = self.clone();
        for dir in directory.into_iter().flat_map(Path::ancestors) {
            CONTEXT_FILES
                .iter()
                .for_each(|name| print.stamp(&dir.join(name)));
        }
        files::hex(&print.0.finalize())
    }
}
