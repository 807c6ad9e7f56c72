//! Gets an agent's first request from any source, and splits its cost.

mod body;
mod capture;
mod child;
mod cost;
mod deferred;
mod environment;
mod fingerprint;
mod job;
mod measurement;
pub mod overlooked;
pub mod prefix;
mod probe;
pub mod recorded;
mod request;
mod scratch;
mod sections;
mod sharing;

pub use body::Body;
pub use capture::Capture;
pub use cost::Cost;
pub use deferred::{TOOL_SEARCH, TOOL_SEARCH_TOOLS};
pub use environment::Launch;
pub use fingerprint::Fingerprint;
pub use measurement::{
    Facts, Figures, JobCost, Measurement, PlatformFacts, Source, Tokenizer, Tokens, Tool,
    Unmeasured,
};
pub use probe::Probe;
pub use request::{Request, json_size};
pub use sections::{DATE, MEMORY, RULE, SKILLS_INDEX, Section, USER_PROFILE};
pub use sharing::SharedServers;
