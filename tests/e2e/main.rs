//! Runs the real binaries, in a scrubbed environment, on homes built by code.

mod config;
mod contract;
mod idle;
mod jobs;
mod log_repair;
mod logs;
mod prompt;
mod sandbox;
mod skill_repair;
mod skills;
mod toolsets;
mod write_path;
