//! `toolsets/`: which platform gets which tools.

mod deferred_in_use;
mod drift;
mod exposed;
mod idle;
mod idle_on_platform;

use crate::check::Check;

pub const CHECKS: &[Check] = &[
    exposed::CHECK,
    drift::CHECK,
    idle::CHECK,
    idle_on_platform::CHECK,
    deferred_in_use::CHECK,
];
