//! Gets an agent's first request from any source, and splits its cost.

mod child;
mod cost;
mod environment;
mod fingerprint;
mod measurement;
mod probe;
pub mod recorded;
mod sections;

pub use child::run;
pub use cost::{Cost, Request, json_size};
pub use environment::Launch;
pub use fingerprint::Fingerprint;
pub use measurement::{Facts, Figures, Measurement, PlatformFacts, Source, Tool, Unmeasured};
pub use probe::Probe;
pub use sections::{DATE, MEMORY, SKILLS_INDEX, USER_PROFILE};
