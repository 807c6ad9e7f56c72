//! `prompt/`: the fixed cost of each request.

mod any_agent;
pub mod cache;
mod ceilings;
mod context_file;
mod growth;
mod limits;
mod lost_tool;
mod memory;
mod outdated;
mod unmeasured;

use crate::check::Check;

pub const CHECKS: &[Check] = &[
    growth::CHECK,
    limits::CHECK,
    ceilings::CHECK,
    lost_tool::CHECK,
    any_agent::CHECK,
    unmeasured::CHECK,
    outdated::CHECK,
    context_file::CHECK,
    memory::CHECK,
];
