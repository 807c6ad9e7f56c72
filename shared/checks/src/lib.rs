//! A snapshot in, findings out. Each check is one small file.

// clippy.toml lists what would touch a file, a process or the clock.
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod check;
pub mod config;
pub mod costs;
pub mod cron;
mod dialects;
pub mod disk;
pub mod exceptions;
pub mod gateway;
pub mod health;
pub mod logs;
pub mod loss;
pub mod prompt;
mod registry;
pub mod schedule;
pub mod skills;
pub mod spend;
pub mod toolsets;
pub mod upgrade;

pub use check::{Check, Verdict};
pub use registry::{all, can_be_accepted, weekly};
