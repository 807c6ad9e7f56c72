//! `prompt/`: the fixed cost of each request.

pub mod cache;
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
    lost_tool::CHECK,
    unmeasured::CHECK,
    outdated::CHECK,
    context_file::CHECK,
    memory::CHECK,
];
