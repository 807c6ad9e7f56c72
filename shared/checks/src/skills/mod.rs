//! `skills/`: copies, skills that cannot load, and the size of the index.

mod across_profiles;
mod command_collision;
mod copies;
mod hidden;
mod link_loop;
mod missing;
mod modified;
mod similar;
mod tiers;

use crate::check::Check;

pub const CHECKS: &[Check] = &[
    copies::CHECK,
    missing::CHECK,
    hidden::CHECK,
    link_loop::CHECK,
    similar::CHECK,
    modified::CHECK,
    command_collision::CHECK,
    across_profiles::CHECK,
    tiers::CHECK,
];
