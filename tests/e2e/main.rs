//! Runs the real binaries, in a scrubbed environment, on homes built by code.

mod config;
mod contract;
mod delivery;
mod formats;
mod idle;
mod install;
mod jobs;
mod log_repair;
mod logs;
mod prompt;
mod sandbox;
mod server;
mod skill_repair;
mod skills;
mod toolsets;
mod weeks;
mod write_path;
