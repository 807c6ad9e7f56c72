//! Alive is not working: what keeps a running agent from hearing, or from saving.

mod database;
mod disconnected;
mod locked_out;
mod restarts;

use crate::check::Check;

pub const CHECKS: &[Check] = &[
    disconnected::CHECK,
    restarts::CHECK,
    database::CHECK,
    locked_out::CHECK,
];
