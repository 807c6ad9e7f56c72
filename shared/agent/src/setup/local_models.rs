//! `lean-agent local-models setup`. All that can be known to fail is found before any download.

use super::trial;
use crate::console::{ALLOW_ALL, Console};
use crate::home::AgentHome;
use crate::lineup::Lineup;
use crate::local::{self, Engine, Hub, Kind, Manager, SERVER_LOG, Source, Transfer, cpu};
use crate::log;
use crate::models::{Model, Slot};
use crate::providers::{self, Tier};
use crate::speech::{Voice, hearing};
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use lean_config::Edit;
use lean_home::files;
use lean_store::Access;
use lean_text::{disk_size, path as shown, t};

pub struct LocalSetup<'a> {
    /// Files, short names, or `OWNER/REPOSITORY/FILE`. With none, the usual chat model.
    pub models: &'a [String],
    /// The usual speech models come with a chat model.
    pub with_speech: bool,
    pub hub: Option<Hub>,
    /// Overrides the hub's checksum of the first model.
    pub sha256: Option<&'a str>,
    /// Makes the bar that counts the bytes of a download.
    pub progress_bar: fn() -> ProgressBar,
}

/// One model, and the engines that it lacks.
struct Step {
    kind: Kind,
    transfer: Transfer,
    engines: Vec<(Engine, Manager)>,
    /// The user did not name it, and the chat does not depend on it.
    is_optional: bool,
}

pub async fn local_models(
    home: &mut AgentHome,
    setup: &LocalSetup<'_>,
    console: &mut Console,
) -> Result<()> {
    home.prepare()?;
    lean_store::create_dirs(&local::folder(home), Access::Shared)?;
    let mut steps = plan(home, setup, console).await?;

    let downloads: Vec<_> = steps.iter().flat_map(Step::downloads).collect();
    let question = format!("{}\n{}", t!("wants-download"), downloads.join("\n"));
    if !downloads.is_empty() && !console.approves_with(ALLOW_ALL, &question, &t!("needs-yes")) {
        console.stop_if_interrupted()?;
        steps.retain(|step| !step.is_optional || step.downloads().is_empty());
        let needs_download = steps.iter().any(|step| !step.downloads().is_empty());
        ensure!(!needs_download, t!("nothing-downloaded"));
    }

    for step in steps {
        match step.run(home, setup, console).await {
            Err(error) if step.is_optional => leave_out(home, step.kind, &error, console),
            outcome => outcome?,
        }
    }
    console.say(&t!("chat-next"));
    Ok(())
}

async fn plan(home: &AgentHome, setup: &LocalSetup<'_>, console: &Console) -> Result<Vec<Step>> {
    let mut sources = Vec::new();
    for model in setup.models {
        sources.push(Source::parse(model)?);
    }
    if sources.is_empty() {
        sources.push(Source::usual(home, Kind::Chat)?);
    }
    let mut steps = Vec::new();
    let mut sha256 = setup.sha256;
    for source in &sources {
        steps.push(Step::plan(home, source, setup.hub, sha256.take(), &steps).await?);
    }

    let is_named = |kind| sources.iter().any(|source| source.kind == kind);
    if !setup.with_speech || !is_named(Kind::Chat) {
        return Ok(steps);
    }
    for kind in [Kind::Whisper, Kind::Voice] {
        if is_named(kind) {
            continue;
        }
        let planned = match Source::usual(home, kind) {
            Ok(source) => Step::plan(home, &source, setup.hub, None, &steps).await,
            Err(error) => Err(error),
        };
        match planned {
            Ok(step) => steps.push(Step {
                is_optional: true,
                ..step
            }),
            Err(error) => leave_out(home, kind, &error, console),
        }
    }
    Ok(steps)
}

fn leave_out(home: &AgentHome, kind: Kind, cause: &anyhow::Error, console: &Console) {
    let flag = if kind == Kind::Voice {
        "--speak"
    } else {
        "--audio"
    };
    console.note(&home.mask(&t!("speech-left-out", flag, cause = format!("{cause:#}"))));
}

impl Step {
    async fn plan(
        home: &AgentHome,
        source: &Source,
        hub: Option<Hub>,
        sha256: Option<&str>,
        earlier: &[Self],
    ) -> Result<Self> {
        let mut engines = Vec::new();
        let is_provided = earlier.iter().any(|step| step.kind == source.kind);
        for &engine in Engine::needed_for(source.kind) {
            match engine.check(home).await {
                // A copy in the home would not be used.
                Err(error) if engine.configured(home).is_some() => return Err(error),
                Err(_) if !is_provided => engines.push((engine, Manager::find_for(engine)?)),
                _ => {}
            }
        }
        let step = Self {
            kind: source.kind,
            transfer: Transfer::plan(home, source, hub, sha256).await?,
            engines,
            is_optional: false,
        };
        require_room(
            home,
            step.bytes() + earlier.iter().map(Self::bytes).sum::<u64>(),
        )?;
        Ok(step)
    }

    fn bytes(&self) -> u64 {
        let engines = self.engines.iter().map(|(engine, _)| engine.bytes());
        self.transfer.bytes() + engines.sum::<u64>()
    }

    /// A line for each thing that comes over the network.
    fn downloads(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (engine, manager) in &self.engines {
            let manager = files::name(manager.program());
            let size = disk_size(engine.bytes());
            lines.push(format!("  {} ({manager}, ~{size})", engine.package()));
        }
        if let Some(url) = self.transfer.url() {
            lines.push(format!("  {url} ({})", disk_size(self.transfer.bytes())));
        }
        lines
    }

    /// A model goes into the config only once it has worked.
    async fn run(
        &self,
        home: &mut AgentHome,
        setup: &LocalSetup<'_>,
        console: &Console,
    ) -> Result<()> {
        for (engine, manager) in &self.engines {
            let program = files::name(manager.program());
            console.note(&t!(
                "installing-engine",
                package = engine.package(),
                program
            ));
            manager.install(home, *engine).await?;
        }
        self.transfer.run(setup.progress_bar).await?;
        let path = &self.transfer.path;
        let name = files::name(path);
        console.say(&t!("model-installed", path = shown(path)));

        let mut setting = self.kind.setting();
        match self.kind {
            Kind::Chat => {
                test_chat(home, &name, console).await?;
                if home.settings.at(&["model", "provider"]).str() == Some(providers::EMBEDDED) {
                    setting = Slot::Main.path_of("default");
                }
            }
            Kind::Whisper => hearing::test(home, path, console).await?,
            Kind::Voice => Voice::open(home, path.clone())?.test().await?,
        }
        home.edit_config(&[Edit::new(&setting, name)])
    }
}

async fn test_chat(home: &AgentHome, name: &str, console: &Console) -> Result<()> {
    let model: Model = Lineup::of(home)?.of_provider(home, Tier::Embedded.name(), name)?;
    let working = trial::test(home, &model, console).await?;
    console.say(&trial::verdict(&working));
    let report = files::text(&log::path(home, SERVER_LOG))?;
    if let Some(warning) = cpu::warning(home, Engine::Llama, &report) {
        console.note(&warning);
    }
    Ok(())
}

fn require_room(home: &AgentHome, bytes: u64) -> Result<()> {
    let folder = local::folder(home);
    let disk = rustix::fs::statvfs(&folder)?;
    let free = disk.f_bavail * disk.f_frsize;
    ensure!(
        bytes <= free,
        t!(
            "no-room-for-models",
            path = shown(folder),
            needed = disk_size(bytes),
            free = disk_size(free)
        )
    );
    Ok(())
}
