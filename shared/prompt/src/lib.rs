//! Gets an agent's first request from any source, and splits its cost.

mod body;
mod capture;
mod child;
mod cost;
mod deferred;
mod environment;
mod facts;
mod fingerprint;
mod hermes_sections;
mod job;
mod measurement;
mod outline;
pub mod overlooked;
mod parts;
pub mod prefix;
mod probe;
pub mod recorded;
mod request;
mod scratch;
mod section;
mod sharing;

pub use body::{Body, read_bodies};
pub use capture::Capture;
pub use cost::Cost;
pub use deferred::{TOOL_SEARCH, TOOL_SEARCH_TOOLS};
pub use environment::Launch;
pub use facts::{Facts, PlatformFacts, Source};
pub use fingerprint::Fingerprint;
pub use hermes_sections::RULE;
pub use measurement::{Figures, JobCost, Measurement, Tokenizer, Tokens, Tool, Unmeasured};
pub use probe::Probe;
pub use request::{Request, json_size};
pub use section::{DATE, MEMORY, SKILLS_INDEX, Section, USER_PROFILE};
pub use sharing::SharedServers;
