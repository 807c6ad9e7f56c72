//! Runs the real binaries, in a scrubbed environment, on homes built by code.

mod agent;
mod agent_models;
mod agent_tools;
mod config;
mod contract;
mod delivery;
mod docs;
mod faults;
mod formats;
mod idle;
mod install;
mod jobs;
mod log_repair;
mod logs;
mod prompt;
mod requests;
mod sandbox;
mod saved_forms;
mod server;
mod skill_repair;
mod skills;
mod stored;
mod toolsets;
mod upgrade;
mod weeks;
mod write_path;
