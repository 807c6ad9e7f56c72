//! `cron/`: jobs that fail, cannot deliver or do not run.

mod failing;
mod overdue;
mod trouble;

use crate::check::Check;

pub const CHECKS: &[Check] = &[failing::CHECK, overdue::CHECK];
