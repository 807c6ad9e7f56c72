mod config;
mod powerful;
mod size;
mod skills;
mod tools;
